"""The search for arcs between columns. None of it depends on the order of the columns."""

import graphlib
import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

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
from pukeko_bayes_net.evidence import gains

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


def joint_states(states: Any, sizes: Any, columns: Sequence[int], n_rows: int) -> Ints:
    """Number the combinations of some columns' states; -1 where one is missing."""
    joint: Ints = np.zeros(n_rows, np.intp)
    for column in columns:
        joint = np.where(
            (joint < 0) | (states[column] < 0), -1, joint * sizes[column] + states[column]
        )
    return joint


class Search:
    def __init__(
        self, states: list[Ints], sizes: list[int], table: Table, smoothing: float
    ) -> None:
        self.table, self.smoothing = table, float(smoothing)
        # The class is the last column here.
        self.states = np.array([*states, table.y], np.int32)
        self.sizes, self.target = np.array([*sizes, len(table.classes)]), len(sizes)
        telling = self._gains([self.target], list(range(len(sizes))), 0.0)
        self.ranking = np.argsort(-telling, kind="stable").tolist()

    def counts(self, child: int, parents: Sequence[int]) -> Floats:
        """Shape (states of the parents, classes, own states), of the rows that have them all."""
        columns = [*parents, self.target, child]
        if parents and self._n_cells(columns) > MOST_CELLS:
            raise CapabilityError(
                f"The required parents give a column a table of more than {MOST_CELLS:,} cells."
            )
        counts = np.bincount(
            self._cells(columns) + 1, self.table.weights, self._n_cells(columns) + 1
        )
        return counts[1:].reshape(-1, *self.sizes[columns[-2:]])

    def _cells(self, columns: Sequence[int]) -> Ints:
        return joint_states(self.states, self.sizes, columns, len(self.table))

    def _n_cells(self, columns: Sequence[int]) -> int:
        return math.prod(self.sizes[list(columns)].tolist())

    def _gains(self, columns: Sequence[int], candidates: list[int], smoothing: float) -> Floats:
        """What each candidate tells of the last of some columns, beyond what the others do."""
        check_cancelled()
        shape = self._n_cells(columns[:-1]), self._n_cells(columns[-1:])
        tried = np.array(candidates, np.int64), self._cells(columns), shape
        return gains(self.states, self.sizes, *tried, self.table.weights, smoothing).round(6)

    def _joinable(self, columns: Sequence[int], others: Sequence[int]) -> list[int]:
        """Those that vary, and that a table of these columns has room for."""
        room = MOST_CELLS // self._n_cells(columns) if self.sizes[columns[-1]] > 1 else 0
        fits = (self.sizes > 1) & (self.sizes <= room)
        fits[list(columns)] = False
        return list(itertools.compress(others, fits.take(others).tolist())) if others else []

    def k2(self, arcs: Arcs, max_parents: int) -> list[list[int]]:
        places, waiting = dict[int, int](), list(self.ranking)
        while waiting:
            ready = next(c for c in waiting if all(p in places for p in arcs.parents[c]))
            places[ready] = len(places)
            waiting.remove(ready)
        order = list(places)

        def parents_of(child: int) -> list[int]:
            parents = list(arcs.parents[child])
            earlier = [p for p in order[: places[child]] if (p, child) not in arcs.forbidden]
            while len(parents) < max_parents:
                columns = [*parents, self.target, child]
                candidates = self._joinable(columns, earlier)
                found = self._gains(columns, candidates, self.smoothing)
                if not (found > 0).any():
                    break
                parents.append(candidates[found.argmax()])
            return parents

        return parallel_map(parents_of, range(len(order)))

    def tan(self, arcs: Arcs) -> list[list[int]]:
        """Prim's method, on the information that two columns share within a class."""
        parents = [list(required) for required in arcs.parents]
        waiting, offers = list(self.ranking), dict.fromkeys(self.ranking, (-1.0, -1))
        while waiting:
            left = set(waiting)
            ready = [c for c in waiting if left.isdisjoint(arcs.parents[c])]
            joined = max(ready, key=lambda c: math.inf if parents[c] else offers[c][0])
            waiting.remove(joined)
            if not parents[joined] and offers[joined][1] >= 0:
                parents[joined] = [offers[joined][1]]
            allowed = [c for c in waiting if (joined, c) not in arcs.forbidden]
            children = self._joinable([self.target, joined], allowed)
            for child, shared in zip(children, self._gains([self.target, joined], children, 0.0)):
                if shared > offers[child][0]:
                    offers[child] = shared, joined
        return parents
