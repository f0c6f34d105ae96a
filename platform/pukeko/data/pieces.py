"""Reading and writing a large file a piece at a time."""

import contextlib
import gzip
import os
import sys
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pukeko.core.errors import DataError
from pukeko.core.files import PathLike
from pukeko.data.combining import stacked
from pukeko.data.files import (
    GZIP_MAGIC,
    HEAD_BYTES,
    STDIN,
    name_of,
    opened_to_write,
    read_sheet,
    reader_for,
    write,
    writer_for,
)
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
    name = os.fspath(path)
    if name == STDIN or (
        os.path.isfile(name) and Path(name).stat().st_size * EXPANSION > PIECE_BYTES
    ):
        try:
            with (
                contextlib.nullcontext(sys.stdin.buffer)
                if name == STDIN
                else Path(name).open("rb") as raw
            ):
                pieces = _pieces(
                    name, raw, reading, Source(name_of(name), b"", precedent, expected)
                )
                if pieces is not None:
                    yield from pieces
                    return
        except (OSError, EOFError, zlib.error) as error:
            raise DataError(f"Cannot read {name_of(name)}: {error}.") from None
    yield read_sheet(path, reading, precedent, expected)


def _pieces(name: str, raw: Any, reading: Reading, source: Source) -> Iterator[Sheet] | None:
    is_packed = hasattr(raw, "peek") and raw.peek(2).startswith(GZIP_MAGIC)
    if name == STDIN and (is_packed or not hasattr(raw, "peek")):
        # Looking further in would use up what a reader of the whole needs.
        return None
    file: Any = gzip.GzipFile(fileobj=raw) if is_packed else raw
    head = file.peek(HEAD_BYTES)
    kind = reader_for(name, head).name
    if kind in BATCH_READERS and not is_packed and name != STDIN:
        return BATCH_READERS[kind](name, PIECE_BYTES // 8)
    is_sure = kind != "csv" or name != STDIN or not head.lstrip().startswith(b"%")
    if kind in TEXT_READERS and head.strip() and is_sure and not head.startswith(UTF16_MARKS):
        texts = _whole_records(file, heed_quotes=kind == "csv")
        return TEXT_READERS[kind]((replace(source, content=text) for text in texts), reading)
    return None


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
