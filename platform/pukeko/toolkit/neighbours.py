"""Rows as points, their Euclidean distances, and the search for the nearest."""

import functools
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
from pukeko.toolkit import exhaustive, kd_tree

# A tree is not tried on more columns. Looking at every point costs as much as a tree's look at
# this many columns, and this much more for each number and each label.
MOST_TREE_COLUMNS, PAIR_COST, NUMBER_COST, LABEL_COST = 100, 0.5, 0.09, 0.08
QUERIES_AT_ONCE, QUERIES_TRIED, MOST_LABELS = 4096, 32, 50
# Up to this many pairs of values, any method is quick.
FEW_PAIRS = 2**23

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
        search = self._by_tree(queries, k) or self._by_products(queries, k)
        starts = range(0, len(queries), QUERIES_AT_ONCE)
        parts = parallel_map(lambda at: search(slice(at, at + QUERIES_AT_ONCE)), starts)
        return np.vstack([part[0] for part in parts]), np.vstack([part[1] for part in parts])

    @functools.cached_property
    def _tree(self) -> tuple[Ints, tuple[Floats, int, Ints, Floats]]:
        order = np.random.default_rng(0).permutation(len(self))
        points = self.values[order]
        nodes, boxes = kd_tree.build(points, self.n_numbers, order)
        return order, (np.ascontiguousarray(points.T), self.n_numbers, nodes, boxes)

    def _by_tree(self, queries: "Points", k: int) -> Search | None:
        is_small = len(self) * self.values.size <= FEW_PAIRS
        if self.values.shape[1] > MOST_TREE_COLUMNS and not is_small:
            return None
        order, tree = self._tree
        points = tree[0].T
        tried = points[:: len(self) // QUERIES_TRIED + 1].copy()
        seen = kd_tree.search(*tree, tried, max(k, 2))[2] / len(tried) / len(self)
        n_labels = len(points.T) - self.n_numbers
        otherwise = PAIR_COST + NUMBER_COST * self.n_numbers + LABEL_COST * n_labels
        if not is_small and seen * len(points.T) > otherwise:
            return None

        def search(rows: slice) -> tuple[Floats, Ints]:
            squares, places, _ = kd_tree.search(*tree, queries.values[rows], k)
            return np.sqrt(squares), order[places]

        return search

    def _by_products(self, queries: "Points", k: int) -> Search:
        def search(rows: slice) -> tuple[Floats, Ints]:
            squares, places = exhaustive.search(
                self.values, self.n_numbers, queries.values[rows], k
            )
            return np.sqrt(squares), places

        return search
