"""The fitted tree."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from pukeko.core.errors import SpecError
from pukeko.core.monitor import check_cancelled
from pukeko.core.storable import storable
from pukeko.data.arrays import Array, Flags, Floats, Ints, ratio
from pukeko.toolkit.trees.counts import Impurity, weights_of
from pukeko.toolkit.trees.routing import descend
from pukeko.toolkit.trees.runs import level_order, spans, starts_of
from pukeko.toolkit.trees.splits import SPREAD, Splits, Stop

# The most rows, or fractions of rows, that are on their way down at once.
MAX_IN_FLIGHT = 2**18


@dataclass(frozen=True)
class Arrivals:
    """Rows that reached leaves. A row that was spread arrives several times, in fractions."""

    rows: Ints
    leaves: Ints
    fractions: Floats


@storable("tree")
@dataclass(frozen=True)
class Tree:
    """Nodes are numbered level by level from the root, 0, so siblings are adjacent."""

    splits: Splits
    # Shape (nodes, classes): the training weight of each class. For a numeric target, three
    # sums instead: the weight, and the weighted target and its square, taken about `centre`.
    counts: Floats
    centre: float | None = None

    def relinked(self, splits: Splits, first_children: Ints, counts: Floats) -> "Tree":
        """A tree of those of some nodes that can be reached from node 0, numbered afresh."""
        order = level_order(first_children.astype(np.int64), splits.n_branches)
        return Tree(splits.take(order), counts[order], self.centre)

    def cut(self, chosen: Flags, why: Stop) -> "Tree":
        """Make leaves of the chosen nodes."""
        return self.relinked(self.splits.stopped(chosen, why), self.first_children, self.counts)

    def __len__(self) -> int:
        return len(self.splits)

    @functools.cached_property
    def first_children(self) -> Ints:
        return starts_of(self.splits.n_branches) + 1

    @functools.cached_property
    def parents(self) -> Ints:
        """-1 for the root."""
        return np.append(-1, np.repeat(np.arange(len(self)), self.splits.n_branches))

    @functools.cached_property
    def weights(self) -> Floats:
        return weights_of(self.counts, self.centre)

    @functools.cached_property
    def is_leaf(self) -> Array:
        return self.splits.n_branches == 0

    @functools.cached_property
    def levels(self) -> list[slice]:
        levels = [slice(0, 1)]
        while levels[-1].stop < len(self):
            levels.append(slice(levels[-1].stop, int(self.first_children[levels[-1].stop])))
        return levels

    @property
    def depth(self) -> int:
        return len(self.levels) - 1

    @functools.cached_property
    def depths(self) -> Ints:
        return np.repeat(np.arange(len(self.levels)), [s.stop - s.start for s in self.levels])

    def path(self, node: int) -> list[int]:
        """The nodes from the root to this one."""
        nodes = [node]
        while nodes[-1]:
            nodes.append(int(self.parents[nodes[-1]]))
        return nodes[::-1]

    def branch_of(self, node: int) -> int:
        """Which of its parent's branches a node is."""
        return int(node - self.first_children[self.parents[node]])

    def ancestors_among(self, nodes: Ints) -> Ints:
        """For every node, the position in `nodes` of itself or of its ancestor; else -1."""
        found = np.full(len(self), -1)
        found[nodes] = np.arange(len(nodes))
        for level in self.levels[1:]:
            above = found[self.parents[level]]
            found[level] = np.where(above >= 0, above, found[level])
        return found

    def checked_node(self, node: Any) -> int:
        """Take a node's number, or the list of branches that leads to it from the root."""
        if not isinstance(node, list | tuple):
            if not isinstance(node, Integral) or not 0 <= int(node) < len(self):
                raise SpecError(f"There is no node {node}. The tree has 0 to {len(self) - 1}.")
            return int(node)
        found = 0
        for branch in node:
            if branch not in range(self.splits.n_branches[found]):
                raise SpecError(
                    f"There is no node {list(node)}: node {found} has no branch {branch}. "
                    "Grow or split that node first."
                )
            found = self.children(found)[branch]
        return found

    @functools.cached_property
    def spread_shares(self) -> Floats:
        """The part of a spread row that goes to each node from its parent."""
        return np.append(1.0, ratio(self.weights[1:], self.weights[self.parents[1:]]))

    @functools.cached_property
    def columns_tested(self) -> Ints:
        return np.unique(self.splits.tests.columns)

    @functools.cached_property
    def spreads(self) -> bool:
        """Whether any row can go down several branches."""
        return bool((self.splits.fallbacks[~self.is_leaf] == SPREAD).any())

    def tests_of(self, node: int) -> range:
        return range(*self.splits.first_tests[node : node + 2])

    def children(self, node: int) -> range:
        return range(self.first_children[node], self.first_children[node + 1])

    def summed_up(self, by_leaf: Floats) -> Floats:
        """Total, for every node, something that is given for the leaves below it."""
        sums = by_leaf.astype(np.float64)
        sums[~self.is_leaf] = 0
        for level in reversed(self.levels[1:]):
            np.add.at(sums, self.parents[level], sums[level].copy())
        return sums

    def inherited(self, by_node: Floats) -> Floats:
        """Give each node that no training row reached its parent's entry."""
        filled = by_node.copy()
        for level in self.levels[1:]:
            empty = level.start + np.flatnonzero(self.weights[level] <= 0)
            filled[empty] = filled[self.parents[empty]]
        return filled

    def improvements(self) -> Floats:
        """The fall in Gini's index or in variance at each node."""
        impurity = Impurity.of(self.counts[0], self.centre)
        return impurity.improvements(self.counts[1:], self.parents[1:], len(self))

    def credits(self, n_columns: int) -> Floats:
        """Each column's part in those falls. A surrogate counts by its association."""
        tests = self.splits.tests
        associations = np.nan_to_num(tests.figures.get("association", 1.0), nan=1.0)
        credits = np.repeat(self.improvements(), self.splits.n_tests) * associations
        return np.bincount(tests.columns, credits, n_columns)

    def resting_nodes(self, matrix: Floats) -> Ints:
        """Each row's leaf, or the node at which it must be spread. `matrix`: (columns, rows)."""
        n_rows = matrix.shape[1]
        nodes = np.zeros(n_rows, np.uint32)
        descend(self.splits, self.first_children, matrix, np.arange(n_rows, dtype=np.uint32), nodes)
        return nodes

    def spread(self, matrix: Floats, rows: Ints, nodes: Ints) -> Iterator[Arrivals]:
        """Take rows from their resting nodes on to leaves, in fractions where need be."""
        pending: list[tuple[Ints, Ints, Floats]] = [
            (rows.astype(np.uint32), nodes, np.ones(len(rows)))
        ]
        while pending:
            check_cancelled()
            rows, nodes, fractions = pending.pop()
            widths = self.splits.n_branches[nodes]
            if len(rows) > 1 and widths.sum() > MAX_IN_FLIGHT:
                pending += [(rows[half::2], nodes[half::2], fractions[half::2]) for half in (0, 1)]
                continue
            arrived = widths == 0
            yield Arrivals(rows[arrived], nodes[arrived], fractions[arrived])
            if arrived.all():
                continue
            children = spans(self.first_children[nodes], widths)
            fractions = np.repeat(fractions, widths) * self.spread_shares[children]
            reached = np.flatnonzero(fractions > 0)
            reached = reached[np.argsort(children[reached], kind="stable")]
            rows, nodes = np.repeat(rows, widths)[reached], children[reached].astype(np.uint32)
            descend(self.splits, self.first_children, matrix, rows, nodes)
            pending.append((rows, nodes, fractions[reached]))

    def blend(self, matrix: Floats, by_node: Floats, blended: Floats) -> None:
        """Look up each row's leaf in `by_node`, or average over the leaves that it is spread to."""
        nodes = self.resting_nodes(matrix)
        by_node.take(nodes, axis=0, out=blended, mode="clip")
        stuck = np.flatnonzero(~self.is_leaf.take(nodes))
        if len(stuck):
            blended[stuck] = 0
            for arrivals in self.spread(matrix, stuck, nodes[stuck]):
                for output, by_leaf in zip(blended.T, by_node.T):
                    np.add.at(output, arrivals.rows, by_leaf[arrivals.leaves] * arrivals.fractions)

    def is_sound(self, n_columns: int) -> bool:
        return bool(
            self.splits.is_sound(n_columns)
            and self.counts.ndim == 2
            and len(self.counts) == len(self) == self.first_children[-1]
            and (self.first_children[:-1] > np.arange(len(self))).all()
            and np.isfinite(self.counts).all()
        )
