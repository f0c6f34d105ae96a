"""Writing CSV, TSV and ARFF."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pukeko.core.monitor import progress
from pukeko.data.cells.arrow import cells_of
from pukeko.data.column import Column
from pukeko.data.formats.arff_syntax import MISSING, quoted
from pukeko.data.formats.inert_text import made_inert
from pukeko.data.formats.written_columns import has_unnamed_weights, written_columns
from pukeko.data.schema import Kind
from pukeko.data.table import Table

CELLS_PER_CHUNK = 1_000_000
DATE_PATTERNS = {
    pa.date32(): "yyyy-MM-dd",
    pa.timestamp("s"): "yyyy-MM-dd HH:mm:ss",
    pa.timestamp("ms"): "yyyy-MM-dd HH:mm:ss.SSS",
}


def write_csv(table: Table, file: BinaryIO, separator: str = ",", *, header: bool = True) -> None:
    def quote(words: Any) -> Any:
        words = made_inert(words)
        # Quoting the other separators too keeps a reader from taking one of them for this file's.
        needy = pc.match_substring_regex(words, r'[",;|\t\r\n]')
        escaped = pc.binary_join_element_wise('"', pc.replace_substring(words, '"', '""'), '"', "")
        return pc.if_else(needy, escaped, words)

    columns = written_columns(table)
    if header:
        names = quote(pa.array([column.name for column in columns], pa.string()))
        file.write(f"{separator.join(names.to_pylist())}\n".encode())
    # A lone empty cell would be a blank line, which readers skip.
    gap = "" if len(columns) > 1 else MISSING
    _write_rows(file, [_spelt(cells_of(column), quote) for column in columns], separator, gap)


def write_tsv(table: Table, file: BinaryIO) -> None:
    write_csv(table, file, "\t")


def write_arff(table: Table, file: BinaryIO) -> None:
    def quote(words: Any) -> Any:
        return pa.array([w if w is None else quoted(w) for w in words.to_pylist()], pa.string())

    header, cells = [f"@relation {quoted(Path(table.name).name)}", ""], []
    for column in written_columns(table, weights_inline=True):
        values = cells_of(column)
        if values.type == pa.timestamp("us"):
            # Weka reads no finer than milliseconds.
            values = pc.round_temporal(values, unit="millisecond").cast(pa.timestamp("ms"))
        header.append(f"@attribute {quoted(column.name)} {_arff_type(column, values)}")
        is_moment = pa.types.is_timestamp(values.type)
        cells.append(_between("'", values, "'") if is_moment else _spelt(values, quote))
    if has_unnamed_weights(table):
        cells.append(_between("{", pa.array(table.weights), "}"))
    file.write("\n".join([*header, "", "@data", ""]).encode())
    _write_rows(file, cells, ",", MISSING)


def _arff_type(column: Column, cells: Any) -> str:
    if column.kind.has_labels:
        return f"{{{','.join(map(quoted, column.labels))}}}"
    if column.kind is Kind.DATE:
        return f"date '{DATE_PATTERNS[cells.type]}'"
    return "string" if column.kind is Kind.TEXT else "numeric"


def _between(opening: str, cells: Any, closing: str) -> Any:
    return pc.binary_join_element_wise(opening, cells.cast(pa.string()), closing, "")


def _spelt(cells: Any, quote: Callable[[Any], Any]) -> Any:
    if pa.types.is_dictionary(cells.type):
        return pa.DictionaryArray.from_arrays(cells.indices, quote(cells.dictionary))
    return quote(cells) if pa.types.is_string(cells.type) else cells


def _write_rows(file: BinaryIO, columns: Sequence[Any], separator: str, gap: str) -> None:
    n_rows, step = len(columns[0]), max(1, CELLS_PER_CHUNK // len(columns))
    with progress("Writing", n_rows) as advance:
        for start in range(0, n_rows, step):
            words = [c[start : start + step].cast(pa.string()).fill_null(gap) for c in columns]
            lines = _between("", pc.binary_join_element_wise(*words, separator), "\n")
            for chunk in pa.chunked_array(lines).chunks:
                _, offsets, text = chunk.buffers()
                ends = np.frombuffer(offsets, np.int32)[chunk.offset :]
                file.write(text[ends[0] : ends[len(chunk)]])
            advance(len(lines))
