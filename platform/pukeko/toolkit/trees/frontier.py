"""The nodes that are about to be split, with their rows, and the step to their children."""

import functools
from dataclasses import dataclass, replace

import numpy as np

from pukeko.data.arrays import Flags, Floats, Ints, ratio
from pukeko.toolkit.kernels import kernel, unsigned as u
from pukeko.toolkit.trees.counts import counts_of, weights_of
from pukeko.toolkit.trees.ranked import Ranked
from pukeko.toolkit.trees.routing import descend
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
    # A numeric target by row, less its centre. Empty for classes.
    targets: Floats
    # For each column with many values, each node's entries in order of rank, as
    # rank << 32 | position within the node. `list_of_column` is -1 for other columns.
    sorted_lists: Ints
    list_of_column: Ints
    # Shape (columns, nodes). A tally that finds one value clears it, for all the nodes below.
    may_vary: Flags

    @classmethod
    def of(cls, data: Ranked, depth: int, counts: Floats, starts: Ints, rows: Ints) -> "Frontier":
        rows = rows.astype(np.uint32)
        is_listed = (data.n_values + 1) << bits_for(data.n_classes) > HISTOGRAM_SIZE
        lists = np.empty((is_listed.sum(), len(rows)), np.uint64)
        for sorted_list, column in zip(lists, np.flatnonzero(is_listed)):
            ranks = data.ranks[column].take(rows)
            _sort_by_rank(ranks, starts_of(np.bincount(ranks)), starts, sorted_list)
        return cls(
            data,
            depth,
            counts,
            starts,
            rows,
            data.labels.take(rows),
            data.table.weights.take(rows),
            data.targets,
            lists,
            list_of_column=np.where(is_listed, np.cumsum(is_listed) - 1, -1),
            may_vary=np.ones((len(data.ranks), len(counts)), np.bool_),
        )

    @classmethod
    def root(cls, data: Ranked) -> "Frontier":
        n_rows = len(data.labels)
        counts = counts_of(data.table, data.centre, np.zeros(n_rows, np.intp), 1)
        return cls.of(data, 0, counts, np.array([0, n_rows]), np.arange(n_rows))

    @functools.cached_property
    def sizes(self) -> Ints:
        return self.starts[1:] - self.starts[:-1]

    def limited_to(self, column: int) -> "Frontier":
        only = np.zeros_like(self.may_vary)
        only[column] = True
        return replace(self, may_vary=only)

    def __len__(self) -> int:
        return len(self.counts)


class Division:
    """A frontier's rows, shared out among the children that some splits make."""

    def __init__(self, frontier: Frontier, splits: Splits, draft: "Division | None" = None) -> None:
        """Rows that a `draft` with the same own tests has sent to a child are not asked again."""
        n = len(frontier)
        self.frontier, self.splits = frontier, splits
        self.first_children = starts_of(splits.n_branches)
        self.parents = parents = np.arange(n).repeat(splits.n_branches)
        n_bins = n + len(parents)
        # An entry's bin is n + its child, or its own node if it is to be spread.
        if draft is None:
            self._bins = np.arange(n, dtype=np.uint32).repeat(frontier.sizes)
        else:
            is_kept = splits.n_branches[draft.parents] > 0
            bins = np.where(is_kept, n + np.cumsum(is_kept) - 1, draft.parents)
            self._bins = np.append(np.arange(n), bins).astype(np.uint32).take(draft._bins)
        descend(splits, self.first_children + n, frontier.data.matrix, frontier.rows, self._bins)
        self._sizes = np.zeros(n_bins, np.int64)
        self._places = np.empty(len(self._bins), np.uint32)
        counts = np.zeros((n_bins, frontier.counts.shape[1]))
        entries = frontier.rows, frontier.labels, frontier.weights, frontier.targets
        _count(self._bins, *entries, counts, self._sizes, self._places)
        # Both have shape (children, classes): without the rows that are spread, and with them.
        self.known_counts: Floats = counts[n:]
        known = weights_of(self.known_counts, frontier.data.centre)
        self._shares = ratio(known, np.bincount(parents, known, n)[parents])
        self._shares[self._shares <= LEAST_SHARE] = 0
        self._n_entries = self._sizes[n:] + self._sizes[parents] * (self._shares > 0)
        self.counts: Floats = counts[n:] + counts[parents] * self._shares[:, None]

    def by_branch(self) -> Frontier:
        """The frontier with each row's branch, 0 or 1, as its class. Other rows weigh nothing."""
        old, n = self.frontier, len(self.frontier)
        branches = np.arange(len(self.parents)) - self.first_children[self.parents]
        counts = np.zeros((n, 2))
        counts[self.parents, branches] = weights_of(self.known_counts, old.data.centre)
        return replace(
            old,
            counts=counts,
            labels=np.append(np.zeros(n), branches).astype(np.uint32).take(self._bins),
            weights=old.weights * (self._bins >= n),
            targets=np.empty(0),
            may_vary=old.may_vary.copy(),
        )

    def batches(self, wanted: Flags) -> list[Ints]:
        """Number the wanted children, in batches whose frontiers fit in memory."""
        children = np.flatnonzero(wanted)
        room = max(BATCH_ROWS, 2 * len(self.frontier.data.labels))
        batch_of = self._n_entries[children].cumsum() // room
        if len(children) and not batch_of[-1]:
            return [children]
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
            old.targets,
            lists,
            old.list_of_column,
            old.may_vary.take(self.parents[children], axis=1),
        )


@kernel
def _sort_by_rank(ranks: Ints, cursors: Ints, starts: Ints, sorted_list: Ints) -> None:
    by_rank = sorted_list if len(starts) == 2 else np.empty_like(sorted_list)
    for entry in range(len(ranks)):
        rank = ranks[entry]
        by_rank[cursors[rank]] = u(rank) << u(32) | u(entry)
        cursors[rank] += 1
    if len(starts) > 2:
        cursors = starts.copy()
        for item in by_rank:
            node = np.searchsorted(starts, np.int64(item & u(0xFFFFFFFF)), side="right") - 1
            sorted_list[cursors[node]] = item - u(starts[node])
            cursors[node] += 1


@kernel
def _count(
    bins: Ints,
    rows: Ints,
    labels: Ints,
    weights: Floats,
    targets: Floats,
    counts: Floats,
    sizes: Ints,
    places: Ints,
) -> None:
    for entry in range(len(bins)):
        own = bins[entry]
        counts[own, labels[entry]] += weights[entry]
        if len(targets):
            target = targets[rows[entry]]
            counts[own, 1] += weights[entry] * target
            counts[own, 2] += weights[entry] * target * target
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
            if end_bin - first_bin == 2 and not sizes[node]:
                # Two cursors can stay in registers.
                left, right = u(targets[first_bin]), u(targets[first_bin + 1])
                for at in range(start, end):
                    item = lists[which, at]
                    entry = start + (item & u(0xFFFFFFFF))
                    side = u(bins[entry] - first_bin)
                    to = min(left ^ ((left ^ right) * side), u(spare))
                    new_lists[which, to] = item >> u(32) << u(32) | places[entry]
                    left, right = left + u(1) - side, right + side
                continue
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
