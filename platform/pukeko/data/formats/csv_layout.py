"""Cutting a text file into rows, and finding its separator."""

import csv
import io
import re
from collections.abc import Iterator

from pukeko.core.monitor import note
from pukeko.data.formats.layout import SAMPLE_ROWS, Layout, Record, layout_of, usual_width
from pukeko.data.reading import Reading, Source

SEPARATORS = "\t;|,"
SEPARATOR_NAMES = {"\t": "tabs", ";": "semicolons"}
HEAD_BYTES = 2**22
LINE_END = re.compile(rb"\r\n|\r|\n")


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
        if len(candidates) == 1
        or separator == ","
        or text.find(separator.encode(), 0, HEAD_BYTES) >= 0
    }
    separator = max(samples, key=lambda candidate: _fitness(samples[candidate]))
    if not _fitness(samples[separator])[0] and "," in samples:
        separator = ","
    if separator != "," and not reading.separator:
        note(f"Fields are separated by {SEPARATOR_NAMES.get(separator, repr(separator))}.")
    return layout_of(samples[separator], separator, source, reading)


def _fitness(sample: list[Record]) -> tuple[float, bool]:
    """How well a separator cuts the rows into equal parts.

    Commas also stand in numbers and names, so in a tie any other separator wins, unless it
    shows up in just one column of a comma-separated file.
    """
    width, n_rows = usual_width(sample)
    return (n_rows / len(sample) if width > 1 else 0), width > 2
