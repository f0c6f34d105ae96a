"""The search for arcs between columns. None of it depends on the order of the columns."""

import graphlib
import math
from collections.abc import Sequence

import numpy as np
from scipy.special import gammaln, xlogy

from pukeko import (
    CapabilityError,
    Floats,
    Ints,
    SpecError,
    Table,
    check_cancelled,
    listed,
    parallel_map,
)

# No column's table may have more cells than this.
MOST_CELLS = 1_000_000


class Arcs:
    """What an expert says, as (parent, child) positions."""

    def __init__(
        self, names: list[str], required: set[tuple[int, int]], forbidden: set[tuple[int, int]]
    ) -> None:
        self.names, self.forbidden = names, forbidden
        for arc in required & forbidden:
            raise SpecError(
                f"The arc {listed(names[end] for end in arc)} is required and forbidden."
            )
        self.parents = [sorted(p for p, c in required if c == child) for child in range(len(names))]
        try:
            graphlib.TopologicalSorter(dict(enumerate(self.parents))).prepare()
        except graphlib.CycleError as error:
            cycle = listed(names[column] for column in error.args[1])
            raise SpecError(f"The required arcs go round in a cycle: {cycle}. Drop one.") from None


def joint_states(states: list[Ints], sizes: list[int], columns: Sequence[int], n_rows: int) -> Ints:
    """Number the combinations of some columns' states; -1 where one is missing."""
    joint = np.zeros(n_rows, np.intp)
    for column in columns:
        joint = np.where(
            (joint < 0) | (states[column] < 0), -1, joint * sizes[column] + states[column]
        )
    return joint


class Search:
    def __init__(
        self, states: list[Ints], sizes: list[int], table: Table, smoothing: float
    ) -> None:
        self.states, self.sizes, self.table, self.smoothing = states, sizes, table, smoothing
        self.n_classes = len(table.classes)
        # The most telling column comes first.
        telling = [_information(self.counts(c, [])) for c in range(len(sizes))]
        self.ranking = np.argsort(-np.round(telling, 9), kind="stable").tolist()

    def counts(self, child: int, parents: Sequence[int]) -> Floats:
        """Shape (states of the parents, classes, own states), of the rows that have them all."""
        if not self._fits(child, parents):
            raise CapabilityError(
                f"The required parents give a column a table of more than {MOST_CELLS:,} cells."
            )
        shape = math.prod(self.sizes[p] for p in parents), self.n_classes, self.sizes[child]
        joint, own = (
            joint_states(self.states, self.sizes, parents, len(self.table)),
            self.states[child],
        )
        cells = np.where(
            (joint < 0) | (own < 0), -1, (joint * shape[1] + self.table.y) * shape[2] + own
        )
        return np.bincount(cells + 1, self.table.weights, math.prod(shape) + 1)[1:].reshape(shape)

    def _fits(self, child: int, parents: Sequence[int]) -> bool:
        cells = self.n_classes * math.prod(self.sizes[c] for c in (child, *parents))
        return not parents or cells <= MOST_CELLS

    def _may_join(self, arcs: Arcs, parent: int, child: int, others: Sequence[int]) -> bool:
        varies = min(self.sizes[parent], self.sizes[child]) > 1 and parent not in others
        return (
            varies
            and (parent, child) not in arcs.forbidden
            and self._fits(child, [*others, parent])
        )

    def _evidence(self, counts: Floats) -> float:
        """The logarithm of the Bayesian-Dirichlet score."""
        each, whole = self.smoothing, self.smoothing * counts.shape[-1]
        by_line = gammaln(whole) - gammaln(counts.sum(axis=-1) + whole)
        return float(by_line.sum() + (gammaln(counts + each) - gammaln(each)).sum())

    def k2(self, arcs: Arcs, max_parents: int) -> list[list[int]]:
        order: list[int] = []
        waiting = list(self.ranking)
        while waiting:
            order.append(next(c for c in waiting if set(arcs.parents[c]) <= set(order)))
            waiting.remove(order[-1])

        def parents_of(child: int) -> list[int]:
            parents, earlier = list(arcs.parents[child]), order[: order.index(child)]
            while len(parents) < max_parents:
                gains = {-1: 1e-9}
                for parent in (p for p in earlier if self._may_join(arcs, p, child, parents)):
                    check_cancelled()
                    # Both scores come from one table, so that they are of the same rows.
                    counts = self.counts(child, [parent, *parents])
                    without = counts.reshape(self.sizes[parent], -1, *counts.shape[1:]).sum(axis=0)
                    gains[parent] = round(self._evidence(counts) - self._evidence(without), 6)
                best = max(gains, key=gains.__getitem__)
                if best < 0:
                    break
                parents.append(best)
            return parents

        return parallel_map(parents_of, range(len(order)))

    def tan(self, arcs: Arcs) -> list[list[int]]:
        """Prim's method, on the information that two columns share within a class."""
        parents = [list(required) for required in arcs.parents]
        waiting, offers = list(self.ranking), dict.fromkeys(self.ranking, (-1.0, -1))
        while waiting:
            ready = [c for c in waiting if not set(arcs.parents[c]) & set(waiting)]
            joined = max(ready, key=lambda c: math.inf if parents[c] else offers[c][0])
            waiting.remove(joined)
            if not parents[joined] and offers[joined][1] >= 0:
                parents[joined] = [offers[joined][1]]
            children = [c for c in waiting if self._may_join(arcs, joined, c, [])]
            for child in children:
                check_cancelled()
                shared = _information(self.counts(child, [joined]).swapaxes(0, 1))
                offers[child] = max(offers[child], (round(shared, 9), joined), key=lambda o: o[0])
        return parents


def _information(tables: Floats) -> float:
    """The mutual information of lines and columns, times weight, summed over a stack of tables."""
    sums = tables, tables.sum(axis=(1, 2)), tables.sum(axis=1), tables.sum(axis=2)
    return float(sum(sign * xlogy(part, part).sum() for sign, part in zip((1, 1, -1, -1), sums)))
