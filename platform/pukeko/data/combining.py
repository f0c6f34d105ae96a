"""Putting tables end to end, and side by side on a key."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pukeko.core.errors import DataError, counted, listed
from pukeko.core.monitor import note
from pukeko.data.arrays import Array, Ints
from pukeko.data.cells.arrow import strings_of
from pukeko.data.cells.columns import relabelled, retyped
from pukeko.data.column import Column
from pukeko.data.labels import positions
from pukeko.data.schema import ColumnRole, Kind
from pukeko.data.table import Table


def stacked(tables: Sequence[Table]) -> Table:
    """The rows of all, in the columns of the first. Columns and labels are matched by name."""
    first = tables[0]
    if len(tables) == 1:
        return first
    for table in tables[1:]:
        for one, other in ((first, table), (table, first)):
            places = positions(one.schema.names, other.schema.names)
            if absent := [name for name, at in zip(one.schema.names, places) if at < 0]:
                raise DataError(f"{other.name} lacks {listed(absent)}, which {one.name} has.")
    columns = [_stacked([table[name] for table in tables]) for name in first.schema.names]
    whole = Table.of(columns, np.concatenate([table.weights for table in tables]))
    return first.changed(columns=whole.columns, weights=whole.weights, origins=whole.origins)


def _stacked(parts: list[Column]) -> Column:
    field = parts[0].field
    if field.kind is Kind.TEXT:
        chunks = [c for part in parts for c in pa.chunked_array(strings_of(part)).chunks]
        return Column.of(field, pa.chunked_array(chunks, pa.string()))
    parts = [retyped(part, field.kind) for part in parts]
    if field.kind.has_labels:
        for part in parts:
            field = field.changed(labels=(*field.labels, *relabelled(part, field)[1]))
        parts = [relabelled(part, field)[0] for part in parts]
    values = np.concatenate([part.values for part in parts])
    if field.kind.has_labels and not field.declared:
        gathered = Column.gathered(field.name, values, field.labels)
        field, values = field.changed(labels=gathered.labels), gathered.values
    return Column.of(field, values)


def _matches(left: Table, right: Table, keys: Sequence[str]) -> Ints:
    """For each left row, the right row with its key, or -1."""
    frames = [pd.DataFrame({key: _key_text(table[key]) for key in keys}) for table in (left, right)]
    lookup = frames[1].dropna()
    if (repeats := lookup[lookup.duplicated()]).size:
        raise DataError(
            f"{right.name} has more than one row for {listed(repeats.iloc[0])}, so a join would "
            "copy rows. Give it one row for each key."
        )
    found = pd.MultiIndex.from_frame(lookup).get_indexer(pd.MultiIndex.from_frame(frames[0]))
    rows = np.append(lookup.index, -1)[found]
    if (rows < 0).all():
        raise DataError(f"No row of {left.name} has a match in {right.name}, on {listed(keys)}.")
    if n_alone := (rows < 0).sum():
        note(f"{right.name} has no match for {counted(n_alone, 'row')}, whose values are missing.")
    return rows


def joined(left: Table, right: Table, keys: Sequence[str]) -> Table:
    """Add the right table's columns to the left one's rows."""
    rows, used = _matches(left, right, keys), [right[key] for key in keys]
    added = [column.picked(rows) for column in right.columns if column not in used]
    if both := [column.name for column in added if column.name in left.schema.places]:
        raise DataError(f"Both {left.name} and {right.name} have {listed(both)}.")
    at = len(left.columns) - (left.columns[-1].role is ColumnRole.TARGET)
    whole = left.changed(columns=(*left.columns[:at], *added, *left.columns[at:]))
    return whole.changed(weights=left.weights * np.where(rows < 0, 1, right.weights[rows]))


def _key_text(column: Column) -> Array:
    return pc.utf8_trim_whitespace(strings_of(column)).to_numpy(zero_copy_only=False)
