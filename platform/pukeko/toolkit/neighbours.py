"""Rows as points, their Euclidean distances, and the search for the nearest."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pukeko.core.errors import CapabilityError
from pukeko.core.storable import storable
from pukeko.core.threads import parallel_map
from pukeko.data.arrays import Floats, Ints
from pukeko.data.schema import Kind
from pukeko.data.table import Table
from pukeko.roles.encoding import MAX_CODED_CELLS, Encoder
from pukeko.toolkit import kd_tree

# A tree is not tried on more columns, nor kept if it looks at more than this share of the points.
MOST_TREE_COLUMNS, MOST_SEEN = 100, 0.2
QUERIES_AT_ONCE, QUERIES_TRIED = 4096, 32
# Up to this many pairs of rows, any method is quick.
FEW_PAIRS = 2**22

type Search = Callable[[slice], tuple[Floats, Ints]]


@storable("points")
@dataclass(frozen=True)
class Points:
    """Shape (rows, columns): numbers, then label codes, which count as if one-hot coded."""

    values: Floats
    n_numbers: int

    @classmethod
    def of(cls, table: Table) -> "Points":
        """For a table whose inputs are imputed and scaled already."""
        labels = [column for column in table.inputs if column.kind is Kind.NOMINAL]
        numbers = [column for column in table.inputs if column.kind is not Kind.NOMINAL]
        values = np.empty((len(table), len(table.inputs)))
        for at, column in enumerate([*numbers, *labels]):
            values[:, at] = column.values
        return cls(values, len(numbers))

    @classmethod
    def scaled(cls, table: Table) -> "Points":
        """Impute, and standardise the numbers and ordinals that no filter has scaled."""
        return cls.of(Encoder.learn(table, one_hot=False, ordinals=True).apply(table))

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: Ints) -> "Points":
        return Points(self.values.take(rows, axis=0), self.n_numbers)

    def spread(self, like: "Points | None" = None) -> Floats:
        """With a 0/1 column for each label that these points have, or that `like` has."""
        codes = self.values[:, self.n_numbers :].T
        held = [np.unique(own) for own in (like or self).values[:, self.n_numbers :].T]
        if len(self) * sum(map(len, held)) > MAX_CODED_CELLS:
            raise CapabilityError(
                f"One-hot coding would pass the limit of {MAX_CODED_CELLS:,} cells. Ignore the "
                "column with the most labels, or put merge_rare first."
            )
        indicators = [own[:, None] == labels for own, labels in zip(codes, held)]
        return np.hstack([self.values[:, : self.n_numbers], *indicators])

    def nearest(self, queries: "Points", k: int) -> tuple[Floats, Ints]:
        """The distances to each query's `k` nearest points, and their numbers, nearest first."""
        search = self._by_tree(queries, k) or self._by_products(queries, k)
        starts = range(0, len(queries), QUERIES_AT_ONCE)
        parts = parallel_map(lambda at: search(slice(at, at + QUERIES_AT_ONCE)), starts)
        return np.vstack([part[0] for part in parts]), np.vstack([part[1] for part in parts])

    def _by_tree(self, queries: "Points", k: int) -> Search | None:
        is_small = len(self) ** 2 <= FEW_PAIRS
        if self.values.shape[1] > MOST_TREE_COLUMNS and not is_small:
            return None
        order = np.random.default_rng(0).permutation(len(self))
        points = self.values[order]
        nodes, boxes = kd_tree.build(points, self.n_numbers, order)
        tree = np.ascontiguousarray(points.T), self.n_numbers, nodes, boxes
        tried = points[:: len(self) // QUERIES_TRIED + 1].copy()
        seen = kd_tree.search(*tree, tried, max(k, 2))[2] / len(tried) / len(self)
        n_labels = int((np.ptp(points[:, self.n_numbers :], axis=0) + 1).sum())
        # The other method's work grows with the labels, and the tree's does not.
        if not is_small and seen * len(points.T) > MOST_SEEN * (self.n_numbers + n_labels):
            return None

        def search(rows: slice) -> tuple[Floats, Ints]:
            squares, places, _ = kd_tree.search(*tree, queries.values[rows], k)
            return np.sqrt(squares), order[places]

        return search

    def _by_products(self, queries: "Points", k: int) -> Search:
        from sklearn.neighbors import NearestNeighbors

        index = NearestNeighbors(n_neighbors=k, algorithm="brute").fit(self.spread())
        asked = queries.spread(like=self)
        # A label that no point has is all zeros, which is only half as far as it should be.
        lacking = len(self.values.T) - self.n_numbers - asked[:, self.n_numbers :].sum(axis=1)

        def search(rows: slice) -> tuple[Floats, Ints]:
            distances, numbers = index.kneighbors(asked[rows])
            return np.sqrt(distances**2 + lacking[rows, None]), numbers

        return search


def squared_distances(rows: Floats, others: Floats) -> Floats:
    distances = rows @ (-2 * others.T)
    distances += np.einsum("ij,ij->i", rows, rows)[:, None]
    distances += np.einsum("ij,ij->i", others, others)
    return np.maximum(distances, 0, out=distances)
