"""Names and values in SQL. Nothing of the user's reaches a query but through these."""

import math
import re
from collections.abc import Sequence

from pukeko import CapabilityError, Kind, moment_text
from pukeko.toolkit.trees.conditions import Condition

QUOTED_OR_BREAK = re.compile(r""""[^"]*"|'[^']*'|\n""")
# DuckDB turns each longer IN list into a join, and hundreds of those never finish.
LONGEST_LIST, MOST_LISTS = 4, 200
# A database may hold true and false as 1 and 0.
TRUTHS = {"True": "1", "False": "0"}


def _quoted(text: str, mark: str) -> str:
    if "\0" in text:
        raise CapabilityError(f"SQL cannot hold the NUL character in {text!r}.")
    return mark + text.replace(mark, mark * 2) + mark


def indented(sql: str) -> str:
    """Indent each line, though never within quotes, where a line break is part of a label."""
    return "  " + QUOTED_OR_BREAK.sub(lambda found: found[0] + "  " * (found[0] == "\n"), sql)


def name(text: str) -> str:
    return _quoted(text, '"')


def table_name(text: str) -> str:
    """A dot between plain words parts the schema from the table."""
    is_plain = re.fullmatch(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)+", text)
    return text if is_plain else name(text)


def label(text: str) -> str:
    return _quoted(text, "'")


def number(value: float) -> str:
    """With an exponent, since DuckDB would take plain digits as a decimal and round them."""
    digits = repr(float(value))
    return digits if "e" in digits else f"{digits.removesuffix('.0')}e0"


def column(condition: Condition) -> str:
    # SQLite takes an unknown quoted name for text, unless it is qualified.
    return f"t.{name(condition.field.name)}"


def holds(condition: Condition) -> str:
    """True where the value is known and meets the condition."""
    if condition.field.kind.has_labels:
        return _is_among(condition, condition.labels)
    bounds = [(">", condition.above), ("<=", condition.at_most)]
    parts = [
        f"{column(condition)} {s} {_bound(condition, x)}" for s, x in bounds if math.isfinite(x)
    ]
    return " AND ".join(parts) or f"{column(condition)} IS NOT NULL"


def any_holds(conditions: Sequence[Condition]) -> str:
    """True where the value meets one of some conditions on one column."""
    if conditions[0].field.kind.has_labels:
        return _is_among(conditions[0], [word for each in conditions for word in each.labels])
    return " OR ".join(map(holds, conditions))


def _is_among(condition: Condition, labels: Sequence[str]) -> str:
    if TRUTHS.keys() >= set(condition.field.labels):
        labels = [*labels, *(TRUTHS[word] for word in labels)]
    if len(labels) == 1:
        return f"{column(condition)} = {label(labels[0])}"
    step = max(LONGEST_LIST, len(labels) // MOST_LISTS + 1)
    runs = [", ".join(map(label, labels[at : at + step])) for at in range(0, len(labels), step)]
    lists = [f"{column(condition)} IN ({run})" for run in runs]
    return lists[0] if len(lists) == 1 else f"({' OR '.join(lists)})"


def _bound(condition: Condition, value: float) -> str:
    if condition.field.kind is not Kind.DATE:
        return number(value)
    # Where dates are text, a bare day would sort before its own midnight.
    moment = moment_text(value)
    return label(moment if " " in moment else f"{moment} 00:00:00")
