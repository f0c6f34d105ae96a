"""Reading and writing tables, in the format that the file's ending names."""

import contextlib
import gzip
import importlib.resources
import io
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, cast

from pukeko.core.declarations import Role
from pukeko.core.errors import DataError, listed, suggestion
from pukeko.core.files import PathLike, check_writable, read_bytes, written_whole
from pukeko.core.registry import Entry, registry
from pukeko.data.reading import Reading, Sheet, Source
from pukeko.data.table import Table

SAMPLE_PREFIX = "sample:"
SAMPLES = ("credit", "iris")
GZIP_MAGIC = b"\x1f\x8b"
# Deflate can shrink data a thousandfold, so a small file could otherwise fill the memory.
MAX_UNPACKED_BYTES = 8 * 2**30


def read_sheet(
    path: PathLike,
    reading: Reading,
    precedent: Reading | None = None,
    expected: tuple[str, ...] = (),
) -> Sheet:
    name = os.fspath(path)
    if name.startswith(SAMPLE_PREFIX):
        content = _sample(name.removeprefix(SAMPLE_PREFIX))
    else:
        content = _unpacked(name, read_bytes(name))
    if not content or content.isspace():
        raise DataError(f"{name} is empty.")
    return reader_for(name).load()(Source(name, content, precedent or Reading(), expected), reading)


def reader_for(path: PathLike) -> Entry:
    ending = ".arff" if os.fspath(path).startswith(SAMPLE_PREFIX) else _ending(path)
    # Exports come with all sorts of endings, and nearly all of those are delimited text.
    return registry().get(ending, [Role.READER]) or registry().find("csv", [Role.READER])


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
    """Write a table as CSV, TSV, ARFF, Parquet or Feather; gzipped if the name ends in .gz."""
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
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(content)) as packed:
            while piece := packed.read(2**24):
                pieces.append(piece)
                if (size := size + len(piece)) > MAX_UNPACKED_BYTES:
                    limit = MAX_UNPACKED_BYTES // 2**30
                    raise DataError(f"{name} unpacks to more than the limit of {limit} GiB.")
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(f"{name} is a damaged gzip file: {error}.") from None
    return b"".join(pieces)
