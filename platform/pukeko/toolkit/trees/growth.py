"""Growing a tree a level at a time. An algorithm supplies only its choice of splits."""

import math
from typing import Protocol

import numpy as np

from pukeko.core.monitor import progress
from pukeko.data.arrays import Floats, Ints
from pukeko.toolkit.trees.counts import TOLERANCE, are_pure, weights_of
from pukeko.toolkit.trees.frontier import Division, Frontier
from pukeko.toolkit.trees.splits import Splits, Stop
from pukeko.toolkit.trees.tree import Tree


class Splitter(Protocol):
    max_depth: int | None
    # The least weight of a node that may be split.
    min_parent: float

    def divide(self, frontier: Frontier) -> Division: ...


def grow(root: Frontier, splitter: Splitter) -> Tree:
    tree = sapling(root, splitter)
    if tree.splits.stops[0] != Stop.BY_HAND:
        return tree
    growth = Growth(tree, splitter)
    growth.attach(np.zeros(1, np.int64), splitter.divide(root))
    return growth.finished()


def sapling(root: Frontier, splitter: Splitter) -> Tree:
    """A tree of the root alone."""
    stops = stops_of(root.counts, root.data.centre, root.depth, splitter)
    return Tree(Splits.leaves(stops), root.counts, root.data.centre)


def stops_of(counts: Floats, centre: float | None, depths: Ints | int, rules: Splitter) -> Ints:
    """Say which nodes are leaves whatever their columns hold. The rest wait to be split."""
    weights, stops = weights_of(counts, centre), np.full(len(counts), Stop.BY_HAND.value, np.int8)
    if rules.max_depth is not None:
        stops[np.asarray(depths) >= rules.max_depth] = Stop.DEPTH.value
    stops[weights < rules.min_parent - TOLERANCE] = Stop.SMALL_NODE.value
    stops[are_pure(counts, centre)] = Stop.PURE.value
    stops[weights <= 0] = Stop.EMPTY.value
    return stops


class Growth:
    """Nodes that are being added to a tree. They are numbered on from its own."""

    def __init__(self, tree: Tree, splitter: Splitter) -> None:
        self._tree, self._splitter = tree, splitter
        self._counts, self._stops = [tree.counts], [tree.splits.stops]
        # For each frontier that was split: its nodes, their splits and their first children.
        self._grown: list[tuple[Ints, Splits, Ints]] = []
        # Batches of children still to be split, the first child's number, and the levels left.
        self._pending: list[tuple[Division, Ints, int, float]] = []

    def attach(self, nodes: Ints, division: Division, levels: float = math.inf) -> float:
        """Give nodes these children, to grow on within `levels`. Return the weight still open."""
        first, centre = sum(map(len, self._stops)), self._tree.centre
        stops = stops_of(division.counts, centre, division.frontier.depth + 1, self._splitter)
        self._grown.append((nodes, division.splits, first + division.first_children[:-1]))
        self._counts.append(division.counts)
        self._stops.append(stops)
        is_open = (stops == Stop.BY_HAND.value) & (levels > 1)
        self._pending += [(division, b, first, levels - 1) for b in division.batches(is_open)]
        return float(weights_of(division.counts, centre)[is_open].sum())

    def finished(self) -> Tree:
        with progress("Growing the tree", float(self._tree.weights[0])) as advance:
            while self._pending:
                division, children, first, levels = self._pending.pop()
                frontier = division.frontier_of(children)
                del division
                still_open = self.attach(first + children, self._splitter.divide(frontier), levels)
                advance(frontier.weights.sum() - still_open)
        return self._assembled()

    def _assembled(self) -> Tree:
        tree, stops = self._tree, np.concatenate(self._stops)
        parts = [
            tree.splits,
            Splits.leaves(stops[len(tree) :]),
            *(part for _, part, _ in self._grown),
        ]
        source, first_children = np.arange(len(stops)), np.zeros(len(stops), np.int64)
        first_children[: len(tree)] = tree.first_children[:-1]
        offset = len(stops)
        for nodes, _, firsts in self._grown:
            source[nodes], first_children[nodes] = offset + np.arange(len(nodes)), firsts
            offset += len(nodes)
        splits = Splits.joined(parts).take(source)
        return tree.relinked(splits, first_children, np.concatenate(self._counts))
