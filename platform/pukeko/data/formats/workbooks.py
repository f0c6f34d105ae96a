"""Spreadsheets. Their cells get the same tidying and typing as those of a CSV file."""

import io
import itertools
import re
import zipfile
from dataclasses import replace
from datetime import datetime
from typing import Any, BinaryIO

import pyarrow as pa
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from pukeko.core.errors import DataError, PukekoError, listed
from pukeko.core.monitor import note, progress
from pukeko.data.cells.arrow import cells_of
from pukeko.data.cells.values import cells_from, text_of
from pukeko.data.formats.layout import SAMPLE_ROWS, Record, layout_of
from pukeko.data.formats.tidying import named_columns, rows_with_data
from pukeko.data.formats.written_columns import written_columns
from pukeko.data.labels import position, positions
from pukeko.data.reading import Reading, Sheet, Source
from pukeko.data.table import Table

# The library holds the whole rectangle from a sheet's first cell to its last.
MOST_CELLS, MOST_BYTES = 100_000_000, 2 * 2**30
MOST_ROWS, MOST_COLUMNS, LONGEST_TEXT = 2**20 - 1, 2**14, 2**15 - 1
FIRST_DAY = datetime(1900, 3, 1)
FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d+)"[^>/]*>')


def read(source: Source, reading: Reading) -> Sheet:
    try:
        _check_size(source)
        name, rows = _rows(
            CalamineWorkbook.from_filelike(io.BytesIO(source.content)), source, reading
        )
    except (PukekoError, KeyboardInterrupt):
        raise
    except BaseException as error:
        # The library's panics are no Exception.
        raise DataError(f"{source.name} is damaged, locked or no workbook: {error}") from None
    records = (Record(line, line + 1, list(map(text_of, row))) for line, row in enumerate(rows, 1))
    sample = list(itertools.islice((own for own in records if own.n_filled), SAMPLE_ROWS))
    layout = layout_of(sample, "", source, reading)
    columns = [[None if v == "" else v for v in own] for own in zip(*rows[layout.data_line - 1 :])]
    if not columns:
        return Sheet([], [])
    # Only words tell a header or a total, so any other value need not be spelt out.
    words = [
        pa.array([v if v is None or type(v) is str else "0" for v in own], pa.string())
        for own in columns
    ]
    kept, has_data = named_columns(words, layout), rows_with_data(words, layout)
    cells = [
        cells_from(list(itertools.compress(columns[index], has_data.tolist()))) for index in kept
    ]
    chosen = replace(reading, header=layout.has_header, sheet=name)
    return Sheet(list(kept.values()), cells, typed=False, reading=chosen)


def _rows(book: Any, source: Source, reading: Reading) -> tuple[str, list[list[Any]]]:
    sheets = [own for own in book.sheets_metadata if own.typ == SheetTypeEnum.WorkSheet]
    names, wanted = [own.name for own in sheets], reading.sheet
    if wanted is not None:
        is_number = positions([str(wanted)], names) == [-1] and str(wanted).isdecimal()
        if is_number and 0 < int(wanted) <= len(names):
            wanted = names[int(wanted) - 1]
        candidates = [names[position(wanted, names, f"sheet of {source.name}")]]
    else:
        visible = [own.name for own in sheets if own.visible == SheetVisibleEnum.Visible]
        candidates = sorted(visible, key=lambda name: name != source.precedent.sheet)
    found = ((name, book.get_sheet_by_name(name)) for name in candidates)
    # A cover sheet has a line or two, in one column.
    tables = (own for own in found if len(candidates) == 1 or min(own[1].height, own[1].width) > 1)
    name, sheet = next(tables, (candidates[0], None))
    sheet = sheet or book.get_sheet_by_name(name)
    if wanted is None and len(names) > 1:
        note(f"Read the sheet {name!r}. For {listed(n for n in names if n != name)}, add --sheet.")
    return name, sheet.to_python()


def _check_size(source: Source) -> None:
    if not source.content.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(source.content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
            raise DataError(
                f"{source.name} unpacks to more than the limit of {MOST_BYTES // 2**30} GiB."
            )
        for name in (
            name for name in archive.namelist() if re.search(r"worksheets/[^/]*\.xml$", name)
        ):
            with archive.open(name) as member:
                stated = re.findall(rb'dimension ref="\w+:([A-Z]+)(\d+)"', member.read(4096))
            # Formats alone can stretch the stated size, so the filled cells have the last word.
            if (
                not 0 < _area(stated) <= MOST_CELLS
                and _area(FILLED_CELL.findall(archive.read(name))) > MOST_CELLS
            ):
                raise DataError(
                    f"A sheet of {source.name} spans more than the limit of {MOST_CELLS:,} cells."
                )


def _area(places: list[tuple[bytes, bytes]]) -> int:
    if not places:
        return 0
    letters = max({column for column, _ in places}, key=lambda own: (len(own), own))
    width = sum((letter - ord("A") + 1) * 26**at for at, letter in enumerate(reversed(letters)))
    return width * max(int(row) for _, row in places)


def write(table: Table, file: BinaryIO) -> None:
    """Text is written as text, whatever it starts with, so it never becomes a formula or a link."""
    import xlsxwriter

    columns = written_columns(table)
    if len(table) > MOST_ROWS or len(columns) > MOST_COLUMNS:
        raise DataError(
            f"A sheet holds {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns. Write CSV or Parquet."
        )
    with (
        xlsxwriter.Workbook(file, {"in_memory": True}) as book,
        progress("Writing", len(columns)) as advance,
    ):
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for at, column in enumerate(columns):
            cells = cells_of(column)
            pattern = "yyyy-mm-dd" + " hh:mm:ss" * pa.types.is_timestamp(cells.type)
            dated = book.add_format({"num_format": pattern})
            sheet.set_column(at, at, min(max(len(column.name), len(pattern)) + 2, 40))
            _write_text(sheet, 0, at, column.name, bold)
            for row, value in enumerate(cells.to_pylist(), start=1):
                if isinstance(value, int | float):
                    sheet.write_number(row, at, value)
                elif (
                    not isinstance(value, str | None) and value.toordinal() >= FIRST_DAY.toordinal()
                ):
                    sheet.write_datetime(row, at, value, dated)
                elif value is not None:
                    _write_text(sheet, row, at, text_of(value))
            advance(1)


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
    if len(text) > LONGEST_TEXT:
        raise DataError(
            f"A cell holds {LONGEST_TEXT:,} characters, and row {row:,} has more. Write CSV."
        )
    if text.startswith("<r>") and text.endswith("</r>"):
        # The library would take it for its own markup, unless it is given in pieces.
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
    else:
        sheet.write_string(row, column, text, style)
