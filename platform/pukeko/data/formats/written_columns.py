"""The columns that a table is written with, so that its weights are never lost."""

from pukeko.core.monitor import note
from pukeko.data.column import Column
from pukeko.data.labels import unused_name
from pukeko.data.schema import ColumnRole
from pukeko.data.table import Table


def has_unnamed_weights(table: Table) -> bool:
    return table.column_for(ColumnRole.WEIGHT) is None and bool((table.weights != 1).any())


def written_columns(table: Table, *, weights_inline: bool = False) -> list[Column]:
    """Bring the weight column up to date, or add one, unless the format has `weights_inline`."""
    columns = [
        Column.numeric(column.name, table.weights) if column.role is ColumnRole.WEIGHT else column
        for column in table.columns
    ]
    if has_unnamed_weights(table) and not weights_inline:
        name = unused_name("weight", table.schema.names)
        note(f"The row weights are written as the first column, {name!r}.")
        columns.insert(0, Column.numeric(name, table.weights))
    return columns
