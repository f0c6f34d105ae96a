"""Training rows as tree growth needs them: each value replaced by its rank."""

import numpy as np

from pukeko.data.arrays import Floats, Ints
from pukeko.data.schema import Kind
from pukeko.data.table import Table
from pukeko.toolkit.kernels import kernel
from pukeko.toolkit.trees.runs import spans, starts_of
from pukeko.toolkit.trees.splits import Tests

MISSING_RANK = 0


class Ranked:
    """Ranks count from 1 among the values in these rows, or among a column's declared labels."""

    def __init__(self, table: Table) -> None:
        columns = table.inputs
        self.table = table
        self.is_nominal = np.array([column.kind is Kind.NOMINAL for column in columns], np.bool_)
        # Both have shape (columns, rows).
        self.ranks = np.empty((len(columns), len(table)), np.uint32)
        self.matrix = np.empty(self.ranks.shape)
        found = []
        for index, column in enumerate(columns):
            shared_ranks, distinct = column.ranks()
            values = np.concatenate([[np.nan], distinct])
            keep_all = bool(self.is_nominal[index]) and column.field.declared
            self.ranks[index] = shared_ranks + 1
            found.append(values[: _close_gaps(self.ranks[index], values, keep_all)])
            found[-1].take(self.ranks[index], out=self.matrix[index], mode="clip")
        self.n_values = np.array([len(values) - 1 for values in found], np.int64)
        # The value of a rank is `values[offsets[column] + rank]`.
        self.values: Floats = np.concatenate([*found, []])
        self.offsets = starts_of(self.n_values + 1)
        self.labels = table.y.astype(np.uint32)
        self.n_classes = len(table.classes)

    def value_of(self, columns: Ints, ranks: Ints) -> Floats:
        return self.values[self.offsets[columns] + ranks]

    def values_of(self, column: int) -> Floats:
        return self.values[self.offsets[column] + 1 : self.offsets[column + 1]]

    def branch_per_label(self, columns: Ints, figures: dict[str, Floats]) -> Tests:
        sizes = self.n_values[columns]
        keys = self.values[spans(self.offsets[columns] + 1, sizes)]
        branches = spans(np.zeros(len(columns), np.int64), sizes)
        return Tests(columns, np.ones(len(columns), np.bool_), sizes, keys, branches, figures)


@kernel
def _close_gaps(ranks: Ints, values: Floats, keep_all: bool) -> int:
    """Renumber ranks to skip values that no row has, in place. Return how many are left."""
    renumbered = np.zeros(len(values), np.uint32)
    for rank in ranks:
        renumbered[rank] = 1
    renumbered[MISSING_RANK] = MISSING_RANK
    n_kept = 1
    for rank in range(1, len(values)):
        values[n_kept] = values[rank]
        is_kept = keep_all or renumbered[rank] != 0
        renumbered[rank] = n_kept
        n_kept += is_kept
    if n_kept < len(values):
        for row in range(len(ranks)):
            ranks[row] = renumbered[ranks[row]]
    return n_kept
