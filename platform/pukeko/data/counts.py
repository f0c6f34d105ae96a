"""A table of counts: a row for each combination of values, weighted by how many have it."""

import numpy as np
import pandas as pd

from pukeko.core.errors import counted
from pukeko.core.monitor import note
from pukeko.data.column import Column
from pukeko.data.fingerprint import row_hashes
from pukeko.data.origins import Origins
from pukeko.data.schema import ColumnRole
from pukeko.data.table import Table

MOST_ROWS = 5_000_000


def uncounted(table: Table) -> Table:
    """Give each case of a table of counts its own row, so that a split can divide them.

    Held out whole, a combination's goods would be judged by a model that saw only its bads. Other
    weighted rows stay whole, since a row's own copies in training would leak.
    """
    weights = table.weights
    if weights.sum() < 2 * len(table) or (weights % 1).any() or not table.inputs:
        return table
    inputs = pd.Series(row_hashes(table.inputs))
    is_shared = inputs.duplicated(keep=False).to_numpy()
    repeats = pd.Series(row_hashes([*table.inputs, table.target])).duplicated().any()
    if repeats or 2 * weights[is_shared].sum() <= weights.sum():
        return table
    unit = max(weights.sum() / MOST_ROWS, 1)
    copies = np.ceil(weights / unit).astype(np.intp)
    note(f"The weights count cases, so {counted(len(table), 'row')} are taken as {copies.sum():,}.")
    rows = np.repeat(np.arange(len(table)), copies)
    cases = table.take(rows, weights[rows] / copies[rows])
    columns = tuple(
        Column.of(c.field, cases.weights) if c.role is ColumnRole.WEIGHT else c
        for c in cases.columns
    )
    return cases.changed(columns=columns, origins=Origins.original(len(rows)))
