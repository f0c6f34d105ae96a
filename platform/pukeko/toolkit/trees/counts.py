"""What a node's counts say: weights by class, or for a numeric target sums about a centre."""

from dataclasses import dataclass

import numpy as np

from pukeko.data.arrays import Flags, Floats, Ints, ratio, row_maxima, totals
from pukeko.data.table import Table

# Weights are sums of fractions, so those this close are equal.
TOLERANCE = 1e-6


def counts_of(table: Table, centre: float | None, nodes: Ints, n_nodes: int) -> Floats:
    """Count each row at its entry in `nodes`."""
    if centre is None:
        size = len(table.classes)
        cells = np.bincount(nodes.astype(np.intp) * size + table.y, table.weights, n_nodes * size)
        return cells.reshape(n_nodes, size).astype(np.float64)
    gaps = table.y - centre
    sums = [np.bincount(nodes, table.weights * gaps**power, n_nodes) for power in range(3)]
    return np.column_stack(sums).astype(np.float64)


def weights_of(counts: Floats, centre: float | None) -> Floats:
    return totals(counts) if centre is None else counts[:, 0]


def means_of(counts: Floats, centre: float) -> Floats:
    return centre + ratio(counts[:, 1], counts[:, 0], np.nan)


def squares_of(counts: Floats) -> Floats:
    """The sum of squares about each node's own mean."""
    squares = counts[:, 2] - ratio(counts[:, 1] ** 2, counts[:, 0])
    return np.where(squares > 1e-13 * counts[:, 2], squares, 0.0)


def are_pure(counts: Floats, centre: float | None) -> Flags:
    if centre is None:
        return totals(counts) - row_maxima(counts) < TOLERANCE
    return squares_of(counts) == 0


@dataclass(frozen=True)
class Impurity:
    """Gini's index or the variance. Both fall as `sum(squared * counts**2) / mass` rises.

    The arrays are factors for a node's counts, which give its weight, its mass under the
    priors, and that sum.
    """

    weight: Floats
    mass: Floats
    squared: Floats
    total_mass: float
    at_root: float

    @classmethod
    def of(cls, root: Floats, centre: float | None, emphasis: Floats | None = None) -> "Impurity":
        """`root` is one node's counts. `emphasis` multiplies the weight of each class."""
        if centre is not None:
            first, second = np.eye(3)[:2]
            return cls(first, first, second, root[0], squares_of(root[None])[0] / root[0])
        mass = np.ones(len(root)) if emphasis is None else emphasis
        total = float(root @ mass)
        return cls(
            np.ones(len(root)), mass, mass**2, total, 1 - float(root**2 @ mass**2) / total**2
        )

    def improvements(self, children: Floats, parents: Ints, n_parents: int) -> Floats:
        """The fall in impurity at each parent, weighted by its share of all rows."""
        joined = np.column_stack([np.bincount(parents, own, n_parents) for own in children.T])
        after = np.bincount(parents, self._purity(children), n_parents)
        return np.maximum(after - self._purity(joined), 0) / self.total_mass

    def _purity(self, counts: Floats) -> Floats:
        return ratio(totals(counts**2 * self.squared), totals(counts * self.mass))
