"""Rows as points, their Euclidean distances, and the search for the nearest."""

import functools
from dataclasses import dataclass

import numpy as np

from pukeko.core.errors import CapabilityError
from pukeko.core.storable import storable
from pukeko.core.threads import parallel_map
from pukeko.data.arrays import Floats, Ints
from pukeko.data.matrices import side_by_side
from pukeko.data.schema import Kind
from pukeko.data.table import Table
from pukeko.roles.encoding import MAX_CODED_CELLS, Encoder
from pukeko.toolkit import exhaustive, kd_tree

# A tree is not tried on more columns. Looking at every point costs as much as a tree's look at
# this many columns, and this much more for each number and each label.
MOST_TREE_COLUMNS, PAIR_COST, NUMBER_COST, LABEL_COST = 100, 0.35, 0.02, 0.05
QUERIES_AT_ONCE, QUERIES_TRIED, MOST_LABELS = 4096, 32, 50
# Up to this many pairs of values, any method is quick.
FEW_PAIRS = 2**20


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
        return cls(side_by_side([c.values for c in (*numbers, *labels)], len(table)), len(numbers))

    @classmethod
    def scaled(cls, table: Table) -> "Points":
        """Impute, and standardise the numbers and ordinals that no filter has scaled."""
        return cls.of(Encoder.learn(table, one_hot=False, ordinals=True).apply(table))

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: Ints) -> "Points":
        return Points(self.values.take(rows, axis=0), self.n_numbers)

    def spread(self) -> Floats:
        """With a 0/1 column for each of a column's commonest labels.

        A rarer one is about as far from every centre, so it would only slow a clustering down.
        """
        codes, held = self.values[:, self.n_numbers :].T, []
        for labels, uses in (np.unique(own, return_counts=True) for own in codes):
            held.append(np.sort(labels[np.argsort(-uses, kind="stable")[:MOST_LABELS]]))
        if len(self) * sum(map(len, held)) > MAX_CODED_CELLS:
            raise CapabilityError(
                f"One-hot coding would pass the limit of {MAX_CODED_CELLS:,} cells. Ignore the "
                "column with the most labels, or put merge_rare first."
            )
        indicators = [own[:, None] == labels for own, labels in zip(codes, held)]
        return np.hstack([self.values[:, : self.n_numbers], *indicators])

    def nearest(self, queries: "Points", k: int) -> tuple[Floats, Ints]:
        """The distances to each query's `k` nearest points, and their numbers, nearest first."""
        search = self._by_tree if self._suits_tree(k) else self._scan.search
        starts = range(0, len(queries), QUERIES_AT_ONCE)
        parts = parallel_map(lambda at: search(queries.values[at:][:QUERIES_AT_ONCE], k), starts)
        squares, places = map(np.vstack, zip(*parts))
        return np.sqrt(squares), places

    @functools.cached_property
    def _tree(self) -> tuple[Ints, tuple[Floats, int, Ints, Floats]]:
        order = np.random.default_rng(0).permutation(len(self))
        points = self.values[order]
        nodes, boxes = kd_tree.build(points, self.n_numbers, order)
        return order, (np.ascontiguousarray(points.T), self.n_numbers, nodes, boxes)

    @functools.cached_property
    def _scan(self) -> exhaustive.Scan:
        return exhaustive.Scan(self.values, self.n_numbers)

    def _suits_tree(self, k: int) -> bool:
        n_columns = self.values.shape[1]
        if len(self) * self.values.size <= FEW_PAIRS:
            return True
        if n_columns > MOST_TREE_COLUMNS:
            return False
        tree = self._tree[1]
        tried = tree[0].T[:: len(self) // QUERIES_TRIED + 1].copy()
        seen = kd_tree.search(*tree, tried, max(k, 2))[2] / len(tried) / len(self)
        n_labels = n_columns - self.n_numbers
        return seen * n_columns <= PAIR_COST + NUMBER_COST * self.n_numbers + LABEL_COST * n_labels

    def _by_tree(self, queries: Floats, k: int) -> tuple[Floats, Ints]:
        order, tree = self._tree
        squares, places, _ = kd_tree.search(*tree, queries, k)
        return squares, order[places]
