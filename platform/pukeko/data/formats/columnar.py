"""Parquet and Feather, which state their own types."""

from collections.abc import Callable
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet

from pukeko.core.errors import DataError
from pukeko.core.threads import thread_count
from pukeko.data.cells.arrow import cells_of
from pukeko.data.formats.written_columns import written_columns
from pukeko.data.reading import Reading, Sheet, Source
from pukeko.data.table import Table


def read_parquet(source: Source, reading: Reading) -> Sheet:
    def read(file: Any, **options: Any) -> Any:
        # `read_table` would import the whole dataset layer, for one file.
        return pyarrow.parquet.ParquetFile(file).read(**options)

    return _sheet(source, read, "Parquet")


def read_feather(source: Source, reading: Reading) -> Sheet:
    return _sheet(source, pyarrow.feather.read_table, "Feather")


def write_parquet(table: Table, file: BinaryIO) -> None:
    pyarrow.parquet.write_table(_arrow_table(table), file, compression="zstd")


def write_feather(table: Table, file: BinaryIO) -> None:
    pyarrow.feather.write_feather(_arrow_table(table), file)


def _sheet(source: Source, read: Callable[..., Any], format_name: str) -> Sheet:
    try:
        table = read(pa.BufferReader(source.content), use_threads=thread_count() > 1)
        table.validate(full=True)
        index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    except (pa.ArrowException, OSError, ValueError) as error:
        raise DataError(f"{source.name} is damaged, or is not {format_name}: {error}") from None
    # pandas stores its index last, where it would be taken for the target.
    names = table.column_names
    kept = [at for at, name in enumerate(names) if not name.startswith("__index_level_")]
    kept.sort(key=lambda at: names[at] not in index)
    return Sheet([names[at] for at in kept], [table.column(at) for at in kept])


def _arrow_table(table: Table) -> Any:
    return pa.table({column.name: cells_of(column) for column in written_columns(table)})
