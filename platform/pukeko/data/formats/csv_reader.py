"""Reading delimited text. Every cell is read as text; typing comes later."""

import csv
import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from pukeko.core.errors import DataError, counted
from pukeko.core.threads import thread_count
from pukeko.data.formats.csv_layout import find_layout, offset_of_line, records
from pukeko.data.formats.decoding import as_utf8
from pukeko.data.formats.inert_text import as_typed
from pukeko.data.formats.layout import Layout
from pukeko.data.formats.tidying import named_columns, rows_with_data
from pukeko.data.reading import Reading, Sheet, Source


def read(source: Source, reading: Reading) -> Sheet:
    return next(read_pieces(iter([source]), reading))


def read_pieces(sources: Iterator[Source], reading: Reading) -> Iterator[Sheet]:
    """Read the consecutive parts of one file. The first settles the layout and the columns."""
    layout, kept, n_lines = None, None, 0
    for source, following in itertools.pairwise(itertools.chain(sources, [None])):
        assert source
        text, encoding = as_utf8(source, reading)
        try:
            if layout is None:
                layout = find_layout(text, source, reading)
            else:
                layout = replace(layout, first=replace(layout.first, line=1, next_line=1))
            cells = _regular_cells(text, layout) or _irregular_cells(
                text, layout, source.name, n_lines
            )
        except csv.Error as error:
            raise DataError(f"Cannot read {source.name}: {error}.") from None
        is_first, kept = kept is None, kept or named_columns(cells, layout)
        if cells:
            has_data = rows_with_data(cells, layout, is_last=following is None)
            cells = [cells[at] if has_data.all() else cells[at].filter(has_data) for at in kept]
        if is_first or (cells and len(cells[0])):
            chosen = replace(
                reading, encoding=encoding, separator=layout.separator, header=layout.has_header
            )
            names = as_typed(pa.array(kept.values(), pa.string())).to_pylist()
            cells = list(map(as_typed, cells)) if b"'" in text else cells
            yield Sheet(names, cells, typed=False, reading=chosen)
        n_lines += text.count(b"\n") if following else 0


def parse_with_arrow(body: Any, types: list[Any], gaps: list[str], **parsing: Any) -> list[Any]:
    """Cut text into columns of these types. Raises `ArrowInvalid` if it is not that regular."""
    names = [str(index) for index in range(len(types))]
    return pyarrow.csv.read_csv(
        pa.BufferReader(body),
        pyarrow.csv.ReadOptions(
            column_names=names,
            use_threads=thread_count() > 1,
            # Each block makes a piece of every column, so wide rows need larger blocks.
            block_size=max(2**22, 2**13 * len(types)),
        ),
        pyarrow.csv.ParseOptions(**parsing),
        pyarrow.csv.ConvertOptions(
            column_types=dict(zip(names, types)),
            null_values=gaps,
            strings_can_be_null=True,
            check_utf8=False,
        ),
    ).columns


def _regular_cells(text: bytes, layout: Layout) -> list[Any] | None:
    quoted = b'"' in text
    # Arrow would keep the quotes of a cell that starts with a space, and it lets a quote that
    # is never closed swallow the rest of the file.
    if quoted and (f'{layout.separator} "'.encode() in text or text.count(b'"') % 2):
        return None
    try:
        return parse_with_arrow(
            pa.py_buffer(text)[offset_of_line(text, layout.data_line) :],
            [pa.string()] * len(layout.first.cells),
            [""],
            delimiter=layout.separator,
            newlines_in_values=quoted,
        )
    except pa.ArrowInvalid:
        return None


def _irregular_cells(text: bytes, layout: Layout, name: str, n_before: int) -> list[Any]:
    """Read row by row, allowing for trailing separators, and name the line that does not fit."""
    header = layout.first.cells
    width = len(header)
    named = max(index for index, cell in enumerate(header) if cell.strip()) + 1
    rows = []
    # The marker at the end shows whether the last quote was closed.
    for record in records(text + b"\n\0", layout.separator):
        cells, line = record.cells, n_before + record.line
        if cells[-1].endswith("\0"):
            if cells != ["\0"]:
                raise DataError(f"Line {line} of {name} opens a quote and never closes it.")
        elif record.line >= layout.data_line:
            if len(cells) < named or any(cell.strip() for cell in cells[width:]):
                raise DataError(
                    f"Line {line} of {name} has {counted(len(cells), 'field')}, but the "
                    f"{'header' if layout.has_header else 'first row'} has {width}."
                )
            rows.append(cells[:width] + [""] * (width - len(cells)))
    columns = [pa.array(column, pa.string()) for column in zip(*rows)]
    return [pc.if_else(pc.equal(column, ""), None, column) for column in columns]
