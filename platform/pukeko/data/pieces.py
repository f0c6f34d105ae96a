"""Reading and writing a large file a piece at a time."""

import gzip
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pukeko.core.errors import DataError
from pukeko.core.files import PathLike
from pukeko.data.combining import stacked
from pukeko.data.files import GZIP_MAGIC, opened_to_write, read_sheet, reader_for, write, writer_for
from pukeko.data.formats import arff_reader, columnar, csv_reader
from pukeko.data.formats.text_writers import write_csv
from pukeko.data.reading import Reading, Sheet, Source
from pukeko.data.table import Table

PIECE_BYTES = 2**27
# A compressed or columnar file may hold this many times its size.
EXPANSION = 16
UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
TEXT_READERS = {"csv": csv_reader.read_pieces, "arff": arff_reader.read_pieces}
BATCH_READERS = {"parquet": columnar.parquet_pieces, "feather": columnar.feather_pieces}


def read_sheets(
    path: PathLike, reading: Reading, precedent: Reading, expected: tuple[str, ...]
) -> Iterator[Sheet]:
    """A small file gives one sheet. So does one whose format cannot be cut."""
    name, kind = os.fspath(path), reader_for(path).name
    if Path(name).is_file() and Path(name).stat().st_size * EXPANSION > PIECE_BYTES:
        try:
            with Path(name).open("rb") as raw:
                is_packed = raw.peek(2).startswith(GZIP_MAGIC)
                file: Any = gzip.GzipFile(fileobj=raw) if is_packed else raw
                if kind in BATCH_READERS and not is_packed:
                    yield from BATCH_READERS[kind](name, PIECE_BYTES // 8)
                    return
                if kind in TEXT_READERS and not file.peek(2).startswith(UTF16_MARKS):
                    texts = _whole_records(file, heed_quotes=kind == "csv")
                    sources = (Source(name, text, precedent, expected) for text in texts)
                    yield from TEXT_READERS[kind](sources, reading)
                    return
        except (OSError, EOFError, zlib.error) as error:
            raise DataError(f"Cannot read {name}: {error}.") from None
    yield read_sheet(path, reading, precedent, expected)


def _whole_records(file: Any, *, heed_quotes: bool) -> Iterator[bytes]:
    while text := file.read(PIECE_BYTES):
        lines = [text, file.readline()]
        n_quotes = sum(line.count(b'"') for line in lines) * heed_quotes
        # A cell in quotes may run over several lines. A stray quote is never closed.
        while n_quotes % 2 and len(lines) < 10_000 and (line := file.readline()):
            lines.append(line)
            n_quotes += line.count(b'"')
        yield b"".join(lines)


def write_pieces(tables: Iterator[Table], path: PathLike) -> None:
    """Write tables with the same columns as one file. Only some formats need not hold them all."""
    kind = writer_for(path).name
    if kind not in ("csv", "tsv", "parquet"):
        write(stacked(list(tables)), path)
        return
    with opened_to_write(path) as file:
        if kind == "parquet":
            columnar.write_parquet_pieces(tables, file)
            return
        for number, table in enumerate(tables):
            write_csv(table, file, "," if kind == "csv" else "\t", header=not number)
