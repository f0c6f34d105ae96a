"""Parquet and Feather, which state their own types."""

import contextlib
import itertools
from collections.abc import Iterator
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet

from pukeko.core.errors import DataError
from pukeko.core.threads import thread_count
from pukeko.data.cells.arrow import cells_of
from pukeko.data.formats.written_columns import written_columns
from pukeko.data.reading import Reading, Sheet, Source, check_cells
from pukeko.data.schema import Kind
from pukeko.data.table import Table


def read_parquet(source: Source, reading: Reading) -> Sheet:
    with _reading(source.name, "Parquet"):
        # `read_table` would import the whole dataset layer, for one file.
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(source.content))
        check_cells(source.name, file.metadata.num_rows * file.metadata.num_columns)
        return _sheet(file.read(use_threads=thread_count() > 1))


def read_feather(source: Source, reading: Reading) -> Sheet:
    with _reading(source.name, "Feather"):
        file = pa.BufferReader(source.content)
        return _sheet(pyarrow.feather.read_table(file, use_threads=thread_count() > 1))


def parquet_pieces(path: str, n_cells: int) -> Iterator[Sheet]:
    with _reading(path, "Parquet"), pyarrow.parquet.ParquetFile(path) as file:
        for batch in file.iter_batches(
            n_cells // len(file.schema) + 1, use_threads=thread_count() > 1
        ):
            yield _sheet(batch)


def feather_pieces(path: str, n_cells: int) -> Iterator[Sheet]:
    with _reading(path, "Feather"), pa.OSFile(path) as raw:
        file, batches = pa.ipc.open_file(raw), []
        for number in range(file.num_record_batches):
            batches.append(file.get_batch(number))
            if (
                sum(map(len, batches)) * len(file.schema) >= n_cells
                or number + 1 == file.num_record_batches
            ):
                yield _sheet(pa.Table.from_batches(batches))
                batches = []


def write_parquet(table: Table, file: BinaryIO) -> None:
    pyarrow.parquet.write_table(_arrow_table(table), file, compression="zstd")


def write_parquet_pieces(tables: Iterator[Table], file: BinaryIO) -> None:
    first = next(tables)
    # A column that is whole in one piece need not be in the next.
    fractional = {column.name for column in first.inputs if column.kind is Kind.NUMERIC}
    fields = _arrow_table(first).schema
    schema = pa.schema(f.with_type(pa.float64()) if f.name in fractional else f for f in fields)
    with pyarrow.parquet.ParquetWriter(file, schema, compression="zstd") as writer:
        for table in itertools.chain([first], tables):
            writer.write_table(_arrow_table(table).cast(schema))


def write_feather(table: Table, file: BinaryIO) -> None:
    pyarrow.feather.write_feather(_arrow_table(table), file)


@contextlib.contextmanager
def _reading(name: str, format_name: str) -> Iterator[None]:
    try:
        yield
    except DataError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise DataError(f"{name} is damaged, or is not {format_name}: {error}") from None


def _sheet(table: Any) -> Sheet:
    table.validate(full=True)
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    # pandas stores its index last, where it would be taken for the target.
    names = table.column_names
    kept = [at for at, name in enumerate(names) if not name.startswith("__index_level_")]
    kept.sort(key=lambda at: names[at] not in index)
    return Sheet([names[at] for at in kept], [table.column(at) for at in kept])


def _arrow_table(table: Table) -> Any:
    return pa.table({column.name: cells_of(column) for column in written_columns(table)})
