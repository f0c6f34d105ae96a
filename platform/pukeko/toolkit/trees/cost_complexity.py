"""Cost-complexity pruning, with the standard-error rule (Breiman and others, chapter 3)."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pukeko.data.arrays import Floats, Ints
from pukeko.data.table import Table
from pukeko.toolkit.trees.splits import Stop
from pukeko.toolkit.trees.tree import Tree


@dataclass(frozen=True)
class Trial:
    """A tree with the risk of each node as a leaf, and rows to test its subtrees on."""

    tree: Tree
    risks: Floats
    rows: Table
    # The loss of each of some rows, by number, if the node beside it were to decide.
    losses: Callable[[Ints, Ints], Floats]


def complexities(tree: Tree, risks: Floats) -> Floats:
    """The price of a leaf at and above which each node's branch is not worth keeping."""
    prices, risk = np.zeros(len(tree)), risks.tolist()
    # For each branch, its parts as (-price, risk saved, leaves added), dearest first.
    parts: dict[int, list[tuple[float, float, int]]] = {}
    for node in np.flatnonzero(~tree.is_leaf)[::-1].tolist():
        children = tree.children(node)
        *smaller, heap = sorted((parts.pop(child, []) for child in children), key=len)
        for part in (part for other in smaller for part in other):
            heapq.heappush(heap, part)
        saved, added = risk[node] - sum(risk[child] for child in children), len(children) - 1
        # A part that is worth more than the split above it can go only with that split.
        while heap and -heap[0][0] > saved / added:
            _, more_saved, more_added = heapq.heappop(heap)
            saved, added = saved + more_saved, added + more_added
        prices[node] = saved / added if saved > 1e-12 * risk[0] else 0.0
        heapq.heappush(heap, (-prices[node], saved, added))
        parts[node] = heap
    for level in tree.levels[1:]:
        prices[level] = np.minimum(prices[level], prices[tree.parents[level]])
    return prices


def pruned(tree: Tree, risks: Floats, trials: Sequence[Trial], standard_errors: float) -> Tree:
    """Take the smallest subtree whose risk in the trials is close enough to the least."""
    # Rounding must not part nodes that fall at the same price.
    prices = np.array([float(f"{price:.10g}") for price in complexities(tree, risks)])
    steps = np.unique(prices)
    typical = np.append(np.sqrt(steps[:-1] * steps[1:]), np.inf)
    weight = sum(trial.rows.weights.sum() for trial in trials)
    risk, mean_square = sum(_losses_by_price(trial, typical) for trial in trials) / weight
    best = risk.argmin()
    error = np.sqrt(max(mean_square[best] - risk[best] ** 2, 0) / weight)
    chosen = np.flatnonzero(risk <= risk[best] * (1 + 1e-9) + standard_errors * error + 1e-15)[-1]
    return tree.cut(prices <= steps[chosen], Stop.PRUNED)


def _losses_by_price(trial: Trial, prices: Floats) -> Floats:
    """Shape (2, prices): the summed loss, and squared loss, of the subtree at each price."""
    tree, sums = trial.tree, np.zeros((2, len(trial.tree)))
    nodes = tree.resting_nodes(np.ascontiguousarray(trial.rows.matrix().T)).astype(np.intp)
    rows: Ints = np.arange(len(nodes))
    while len(rows):
        losses = trial.losses(rows, nodes)
        for power, total in enumerate(sums, start=1):
            total += np.bincount(nodes, trial.rows.weights[rows] * losses**power, len(tree))
        rows, nodes = rows[nodes > 0], tree.parents[nodes[nodes > 0]]
    # A node is a leaf from its own price up to its parent's.
    first = np.searchsorted(prices, complexities(tree, trial.risks))
    end = np.append(len(prices), first[tree.parents[1:]])
    size = len(prices) + 1
    changes = [np.bincount(first, total, size) - np.bincount(end, total, size) for total in sums]
    return np.cumsum(changes, axis=1)[:, :-1]
