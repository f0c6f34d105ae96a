"""C4.5's collapsing, and its error-based pruning with subtree raising.

Raising a branch sends other rows down it, so pruning works on the training rows. They lie in one
arena of (row, weight) entries, in which each node's entries are sorted by branch.
"""

import math
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from pukeko import Flags, Floats, Ints, row_maxima
from pukeko.toolkit.kernels import kernel, unsigned as u
from pukeko.toolkit.trees.ranked import Ranked
from pukeko.toolkit.trees.splits import Stop
from pukeko.toolkit.trees.tree import Tree

TOLERANCE = 1e-6
COLLAPSE_SLACK, PRUNE_SLACK = 0.001, 0.1
# The columns of `nodes`. A node's test and children; CUT is a rank, or -1 for a branch per label.
SOURCE, COLUMN, CUT, FIRST_CHILD, N_CHILDREN = range(5)
# Where its own entries are, where those spread from its parent are, and where the arena is free.
START, END, SPREAD_START, SPREAD_END, FREE = range(5, 10)
# Where all its entries are, once gathered, and how many of its children have been pruned.
ALL_START, ALL_END, N_DONE = range(10, 13)
# The columns of `figures`: its share of spread rows, its weight, its weight of complete rows,
# and the errors expected of the subtree.
SHARE, WEIGHT, COMPLETE, ERRORS = range(4)


def collapsed(tree: Tree) -> Tree:
    """Cut off the subtrees that do not lower the training error."""
    errors = tree.weights - row_maxima(tree.counts)
    useless = tree.summed_up(errors) >= errors - COLLAPSE_SLACK
    return tree.cut(useless, Stop.PRUNED)


def pruned(tree: Tree, data: Ranked, confidence: float, raising: bool) -> Tree:
    n_rows = len(data.labels)
    is_complete = np.ones(n_rows, np.bool_)
    for column in tree.columns_tested:
        is_complete &= data.ranks[column] != 0
    z = -NormalDist().inv_cdf(confidence)
    room = 4 * n_rows
    while True:
        nodes, counts = _nodes(tree, data), np.empty_like(tree.counts)
        nodes[0, END] = nodes[0, FREE] = n_rows
        # The last `n_rows` entries are scratch space for sorting.
        rows, weights = np.empty(room + n_rows, np.uint32), np.empty(room + n_rows)
        rows[:n_rows], weights[:n_rows] = np.arange(n_rows), data.table.weights
        settings = float(confidence), z, bool(raising)
        if _prune(nodes, counts, rows, weights, data.ranks, data.labels, is_complete, *settings):
            break
        room *= 4
    splits = tree.splits.take(nodes[:, SOURCE]).stopped(nodes[:, N_CHILDREN] == 0, Stop.PRUNED)
    stops = splits.stops.copy()
    stops[(stops == Stop.EMPTY) & counts.any(axis=1)] = Stop.PRUNED
    return tree.relinked(replace(splits, stops=stops), nodes[:, FIRST_CHILD], counts)


def _nodes(tree: Tree, data: Ranked) -> Ints:
    tests = tree.splits.tests
    cuts = np.full(len(tests.columns), -1)
    for column in tree.columns_tested[~data.is_nominal[tree.columns_tested]]:
        own = np.flatnonzero(tests.columns == column)
        cuts[own] = np.searchsorted(data.values_of(column), tests.keys[tests.starts[own]], "right")
    nodes = np.zeros((len(tree), N_DONE + 1), np.int64)
    nodes[:, SOURCE] = np.arange(len(tree))
    nodes[:, COLUMN] = tree.splits.of_own_test(tests.columns, 0)
    nodes[:, CUT] = tree.splits.of_own_test(cuts, 0)
    nodes[:, FIRST_CHILD] = tree.first_children[:-1]
    nodes[:, N_CHILDREN] = tree.splits.n_branches
    return nodes


@kernel
def _prune(
    nodes: Ints,
    counts: Floats,
    rows: Ints,
    weights: Floats,
    ranks: Ints,
    labels: Ints,
    is_complete: Flags,
    confidence: float,
    z: float,
    raising: bool,
) -> bool:
    """Prune from the leaves up, changing `nodes`. Return False if the arena is too small.

    A trial sends a node's rows down its largest branch, to count errors. Complete rows of that
    branch would end where they are already, so their counts are reused and only the rest move.
    """
    n_classes, room = counts.shape[1], len(rows) - len(labels)
    figures, complete = np.zeros((len(nodes), 4)), np.zeros(counts.shape)
    tried, stack = np.zeros(n_classes), np.zeros(2 * len(nodes), np.int64)
    depth, entering = 0, True
    while depth >= 0:
        node = stack[depth]
        if entering:
            if not _gather(node, nodes, figures, rows, weights, room):
                return False
            for label in range(n_classes):
                counts[node, label] = complete[node, label] = 0.0
            for entry in range(u(nodes[node, ALL_START]), u(nodes[node, ALL_END])):
                row = rows[entry]
                counts[node, labels[row]] += weights[entry]
                complete[node, labels[row]] += weights[entry] * is_complete[row]
            figures[node, WEIGHT] = figures[node, COMPLETE] = nodes[node, N_DONE] = 0
            for label in range(n_classes):
                figures[node, WEIGHT] += counts[node, label]
                figures[node, COMPLETE] += complete[node, label]
            _divide(node, 0.0, nodes, figures, rows, weights, ranks, room)
        first, n_children = nodes[node, FIRST_CHILD], nodes[node, N_CHILDREN]
        entering = nodes[node, N_DONE] < n_children
        if entering:
            depth += 1
            stack[depth] = first + nodes[node, N_DONE]
            nodes[node, N_DONE] += 1
            continue

        as_leaf = _expected_errors(counts[node], confidence, z)
        as_is, largest, heaviest = 0.0, first, 0.0
        for child in range(first, first + n_children):
            as_is += figures[child, ERRORS]
            if figures[child, WEIGHT] > heaviest - TOLERANCE:
                largest, heaviest = child, figures[child, WEIGHT]
        as_branch = math.inf
        if raising and n_children and nodes[largest, N_CHILDREN]:
            start = end = nodes[node, FREE]
            if start + nodes[node, ALL_END] - nodes[node, ALL_START] > room:
                return False
            for at in range(nodes[node, ALL_START], nodes[node, ALL_END]):
                rows[u(end)], weights[u(end)] = rows[u(at)], weights[u(at)]
                in_branch = (nodes[largest, START] <= at) & (at < nodes[largest, END])
                end += not (in_branch & is_complete[rows[u(at)]])
            nodes[largest, START], nodes[largest, END], nodes[largest, FREE] = start, end, end
            figures[largest, SHARE] = as_branch = 0.0
            top = depth + 1
            stack[top] = largest
            # Past this many errors the trial can change nothing.
            while top > depth and as_branch < as_is + 2 * PRUNE_SLACK:
                below = stack[top]
                top -= 1
                if not _gather(below, nodes, figures, rows, weights, room):
                    return False
                if nodes[below, ALL_START] == nodes[below, ALL_END]:
                    as_branch += figures[below, ERRORS]
                elif nodes[below, N_CHILDREN]:
                    _divide(below, 1.0, nodes, figures, rows, weights, ranks, room)
                    for branch in range(nodes[below, N_CHILDREN]):
                        top += 1
                        stack[top] = nodes[below, FIRST_CHILD] + branch
                else:
                    for label in range(n_classes):
                        tried[label] = complete[below, label]
                    for entry in range(u(nodes[below, ALL_START]), u(nodes[below, ALL_END])):
                        tried[labels[rows[entry]]] += weights[entry]
                    as_branch += _expected_errors(tried, confidence, z)

        slack = PRUNE_SLACK + TOLERANCE
        if not n_children or as_leaf < min(as_is, as_branch) + slack:
            nodes[node, N_CHILDREN], figures[node, ERRORS] = 0, as_leaf
        elif as_branch < as_is + slack:
            for part in range(N_CHILDREN + 1):
                nodes[node, part] = nodes[largest, part]
            if nodes[node, ALL_START] != nodes[node, START]:
                nodes[node, FREE] = nodes[node, ALL_START]
            entering = True
            continue
        else:
            figures[node, ERRORS] = as_is
        depth -= 1
    return True


@kernel
def _gather(
    node: int, nodes: Ints, figures: Floats, rows: Ints, weights: Floats, room: int
) -> bool:
    """Lay a node's own entries and its share of the spread ones side by side."""
    start, end = nodes[node, START], nodes[node, END]
    n_spread = nodes[node, SPREAD_END] - nodes[node, SPREAD_START]
    if n_spread and figures[node, SHARE] > TOLERANCE:
        to = nodes[node, FREE]
        if to + end - start + n_spread > room:
            return False
        for entry in range(u(start), u(end)):
            rows[u(to)], weights[u(to)] = rows[entry], weights[entry]
            to += 1
        for entry in range(u(nodes[node, SPREAD_START]), u(nodes[node, SPREAD_END])):
            rows[u(to)], weights[u(to)] = rows[entry], weights[entry] * figures[node, SHARE]
            to += 1
        start, end, nodes[node, FREE] = nodes[node, FREE], to, to
    nodes[node, ALL_START], nodes[node, ALL_END] = start, end
    return True


@kernel
def _divide(
    node: int,
    reuse: float,
    nodes: Ints,
    figures: Floats,
    rows: Ints,
    weights: Floats,
    ranks: Ints,
    scratch: int,
) -> None:
    """Sort a node's entries by branch, missing values last, and tell its children where they are.

    With `reuse` of 1, the complete rows that each child has already count towards its share.
    """
    first, n_children = nodes[node, FIRST_CHILD], nodes[node, N_CHILDREN]
    if not n_children:
        return
    column, cut = u(nodes[node, COLUMN]), nodes[node, CUT]
    start, end = nodes[node, ALL_START], nodes[node, ALL_END]
    for child in range(first, first + n_children):
        nodes[child, END], figures[child, SHARE] = 0, reuse * figures[child, COMPLETE]
    is_sorted = cut >= 0 and _halve(node, nodes, figures, rows, weights, ranks, scratch)
    for at in range(u(0 if is_sorted else end - start)):
        row, weight = rows[u(start) + at], weights[u(start) + at]
        rows[u(scratch) + at], weights[u(scratch) + at] = row, weight
        rank = np.int64(ranks[column, row])
        if rank:
            own = u(first + (rank - 1 if cut < 0 else np.int64(rank > cut)))
            nodes[own, END] += 1
            figures[own, SHARE] += weight
    spread, known = start, 0.0
    for child in range(first, first + n_children):
        size = nodes[child, END]
        nodes[child, START], nodes[child, END] = spread, spread + size * is_sorted
        spread += size
        known += figures[child, SHARE]
    for child in range(first, first + n_children):
        nodes[child, SPREAD_START], nodes[child, SPREAD_END] = spread, end
        nodes[child, FREE] = nodes[node, FREE]
        figures[child, SHARE] = figures[child, SHARE] / known if known else 1 / n_children
    for at in range(u(scratch), u(scratch if is_sorted else scratch + end - start)):
        rank = np.int64(ranks[column, rows[at]])
        if rank:
            own = u(first + (rank - 1 if cut < 0 else np.int64(rank > cut)))
            to = u(nodes[own, END])
            nodes[own, END] += 1
        else:
            to = u(spread)
            spread += 1
        rows[to], weights[to] = rows[at], weights[at]


@kernel
def _halve(
    node: int, nodes: Ints, figures: Floats, rows: Ints, weights: Floats, ranks: Ints, scratch: int
) -> bool:
    """Sort and count a cut's entries in one pass. At a missing value, give up and count nothing."""
    column, cut, first = u(nodes[node, COLUMN]), nodes[node, CUT], nodes[node, FIRST_CHILD]
    start, end = u(nodes[node, ALL_START]), u(nodes[node, ALL_END])
    at, left, right, below, above = start, start, u(scratch), 0.0, 0.0
    while at < end and ranks[column, rows[at]]:
        row, weight = rows[at], weights[at]
        side = u(ranks[column, row] > cut)
        rows[left] = rows[right] = row
        weights[left] = weights[right] = weight
        below, above = below + weight * (u(1) - side), above + weight * side
        at, left, right = at + u(1), left + u(1) - side, right + side
    for moved in range(right - u(scratch)):
        rows[left + moved] = rows[u(scratch) + moved]
        weights[left + moved] = weights[u(scratch) + moved]
    if at == end:
        nodes[first, END], nodes[first + 1, END] = left - start, end - left
        figures[first, SHARE] += below
        figures[first + 1, SHARE] += above
    return at == end


@kernel
def _expected_errors(counts: Floats, confidence: float, z: float) -> float:
    """The upper confidence limit on a leaf's errors."""
    weight = right = 0.0
    for count in counts:
        weight, right = weight + count, max(right, count)
    if weight < TOLERANCE:
        return 0.0
    errors = weight - right
    # The normal approximation fails below one error, so it is joined to the exact limit for none.
    at_least_one = max(errors, 1.0)
    if at_least_one + 0.5 >= weight:
        extra = max(weight - at_least_one, 0.0)
    else:
        rate = (at_least_one + 0.5) / weight
        spread = z * math.sqrt((rate - rate * rate + z * z / (4 * weight)) / weight)
        extra = (rate * weight + z * z / 2 + spread * weight) / (1 + z * z / weight) - at_least_one
    if errors < 1:
        with_none = weight * (1 - confidence ** (1 / weight))
        extra = with_none + errors * (extra - with_none)
    return errors + extra
