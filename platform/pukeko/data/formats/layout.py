"""Finding a table's titles and header among the first rows of a file or a sheet."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from pukeko.core.errors import DataError, counted
from pukeko.core.monitor import note
from pukeko.data.labels import folded, positions
from pukeko.data.reading import Reading, Source

SAMPLE_ROWS = 100
NUMBER_OR_DATE = re.compile(r"\W*\d[\d\s.,:/-]*(e[+-]?\d+)?\W*", re.IGNORECASE)


@dataclass(frozen=True)
class Record:
    # Where it starts, counting from 1, and the first line after it.
    line: int
    next_line: int
    cells: list[str]

    @property
    def n_filled(self) -> int:
        return sum(map(bool, map(str.strip, self.cells)))


@dataclass(frozen=True)
class Layout:
    separator: str
    # The header, or the first row of a file that has none.
    first: Record
    has_header: bool

    @property
    def data_line(self) -> int:
        return self.first.next_line if self.has_header else self.first.line


def layout_of(sample: list[Record], separator: str, source: Source, reading: Reading) -> Layout:
    if not sample:
        raise DataError(f"{source.name} has no rows of data.")
    start, has_header = _first_table_row(sample), reading.header
    if start:
        title = " ".join(sample[0].cells).strip()
        note(f"Skipped {counted(start, 'line')} above the table: {title[:60]!r}.")
    if has_header is None:
        has_header = _is_header(sample[start], sample[start + 1 :], source)
        if not has_header:
            note("The first row looks like data, so the columns are called column_1 and so on.")
    return Layout(separator, sample[start], has_header)


def usual_width(sample: list[Record]) -> tuple[int, int]:
    """The commonest number of fields, and how many rows have it."""
    widths = Counter(len(record.cells) for record in sample)
    return max(widths.items(), key=lambda entry: (entry[1], entry[0]), default=(0, 0))


def _first_table_row(sample: list[Record]) -> int:
    width, _ = usual_width(sample)
    fullest = max(record.n_filled for record in sample)
    for index, (record, following) in enumerate(itertools.pairwise(sample)):
        short = len(record.cells) < width
        set_apart = following.line > record.next_line and 2 * record.n_filled <= fullest
        sparse = record.n_filled == 1 and (short or fullest > 2 or following.n_filled > 1)
        # pandas leaves the index of a one-column table unnamed, which is no title.
        sparse = sparse and (bool(record.cells[0].strip()) or fullest > 2)
        remark = short and record.cells[0].startswith("#")
        is_band = _is_band(record, following, sample[index + 2 :])
        if not (sparse or set_apart or remark or is_band or (record.n_filled == 2 and fullest > 4)):
            return index
    return len(sample) - 1


def _is_band(record: Record, following: Record, below: Sequence[Record]) -> bool:
    """Headings that each span several columns, above those columns' own names."""
    if not below or not 3 * record.n_filled <= 2 * following.n_filled == 2 * len(following.cells):
        return False
    n_numbers = (
        sum(bool(NUMBER_OR_DATE.fullmatch(c)) for c in own.cells) for own in (following, below[0])
    )
    return not next(n_numbers) and next(n_numbers) > 0


def _is_header(first: Record, body: list[Record], source: Source) -> bool:
    names = [cell.strip() for cell in first.cells]
    if max(positions(names, source.expected)) >= 0:
        return True
    if not body:
        return source.precedent.header is not False
    if names[-2:] == [str(len(names) - 2), str(len(names) - 1)] and names[0] == "0":
        return True
    like_data = False
    for index, name in enumerate(names):
        below = [r.cells[index].strip() for r in body if index < len(r.cells) and r.cells != names]
        below = [cell for cell in below if cell not in ("", "?")]
        if not below or name in ("", "?", "NA"):
            continue
        if 2 * sum(bool(NUMBER_OR_DATE.fullmatch(cell)) for cell in below) > len(below):
            if not NUMBER_OR_DATE.fullmatch(name):
                return True
            like_data = True
        elif folded(name) in (labels := set(map(folded, below))):
            like_data = True
        elif len(labels) == 2 and len(below) >= 4:
            # A third value above a yes-or-no column is its name, even beside years as names.
            return True
    return not like_data
