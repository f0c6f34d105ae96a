"""What a table's columns are for, where the user has not said. Every guess leaves a note."""

import re
import shlex
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from pukeko.core.errors import DataError
from pukeko.core.monitor import note
from pukeko.data.arrays import Floats
from pukeko.data.cells.arrow import MAX_DIGITS
from pukeko.data.cells.columns import retyped
from pukeko.data.cells.drafts import KEY_ROWS, looks_like_key
from pukeko.data.column import Column
from pukeko.data.schema import ColumnRole, Kind

KEY_NAME = re.compile(
    r"(?i:(^|[\W_])(id|key|uuid|guid)$|^id[\W_]|^(row|index|unnamed: 0)$)|[a-z](Id|ID)$"
    r"|(?i:(case|cust|customer|client|user|member|loan|account|order|record|row)id$)"
)
GOOD = r"goods?|(fully[ _]?)?(re)?paid|non?[ _-]?default|bueno|bon|bom|gut|хороший"
BAD = r"bads?|default(ed)?|charged?[ _-]?off|fraud|malo|mauvais|mau|schlecht|плохой"
# A run of whole numbers that starts above 1 could be ages or years, unless it is this long.
COUNTER_ROWS = 100
# Text with this many spaces to a cell is prose.
PROSE_SPACES = 3
# A target of whole numbers with no more different values than this is a set of classes.
MAX_NUMBERED_CLASSES = 20


def with_guessed_role(column: Column) -> Column:
    """Set identifiers and free text aside."""
    advice = "To learn from it, set its type."
    if column.kind is Kind.TEXT and _is_prose(column):
        note(f"{column.name!r} is free text, so it is ignored.")
        return column.changed(role=ColumnRole.IGNORED)
    if column.kind is Kind.TEXT or _is_key(column):
        note(f"{column.name!r} is taken as an identifier: carried, not learned from. {advice}")
        return column.changed(role=ColumnRole.ID)
    return column


def with_guessed_classes(target: Column) -> Column:
    """Take a target such as 0 and 1 as classes."""
    if target.kind is not Kind.NUMERIC:
        return target
    _, distinct = target.ranks()
    if not 0 < len(distinct) <= MAX_NUMBERED_CLASSES or (distinct % 1).any():
        return target
    note(f"The target {target.name!r} holds a few whole numbers, which are taken as classes.")
    return retyped(target, Kind.NOMINAL)


def positive_class(classes: tuple[str, ...], weights: Floats) -> str | None:
    """The rarer of two classes. Of equals, one that sounds bad, else the later. None unless two."""
    present = np.flatnonzero(weights)
    if len(present) != 2:
        return None
    (one, other), (first, second) = (classes[at] for at in present), weights[present]
    positive, rest = (one, other) if first < second else (other, one)
    if first != second:
        advice = f" If {rest!r} is what you look for, add --positive." * are_reversed(
            positive, rest
        )
        note(f"The positive class is {positive!r}, the rarer of the two.{advice}")
        return positive
    positive = rest if are_reversed(positive, rest) else positive
    note(f"The classes are level, and {positive!r} is taken as positive. --positive names it.")
    return positive


def are_reversed(bad: str, good: str) -> bool:
    """Whether the labels' own words say that the one which is taken as bad is the good one."""
    sounds_good, sounds_bad = (re.compile(words, re.IGNORECASE) for words in (GOOD, BAD))
    if sounds_bad.fullmatch(bad) or sounds_good.fullmatch(good):
        return False
    return bool(sounds_good.fullmatch(bad) or sounds_bad.fullmatch(good))


def check_bad_class(bad: str, classes: Sequence[str], doing: str) -> None:
    if len(classes) == 2 and are_reversed(bad, other := classes[classes[0] == bad]):
        raise DataError(
            f"{doing} takes the positive class for the bad one, and that is {bad!r}. Add "
            f"--positive {shlex.quote(other)}."
        )


def _is_prose(column: Column) -> bool:
    return (pc.mean(pc.count_substring(column.values[:1000], " ")).as_py() or 0) >= PROSE_SPACES


def _is_key(column: Column) -> bool:
    n_rows, named_so = len(column), bool(KEY_NAME.search(column.name))
    if column.kind is Kind.NOMINAL:
        labels = column.labels
        if len(labels) < 0.9 * n_rows:
            return False
        n_distinct = len(np.unique(column.values[~column.missing]))
        is_long = all(label.isdigit() and len(label) > MAX_DIGITS for label in labels)
        return looks_like_key(n_distinct, n_rows) or (
            n_distinct == n_rows and (named_so or is_long)
        )
    if column.kind is not Kind.NUMERIC:
        return False
    values = column.values
    lowest = values.min()
    consecutive = values.max() - lowest + 1 == n_rows
    counts_rows = consecutive and n_rows >= (KEY_ROWS if lowest in (0, 1) else COUNTER_ROWS)
    if not (counts_rows or named_so) or (values % 1 != 0).any():
        return False
    return len(np.unique(values)) == n_rows
