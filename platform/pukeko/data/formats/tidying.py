"""Dropping what people put around and within a table of text: empty rows, totals and the like."""

import functools
import re
from typing import Any

import numpy as np
import pyarrow.compute as pc

from pukeko.core.errors import counted
from pukeko.core.monitor import note
from pukeko.data.arrays import Flags
from pukeko.data.formats.layout import Layout

TOTAL = re.compile(r"(grand )?(totals?|totale|sum|suma|summe|gesamt|итого|всего|合计):?", re.I)
FOOTNOTE = re.compile(
    r"(sources?|notes?|fuente|quelle|источник) ?:|(generated|exported) |\*+ ?\w", re.I
)
MOST_FOOTNOTES = 8


def named_columns(cells: list[Any], layout: Layout) -> dict[int, str]:
    """The names of the columns that have a name or a value, by position."""
    names = [" ".join(name.split()) for name in layout.first.cells]
    if not layout.has_header:
        names = [f"column_{number + 1}" for number in range(len(names))]
    return {
        index: names[index]
        for index, column in enumerate(cells)
        if (layout.has_header and names[index]) or column.null_count < len(column)
    }


def rows_with_data(cells: list[Any], layout: Layout, *, is_last: bool = True) -> Flags:
    """Mark all but the empty rows, repeated headers and, in a file's last piece, what ends it."""
    is_kept = np.ones(len(cells[0]), np.bool_)
    if all(column.null_count for column in cells):
        is_kept &= np.asarray(functools.reduce(pc.or_, (column.is_valid() for column in cells)))
    if layout.has_header:
        is_kept &= ~_repeats_header(cells, layout.first.cells)
    rows = np.flatnonzero(is_kept)[1:][-MOST_FOOTNOTES:].tolist() if is_last else []
    words = [[word for column in cells if (word := column[row].as_py())] for row in rows]
    # Lines of one cell are footnotes if they say so, or if they stand below a total.
    end = len(rows)
    while end and len(words[end - 1]) == 1 < len(cells) - 1 and cells[0][rows[end - 1]].as_py():
        end -= 1
    starts = (at for at in range(end, len(rows)) if FOOTNOTE.match(words[at][0].strip()))
    totals = (
        at for at in range(max(end - 1, 0), len(rows)) if _is_total(cells, rows[at], words[at])
    )
    if (first := min([*starts, *totals], default=None)) is not None:
        is_kept[rows[first:]] = False
        note(f"Skipped {counted(len(rows) - first, 'row')} at the end: {words[first][0][:60]!r}.")
    return is_kept


def _repeats_header(cells: list[Any], header: list[str]) -> Flags:
    """As in the middle of files that were joined end to end."""
    last = max(index for index, name in enumerate(header) if name.strip())
    if len(cells) < 2 or not pc.any(pc.equal(cells[last], header[last])).as_py():
        return np.zeros(len(cells[0]), np.bool_)
    same = [pc.equal(column.fill_null(""), name) for column, name in zip(cells, header)]
    repeats = np.asarray(functools.reduce(pc.and_, same))
    if repeats.any():
        note(f"Skipped {counted(repeats.sum(), 'row')} repeating the header.")
    return repeats


def _is_total(cells: list[Any], row: int, words: list[str]) -> bool:
    """A row that sums up the others is called so, and has gaps where labels were."""
    if not words or len(words) == len(cells) or not TOTAL.fullmatch(words[0].strip()):
        return False
    return not any(pc.any(pc.equal(column[:row], words[0])).as_py() for column in cells)
