"""Reading and writing tables, in the format that the file's ending names."""

import contextlib
import gzip
import importlib.resources
import io
import os
import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, cast

import pandas as pd

from pukeko.core.declarations import Role
from pukeko.core.errors import DataError, listed, suggestion
from pukeko.core.files import PathLike, check_writable, read_bytes, written_whole
from pukeko.core.registry import Entry, registry
from pukeko.data.frames import column_of
from pukeko.data.reading import Reading, Sheet, Source
from pukeko.data.table import Table

SAMPLE_PREFIX = "sample:"
STDIN = "-"
SAMPLES = ("credit", "iris")
GZIP_MAGIC = b"\x1f\x8b"
# Deflate can shrink data a thousandfold, so a small file could otherwise fill the memory.
MAX_UNPACKED_BYTES, MAX_RATIO, ALWAYS_UNPACKED = 8 * 2**30, 200, 2**29
HEAD_BYTES, SQLITE = 2**16, b"SQLite format 3\0"
SIGNATURES = {
    "excel": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "parquet": rb"PAR1[\x00-\x1f]",
    "feather": rb"ARROW1\0",
    "spss": rb"\$FL[23]@",
    "sqlite": SQLITE,
    "arff": rb"(?i)(\xef\xbb\xbf)?(\s|%[^\n]*+)*+@relation\s",
    "json": rb'(\xef\xbb\xbf)?[\s\[]*+\{\s*+"',
}
MARKUP = rb"(?i)(\xef\xbb\xbf)?\s*+<(!doctype|html|\?xml|table)\b"


def read_sheet(
    path: PathLike,
    reading: Reading,
    precedent: Reading | None = None,
    expected: tuple[str, ...] = (),
) -> Sheet:
    name = os.fspath(path)
    if name.startswith(SAMPLE_PREFIX):
        content = _sample(name.removeprefix(SAMPLE_PREFIX))
    elif _is_database(name):
        return (
            registry()
            .find("sqlite", [Role.READER])
            .load()(Source(name, b"", precedent or Reading(), expected), reading)
        )
    else:
        content = _unpacked(name, sys.stdin.buffer.read() if name == STDIN else read_bytes(name))
    if not content or content.isspace():
        raise DataError(f"{name_of(name)} is empty.")
    source = Source(name_of(name), content, precedent or Reading(), expected)
    return reader_for(name, content[:HEAD_BYTES]).load()(source, reading)


def name_of(path: PathLike) -> str:
    return "standard input" if path == STDIN else os.fspath(path)


def reader_for(path: PathLike, head: bytes) -> Entry:
    """Go by the ending, unless the first bytes say otherwise, as those of exports often do."""
    named = registry().get(_ending(path), [Role.READER])
    if named and named.name not in ("csv", "excel"):
        return named
    found = next((kind for kind, start in SIGNATURES.items() if re.match(start, head)), "csv")
    if re.match(MARKUP, head):
        raise DataError(
            f"{name_of(path)} is HTML or XML. Save it from a spreadsheet as .xlsx or CSV."
        )
    return registry().find(found, [Role.READER])


def _is_database(name: str) -> bool:
    try:
        # Opening a pipe to look would use up its first bytes.
        if name != STDIN and os.path.isfile(name):
            with Path(name).open("rb") as file:
                return file.read(len(SQLITE)) == SQLITE
    except OSError:
        pass
    return False


def writer_for(path: PathLike) -> Entry:
    """Find the format to write, so that a bad destination is refused before any work."""
    check_writable(path)
    return format_to_write(path)


def format_to_write(path: PathLike) -> Entry:
    if writer := registry().get(_ending(path) or "csv", [Role.WRITER]):
        return writer
    endings = [end for e in registry().entries([Role.WRITER]) for end in e.declaration.aliases]
    raise DataError(f"Cannot tell what format to write {path} in. End it in {listed(endings)}.")


def write(table: Table, path: PathLike) -> None:
    """Write CSV, TSV, ARFF, Excel, Parquet or Feather; gzipped if the name ends in .gz."""
    if isinstance(table, pd.DataFrame):
        table = Table.of([column_of(str(name), own) for name, own in table.items()])
    if not isinstance(table, Table):
        raise DataError("write takes a table or a DataFrame first, and then the path.")
    write_format = writer_for(path).load()
    with opened_to_write(path) as file:
        write_format(table, file)


@contextlib.contextmanager
def opened_to_write(path: PathLike) -> Iterator[BinaryIO]:
    with written_whole(path) as file:
        if Path(path).suffix.lower() != ".gz":
            yield file
            return
        with gzip.GzipFile("", "wb", compresslevel=3, fileobj=file, mtime=0) as packed:
            yield cast(BinaryIO, packed)


def _ending(path: PathLike) -> str:
    return Path(os.fspath(path).lower().removesuffix(".gz")).suffix


def _sample(name: str) -> bytes:
    if name not in SAMPLES:
        raise DataError(f"There is no sample called {name!r}. {suggestion(name, SAMPLES)}")
    return (importlib.resources.files("pukeko.data") / "samples" / f"{name}.arff").read_bytes()


def _unpacked(name: str, content: bytes) -> bytes:
    if not content.startswith(GZIP_MAGIC):
        return content
    pieces, size = [], 0
    limit = min(MAX_UNPACKED_BYTES, max(MAX_RATIO * len(content), ALWAYS_UNPACKED))
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(content)) as packed:
            while piece := packed.read(2**24):
                pieces.append(piece)
                if (size := size + len(piece)) > limit:
                    raise DataError(
                        f"{name} unpacks past the limit of {limit // 2**20:,} MiB for its size."
                    )
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(f"{name} is a damaged gzip file: {error}.") from None
    return b"".join(pieces)
