"""The nodes that are about to be split, with their rows, and the step to their children."""

from dataclasses import dataclass

import numpy as np

from pukeko.data.arrays import Flags, Floats, Ints, ratio, totals
from pukeko.toolkit.kernels import kernel
from pukeko.toolkit.trees.ranked import Ranked
from pukeko.toolkit.trees.routing import Router
from pukeko.toolkit.trees.runs import starts_of
from pukeko.toolkit.trees.splits import Splits
from pukeko.toolkit.trees.tally import HISTOGRAM_SIZE, bits_for

# A branch with a smaller share of the known rows gets no part of the others.
LEAST_SHARE = 1e-6
# Spreading copies rows to every branch, so children are taken up in batches of this many rows.
BATCH_ROWS = 2**20


@dataclass(frozen=True)
class Frontier:
    """Nodes of one depth. `starts` cuts the entries (`rows`, `labels`, `weights`) among them."""

    data: Ranked
    depth: int
    # Shape (nodes, classes).
    counts: Floats
    starts: Ints
    rows: Ints
    labels: Ints
    weights: Floats
    # For each column with many values, each node's entries in order of rank, as
    # rank << 32 | position within the node. `list_of_column` is -1 for other columns.
    sorted_lists: Ints
    list_of_column: Ints
    # Shape (columns, nodes). A tally that finds one value clears it, for all the nodes below.
    may_vary: Flags

    @classmethod
    def root(cls, data: Ranked) -> "Frontier":
        n_rows = len(data.labels)
        is_listed = (data.n_values + 1) << bits_for(data.n_classes) > HISTOGRAM_SIZE
        lists = np.empty((is_listed.sum(), n_rows), np.uint64)
        for sorted_list, column in zip(lists, np.flatnonzero(is_listed)):
            ranks = data.ranks[column]
            _sort_by_rank(ranks, starts_of(np.bincount(ranks)), sorted_list)
        weights = data.table.weights.copy()
        return cls(
            data,
            depth=0,
            counts=np.bincount(data.labels, weights, data.n_classes)[None, :],
            starts=np.array([0, n_rows]),
            rows=np.arange(n_rows, dtype=np.uint32),
            labels=data.labels,
            weights=weights,
            sorted_lists=lists,
            list_of_column=np.where(is_listed, np.cumsum(is_listed) - 1, -1),
            may_vary=np.ones((len(data.ranks), 1), np.bool_),
        )

    def __len__(self) -> int:
        return len(self.counts)


class Division:
    """A frontier's rows, shared out among the children that some splits make."""

    def __init__(self, frontier: Frontier, splits: Splits) -> None:
        n = len(frontier)
        self.frontier = frontier
        self.first_children = starts_of(splits.n_branches)
        n_bins = n + self.first_children[-1]
        # An entry's bin is n + its child, or its own node if it is to be spread.
        self._bins = np.repeat(np.arange(n, dtype=np.uint32), np.diff(frontier.starts))
        router = Router(splits, self.first_children + n, n_bins)
        router.descend(frontier.data.matrix, frontier.rows, self._bins)
        self._sizes = np.zeros(n_bins, np.int64)
        self._places = np.empty(len(self._bins), np.uint32)
        counts = np.zeros((n_bins, frontier.counts.shape[1]))
        _count(self._bins, frontier.labels, frontier.weights, counts, self._sizes, self._places)
        self._parents = parents = np.repeat(np.arange(n), splits.n_branches)
        known = totals(counts[n:])
        self._shares = ratio(known, np.bincount(parents, known, n)[parents])
        self._shares[self._shares <= LEAST_SHARE] = 0
        self._n_entries = self._sizes[n:] + self._sizes[parents] * (self._shares > 0)
        # Shape (children, classes).
        self.counts: Floats = counts[n:] + counts[parents] * self._shares[:, None]

    def batches(self, wanted: Flags) -> list[Ints]:
        """Number the wanted children, in batches whose frontiers fit in memory."""
        children = np.flatnonzero(wanted)
        room = max(BATCH_ROWS, 2 * len(self.frontier.data.labels))
        batch_of = np.cumsum(self._n_entries[children]) // room
        return [children[batch_of == batch] for batch in np.unique(batch_of)]

    def frontier_of(self, children: Ints) -> Frontier:
        old = self.frontier
        starts = starts_of(self._n_entries[children])
        size = int(starts[-1])
        # Entries of other children all go to one spare place at the end.
        targets = np.full(len(self._sizes), size)
        targets[len(old) + children] = starts[:-1]
        rows, labels = np.empty(size + 1, np.uint32), np.empty(size + 1, np.uint32)
        weights = np.empty(size + 1)
        lists = np.empty((len(old.sorted_lists), size + 1), np.uint64)
        _deal(
            *(old.starts, old.rows, old.labels, old.weights, old.sorted_lists),
            *(self.first_children, self._bins, self._places, self._sizes, self._shares, targets),
            *(rows, labels, weights, lists),
        )
        return Frontier(
            old.data,
            old.depth + 1,
            self.counts[children],
            starts,
            rows[:-1],
            labels[:-1],
            weights[:-1],
            lists,
            old.list_of_column,
            old.may_vary.take(self._parents[children], axis=1),
        )


@kernel
def _sort_by_rank(ranks: Ints, cursors: Ints, sorted_list: Ints) -> None:
    for row in range(len(ranks)):
        rank = ranks[row]
        sorted_list[cursors[rank]] = np.uint64(rank) << np.uint64(32) | np.uint64(row)
        cursors[rank] += 1


@kernel
def _count(
    bins: Ints, labels: Ints, weights: Floats, counts: Floats, sizes: Ints, places: Ints
) -> None:
    for entry in range(len(bins)):
        own = bins[entry]
        counts[own, labels[entry]] += weights[entry]
        places[entry] = sizes[own]
        sizes[own] += 1


@kernel
def _deal(
    starts: Ints,
    rows: Ints,
    labels: Ints,
    weights: Floats,
    lists: Ints,
    first_children: Ints,
    bins: Ints,
    places: Ints,
    sizes: Ints,
    shares: Floats,
    targets: Ints,
    new_rows: Ints,
    new_labels: Ints,
    new_weights: Floats,
    new_lists: Ints,
) -> None:
    """Copy entries to their children: each child's own first, then its part of the spread."""
    u = np.uint64
    n_nodes, spare = len(starts) - 1, len(new_rows) - 1
    cursors, takers = np.empty(len(targets), np.uint64), np.empty(len(targets), np.uint64)
    for node in range(n_nodes):
        start, end = u(starts[node]), u(starts[node + 1])
        first_bin, end_bin = n_nodes + first_children[node], n_nodes + first_children[node + 1]
        n_takers = 0
        any_wanted = False
        for child in range(first_bin, end_bin):
            any_wanted |= targets[child] != spare
            takers[n_takers] = child
            n_takers += targets[child] != spare and shares[child - n_nodes] > 0
        if not any_wanted:
            continue
        for entry in range(start, end):
            own = bins[entry]
            if own != node:
                to = u(min(targets[own] + places[entry], spare))
                new_rows[to], new_labels[to] = rows[entry], labels[entry]
                new_weights[to] = weights[entry]
                continue
            for taker in range(n_takers):
                child_bin = takers[taker]
                to = u(targets[child_bin] + sizes[child_bin] + places[entry])
                new_rows[to], new_labels[to] = rows[entry], labels[entry]
                new_weights[to] = weights[entry] * shares[child_bin - u(n_nodes)]
        for which in range(u(len(lists))):
            for child in range(first_bin, end_bin):
                cursors[child] = targets[child]
            for at in range(start, end):
                item = lists[which, at]
                entry = start + (item & u(0xFFFFFFFF))
                moved = item >> u(32) << u(32) | places[entry]
                own = bins[entry]
                if own != node:
                    new_lists[which, min(cursors[own], u(spare))] = moved
                    cursors[own] += u(1)
                    continue
                for taker in range(n_takers):
                    child_bin = takers[taker]
                    new_lists[which, cursors[child_bin]] = moved + u(sizes[child_bin])
                    cursors[child_bin] += u(1)
