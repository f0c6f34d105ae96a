"""Growing a tree a level at a time. An algorithm supplies only its choice of splits."""

from typing import Protocol

import numpy as np

from pukeko.core.monitor import progress
from pukeko.data.arrays import Floats, Ints, row_maxima, totals
from pukeko.toolkit.trees.frontier import Division, Frontier
from pukeko.toolkit.trees.splits import Splits, Stop
from pukeko.toolkit.trees.tree import Tree

# Weights are sums of fractions, so those this close are equal.
TOLERANCE = 1e-6


class Splitter(Protocol):
    max_depth: int | None
    # The least weight of a node that may be split.
    min_parent: float

    def split(self, frontier: Frontier) -> Splits: ...


def grow(root: Frontier, splitter: Splitter) -> Tree:
    counts, stops = [root.counts], [_stops(root.counts, root.depth, splitter)]
    # For each frontier that was split: its nodes, their splits and their first children.
    grown: list[tuple[Ints, Splits, Ints]] = []
    # Batches of children that are still to be split, with the number of the first child.
    pending: list[tuple[Division, Ints, int]] = []

    def split(nodes: Ints, frontier: Frontier) -> None:
        n_nodes = sum(map(len, stops))
        splits = splitter.split(frontier)
        division = Division(frontier, splits)
        grown.append((nodes, splits, n_nodes + division.first_children[:-1]))
        counts.append(division.counts)
        stops.append(_stops(division.counts, frontier.depth + 1, splitter))
        is_open = stops[-1] == Stop.NOT
        pending.extend((division, batch, n_nodes) for batch in division.batches(is_open))
        advance(frontier.counts.sum() - division.counts[is_open].sum())

    with progress("Growing the tree", float(root.counts.sum())) as advance:
        if stops[0][0] == Stop.NOT:
            split(np.zeros(1, np.int64), root)
        while pending:
            division, children, first = pending.pop()
            split(first + children, division.frontier_of(children))
    return _assembled(np.concatenate(counts), np.concatenate(stops), grown)


def _stops(counts: Floats, depth: int, splitter: Splitter) -> Ints:
    """Say which nodes are leaves whatever their columns hold."""
    weights = totals(counts)
    stops = np.full(len(counts), Stop.NOT, np.int8)
    if splitter.max_depth is not None and depth >= splitter.max_depth:
        stops[:] = Stop.DEPTH
    stops[weights < splitter.min_parent - TOLERANCE] = Stop.SMALL_NODE
    stops[weights - row_maxima(counts) < TOLERANCE] = Stop.PURE
    stops[weights <= 0] = Stop.EMPTY
    return stops


def _assembled(counts: Floats, stops: Ints, grown: list[tuple[Ints, Splits, Ints]]) -> Tree:
    splits = Splits.joined([Splits.leaves(stops), *(splits for _, splits, _ in grown)])
    source, first_children = np.arange(len(stops)), np.zeros(len(stops), np.int64)
    offset = len(stops)
    for nodes, _, firsts in grown:
        source[nodes], first_children[nodes] = offset + np.arange(len(nodes)), firsts
        offset += len(nodes)
    return Tree.linked(splits.take(source), first_children, counts)
