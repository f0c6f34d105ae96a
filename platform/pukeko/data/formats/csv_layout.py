"""Finding where the table is in a text file: its separator, titles and header."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from pukeko.core.errors import DataError
from pukeko.data.labels import folded, positions
from pukeko.data.reading import Reading, Source

SEPARATORS = "\t;|,"
SAMPLE_ROWS = 100
LINE_END = re.compile(rb"\r\n|\r|\n")
NUMBER_OR_DATE = re.compile(r"\W*\d[\d\s.,:/-]*(e[+-]?\d+)?\W*", re.IGNORECASE)


@dataclass(frozen=True)
class Record:
    # Where it starts, counting from 1, and the first line after it.
    line: int
    next_line: int
    cells: list[str]

    @property
    def n_filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)


@dataclass(frozen=True)
class Layout:
    separator: str
    # The header, or the first row of a file that has none.
    first: Record
    has_header: bool
    titles: list[Record]

    @property
    def data_line(self) -> int:
        return self.first.next_line if self.has_header else self.first.line


def records(text: bytes, separator: str) -> Iterator[Record]:
    """Yield the rows that are not blank, lazily."""
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), 2**31 - 1)))
    lines = io.TextIOWrapper(io.BytesIO(text), "utf-8", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    for cells in reader:
        record = Record(line, reader.line_num + 1, cells)
        line = record.next_line
        if record.n_filled:
            yield record


def offset_of_line(text: bytes, line: int) -> int:
    offset = 0
    for _ in range(line - 1):
        ending = LINE_END.search(text, offset)
        offset = ending.end() if ending else len(text)
    return offset


def find_layout(text: bytes, source: Source, reading: Reading) -> Layout:
    stated = re.match(rb'"?sep=([ -~\t])"?[\r\n]', text)
    candidates = reading.separator or (stated and stated[1].decode()) or SEPARATORS
    if candidates is SEPARATORS and (earlier := source.precedent.separator):
        candidates = earlier + SEPARATORS
    samples = {
        separator: [r for r, _ in zip(records(text, separator), range(SAMPLE_ROWS))][bool(stated) :]
        for separator in dict.fromkeys(candidates)
    }
    separator = max(samples, key=lambda candidate: _fitness(samples[candidate]))
    if not _fitness(samples[separator])[0] and "," in samples:
        separator = ","
    sample = samples[separator]
    if not sample:
        raise DataError(f"{source.name} has no rows of data.")
    start = _first_table_row(sample)
    has_header = reading.header
    if has_header is None:
        has_header = _is_header(sample[start], sample[start + 1 :], source)
    return Layout(separator, sample[start], has_header, sample[:start])


def _usual_width(sample: list[Record]) -> tuple[int, int]:
    """The commonest number of fields, and how many rows have it."""
    widths = Counter(len(record.cells) for record in sample)
    return max(widths.items(), key=lambda entry: (entry[1], entry[0]), default=(0, 0))


def _fitness(sample: list[Record]) -> tuple[float, bool]:
    """How well a separator cuts the rows into equal parts.

    Commas also stand in numbers and names, so in a tie any other separator wins, unless it
    shows up in just one column of a comma-separated file.
    """
    width, n_rows = _usual_width(sample)
    return (n_rows / len(sample) if width > 1 else 0), width > 2


def _first_table_row(sample: list[Record]) -> int:
    width, _ = _usual_width(sample)
    fullest = max(record.n_filled for record in sample)
    for index, (record, following) in enumerate(itertools.pairwise(sample)):
        short = len(record.cells) < width
        set_apart = following.line > record.next_line and 2 * record.n_filled <= fullest
        sparse = record.n_filled == 1 and (short or fullest > 2 or following.n_filled > 1)
        # pandas leaves the index of a one-column table unnamed, which is no title.
        sparse = sparse and (bool(record.cells[0].strip()) or fullest > 2)
        remark = short and record.cells[0].startswith("#")
        if not (sparse or set_apart or remark or (record.n_filled == 2 and fullest > 4)):
            return index
    return len(sample) - 1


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
