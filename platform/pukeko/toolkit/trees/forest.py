"""Many trees whose leaves' values are added up."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pukeko.core.monitor import check_cancelled
from pukeko.core.storable import storable
from pukeko.data.arrays import Floats, Ints
from pukeko.data.table import Table
from pukeko.toolkit.kernels import kernel
from pukeko.toolkit.trees.blocks import in_blocks
from pukeko.toolkit.trees.routing import descend
from pukeko.toolkit.trees.runs import starts_of
from pukeko.toolkit.trees.splits import SPREAD, Splits
from pukeko.toolkit.trees.tree import Tree

MOST_SHALLOW_NODES = 1000


@storable("forest")
@dataclass(frozen=True)
class Forest:
    """The nodes of one tree after another, each numbered level by level. No row is spread."""

    splits: Splits
    sizes: Ints
    # Shape (nodes, width). With fewer columns than outputs, the trees take the outputs in turn.
    values: Floats

    @classmethod
    def of(cls, trees: Sequence[Splits], values: Sequence[Floats]) -> "Forest":
        return cls(Splits.joined(trees), np.array(list(map(len, trees))), np.vstack(values))

    @functools.cached_property
    def first_children(self) -> Ints:
        roots_so_far = np.repeat(np.arange(1, len(self.sizes) + 1), self.sizes)
        return starts_of(self.splits.n_branches)[:-1] + roots_so_far

    @functools.cached_property
    def columns_tested(self) -> Ints:
        return np.flatnonzero(np.bincount(self.splits.tests.columns))

    @property
    def mean_leaves(self) -> float:
        return np.count_nonzero(self.splits.n_branches == 0) / len(self.sizes)

    def sums(self, table: Table, n_outputs: int) -> Floats:
        sums, width = np.zeros((len(table), n_outputs)), self.values.shape[1]
        first_children, is_deep = self.first_children, self.sizes[0] > MOST_SHALLOW_NODES

        def score(block: slice, matrix: Floats) -> None:
            rows = np.arange(matrix.shape[1], dtype=np.uint32)
            order: Ints = rows
            for number, root in enumerate(starts_of(self.sizes)[:-1]):
                check_cancelled()
                nodes = np.full(len(rows), root, np.uint32)
                descend(self.splits, first_children, matrix, rows, nodes)
                add_values(self.values, nodes, order, sums[block], number * width % n_outputs)
                if not number and is_deep:
                    # Rows that share a leaf go much the same way in other trees, so they are
                    # read more quickly side by side.
                    order = np.argsort(nodes).astype(np.uint32)
                    for column in self.columns_tested:
                        matrix[column] = matrix[column].take(order)

        in_blocks(table, self.columns_tested, score, 2 if is_deep else 1)
        return sums

    def trees(self) -> Iterator[tuple[Tree, Floats]]:
        """Each tree, without counts, and its nodes' values."""
        for start, size in zip(starts_of(self.sizes), self.sizes):
            nodes = np.arange(start, start + size)
            yield Tree(self.splits.take(nodes), np.ones((size, 1))), self.values[nodes]

    def effects(self, table: Table, output: int) -> Floats:
        """Shape (inputs, rows). A column is credited with each change of value that it causes."""
        values = np.ascontiguousarray(self.values[:, output])
        roots, splits = starts_of(self.sizes)[:-1], self.splits
        parents, is_child = np.full(len(splits), -1), np.ones(len(splits), np.bool_)
        is_child[roots] = False
        parents[is_child] = np.repeat(np.arange(len(splits)), splits.n_branches)
        columns = np.append(splits.tests.columns, 0)[splits.first_tests[:-1]]

        def credit(block: slice, matrix: Floats) -> Floats:
            rows, effects = np.arange(matrix.shape[1], dtype=np.uint32), np.zeros(matrix.shape)
            for root in roots:
                check_cancelled()
                nodes = np.full(len(rows), root, np.uint32)
                descend(splits, self.first_children, matrix, rows, nodes)
                _credit_paths(nodes, parents, columns, values, effects)
            return effects

        return np.hstack(in_blocks(table, self.columns_tested, credit))

    def check(self, n_columns: int, n_outputs: int) -> None:
        """Raise `ValueError` unless kernels, which check no index, can follow it safely."""
        splits, starts = self.splits, starts_of(self.sizes)
        if not (
            splits.is_sound(n_columns)
            and (self.sizes > 0).all()
            and self.values.shape in ((starts[-1], 1), (starts[-1], n_outputs))
            and len(splits) == starts[-1]
            and np.array_equal(np.add.reduceat(splits.n_branches, starts[:-1]), self.sizes - 1)
            and (self.first_children > np.arange(len(splits))).all()
            and (splits.fallbacks[splits.n_branches > 0] != SPREAD).all()
        ):
            raise ValueError("the trees do not hold together")


@kernel
def add_values(values: Floats, nodes: Ints, rows: Ints, sums: Floats, first: int) -> None:
    for at in range(len(rows)):
        for output in range(values.shape[1]):
            sums[rows[at], np.uint64(first + output)] += values[nodes[at], output]


@kernel
def _credit_paths(
    leaves: Ints, parents: Ints, columns: Ints, values: Floats, effects: Floats
) -> None:
    for row in range(len(leaves)):
        node = np.int64(leaves[row])
        while parents[node] >= 0:
            parent = parents[node]
            effects[columns[parent], row] += values[node] - values[parent]
            node = parent
