"""Training rows as tree growth needs them: each value replaced by its rank."""

import numpy as np

from pukeko.data.arrays import Floats, Ints
from pukeko.data.schema import Kind
from pukeko.data.table import Table
from pukeko.toolkit.binning import midpoints, quantile_ends
from pukeko.toolkit.kernels import kernel
from pukeko.toolkit.trees.runs import starts_of
from pukeko.toolkit.trees.splits import Tests

MISSING_RANK = 0
N_MOMENTS = 3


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
            n_kept = _close_gaps(self.ranks[index], values, keep_all, self.matrix[index])
            found.append(values[:n_kept])
        self.n_values = np.array([len(values) - 1 for values in found], np.int64)
        # The value of a rank is `values[offsets[column] + rank]`.
        self.values: Floats = np.concatenate([*found, []])
        self.offsets = starts_of(self.n_values + 1)
        # Rows are counted by class, or for a numeric target in three sums: see `Tree.counts`.
        self.centre = None if table.classes else _median(table.y, table.weights)
        self.labels = (table.y if table.classes else np.zeros(len(table))).astype(np.uint32)
        self.targets = np.empty(0) if self.centre is None else table.y - self.centre
        self.n_classes = len(table.classes) or N_MOMENTS

    def band(self, column: int, n_bands: int) -> None:
        """Give one rank to each quantile band of a column. Its value is the band's highest."""
        ranks, values = self.ranks[column], self.values_of(column)
        if len(values) <= n_bands:
            return
        is_highest = quantile_ends(np.bincount(ranks, self.table.weights)[1:], n_bands)
        renumbered = np.append(MISSING_RANK, 1 + np.cumsum(is_highest) - is_highest)
        ranks[:] = renumbered.astype(np.uint32)[ranks]
        self.n_values[column] = is_highest.sum()
        self.values_of(column)[:] = values[is_highest]

    def value_of(self, columns: Ints, ranks: Ints) -> Floats:
        return self.values[self.offsets[columns] + ranks]

    def values_of(self, column: int) -> Floats:
        return self.values[self.offsets[column] + 1 :][: self.n_values[column]]

    def midpoints(self, columns: Ints, below: Ints, above: Ints) -> Floats:
        return midpoints(self.value_of(columns, below), self.value_of(columns, above))

    def full_tests(self, columns: Ints, cuts: Floats, figures: dict[str, Floats]) -> Tests:
        """A branch for each label of a nominal column. Any other is cut in two."""
        by_label = self.is_nominal[columns]
        sizes = np.where(by_label, self.n_values[columns], 2)
        starts = starts_of(sizes)
        branches = np.arange(starts[-1]) - starts[:-1].repeat(sizes)
        keys = self.values.take((self.offsets[columns] + 1).repeat(sizes) + branches, mode="clip")
        lower = starts[:-1][~by_label]
        keys[lower], keys[lower + 1] = cuts[~by_label], np.inf
        return Tests(columns, by_label, sizes, keys, branches, figures)


def _median(values: Floats, weights: Floats) -> float:
    return float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))


@kernel
def _close_gaps(ranks: Ints, values: Floats, keep_all: bool, by_row: Floats) -> int:
    """Renumber ranks to skip values that no row has, in place. Return how many are left.

    Each row's value goes in `by_row`.
    """
    renumbered = np.zeros(len(values), np.uint32)
    for row in range(len(ranks)):
        renumbered[ranks[row]], by_row[row] = 1, values[ranks[row]]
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
