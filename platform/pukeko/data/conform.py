"""Matching a table to the columns and labels that a component was trained on, by name."""

from collections.abc import Collection, Sequence

import numpy as np

from pukeko.core.errors import DataError, counted, listed, nearest
from pukeko.core.monitor import note
from pukeko.data.cells.columns import relabelled, retyped
from pukeko.data.column import Column
from pukeko.data.labels import positions
from pukeko.data.schema import ColumnRole, Field, Kind, Schema
from pukeko.data.table import Table


def conformed(table: Table, schema: Schema, needed: Collection[str]) -> Table:
    """Give `table` exactly the inputs of `schema`. Those not `needed` are left blank."""
    wanted, needed = [field.name for field in schema.inputs], set(needed)
    found = dict(zip(wanted, positions(wanted, table.schema.names)))
    if absent := [name for name in wanted if found[name] < 0 and name in needed]:
        raise _absence(absent, table, schema.names)
    inputs = [
        conformed_column(table.columns[found[field.name]], field)
        if field.name in needed
        else Column.blank(field, len(table))
        for field in schema.inputs
    ]
    used = set(found.values())
    target = schema.target.name if schema.target else None
    others = [
        column.changed(role=ColumnRole.TARGET if column.name == target else ColumnRole.IGNORED)
        if column.role is ColumnRole.INPUT
        else column
        for index, column in enumerate(table.columns)
        if index not in used
    ]
    return table.changed(columns=tuple(others)).with_inputs(inputs)


def conformed_column(column: Column, field: Field) -> Column:
    column = retyped(column, field.kind)
    if not field.kind.has_labels:
        for low, high in field.codebook.missing if field.kind is Kind.NUMERIC else ():
            values = column.values
            column = Column.of(field, np.where((low <= values) & (values <= high), np.nan, values))
        return column.described_by(field)
    matched, unseen = relabelled(column, field)
    if unseen:
        note(
            f"{field.name!r} has a label not seen in training in "
            f"{counted(sum(unseen.values()), 'row')}, taken as missing: {listed(unseen, most=5)}."
        )
    return matched


def _absence(absent: list[str], table: Table, expected: Sequence[str]) -> DataError:
    spare = [name for name in table.schema.names if name not in expected]
    match = nearest(absent[0], spare)
    hint = f" Is {absent[0]!r} called {match!r} there?" if match else ""
    columns = "the column" if len(absent) == 1 else "the columns"
    return DataError(f"The model needs {columns} {listed(absent)}, which {table.name} lacks.{hint}")
