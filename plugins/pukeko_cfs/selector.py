import heapq
from collections.abc import Collection
from typing import Annotated, Any, ClassVar, Literal

import numpy as np

from pukeko import (
    Floats,
    Ints,
    Param,
    Selector,
    Table,
    check_cancelled,
    figure,
    map_columns,
    with_parameters,
)
from pukeko.toolkit.association import joint_counts, states_of, symmetric_uncertainty
from pukeko.toolkit.genetic import GeneticSearch

# Best-first search gives up after so many steps without a gain of this much.
STALE_STEPS, LEAST_GAIN = 5, 1e-5


@with_parameters
class CFS(GeneticSearch, Selector):
    """Keep columns that each go with the class, and not with each other.

    Association is symmetric uncertainty, on MDL bins, and it is a column's score. `population`,
    `patience` and `epochs` are for the genetic search.

    Hall, M. (1999). Correlation-based feature selection for machine learning. University of
    Waikato.
    """

    score_title: ClassVar[str] = "Symmetric uncertainty"

    search: Annotated[Literal["best_first", "genetic"], Param("How subsets are found.")] = (
        "best_first"
    )
    locally_predictive: Annotated[
        bool, Param("Then add each column that goes with the class more than with any kept one.")
    ] = False

    def _choose(self, table: Table) -> Collection[str]:
        merits, self.history_ = _Merits(table), []
        if self.search == "genetic":
            found = self._evolve(
                len(merits.relevance),
                lambda subsets: [merits.of(np.flatnonzero(genes)) for genes, _ in subsets],
                lambda own, _: own,
                table.rng(),
            )
            chosen, self.history_ = np.flatnonzero(found.best).tolist(), found.history
        else:
            chosen = merits.best_first()
        self.merit_ = merits.of(np.array(chosen, np.intp))
        for column in (
            np.argsort(-merits.relevance, kind="stable") if self.locally_predictive else ()
        ):
            closest = merits.between(np.array(chosen, np.intp), column[None]).max(initial=0)
            if column not in chosen and merits.relevance[column] > closest:
                chosen.append(column)
        self.scores_ = merits.scores
        return [merits.names[column] for column in chosen]

    def details(self) -> dict[str, Any]:
        return super().details() | {"merit": self.merit_, "history": self.history_}

    def findings(self) -> list[str]:
        return [f"The subset's merit is {figure(self.merit_)}."]


class _Merits:
    """Of the columns that tell anything of the class, since no other can raise a merit."""

    def __init__(self, table: Table) -> None:
        states = map_columns(lambda column: states_of(column, table), table.inputs, len(table))
        self.weights = table.weights
        own = [symmetric_uncertainty(joint_counts(s, table.y + 1, self.weights)) for s in states]
        self.scores = dict(zip((column.name for column in table.inputs), own))
        useful = sorted(np.flatnonzero(own), key=lambda at: table.inputs[at].name)
        self.names = [table.inputs[at].name for at in useful]
        self.states, self.relevance = [states[at] for at in useful], np.array(own)[useful]
        # Filled as they are needed.
        self._pairs = np.where(np.eye(len(useful)), 1, np.nan)

    def between(self, some: Ints, others: Ints) -> Floats:
        for line, place in np.argwhere(np.isnan(self._pairs[np.ix_(some, others)])):
            one, other = some[line], others[place]
            if np.isnan(self._pairs[one, other]):
                check_cancelled()
                counts = joint_counts(self.states[one], self.states[other], self.weights)
                self._pairs[one, other] = self._pairs[other, one] = symmetric_uncertainty(counts)
        return self._pairs[np.ix_(some, others)]

    def of(self, subset: Ints) -> float:
        overlap = self.between(subset, subset).sum()
        return float(self.relevance[subset].sum() / np.sqrt(overlap)) if len(subset) else 0.0

    def best_first(self) -> list[int]:
        best: tuple[int, ...] = ()
        waiting, seen, record, stale = [(0.0, best)], {best}, 0.0, 0
        while waiting and stale < STALE_STEPS:
            _, subset = heapq.heappop(waiting)
            stale, inside = stale + 1, np.array(subset, np.intp)
            outside = np.setdiff1d(np.arange(len(self.names)), inside)
            overlaps = self.between(inside, inside).sum() + 1
            overlaps += 2 * self.between(inside, outside).sum(axis=0)
            merits = (self.relevance[inside].sum() + self.relevance[outside]) / np.sqrt(overlaps)
            for column, merit in zip(outside.tolist(), merits.tolist()):
                if (wider := tuple(sorted((*subset, column)))) not in seen:
                    seen.add(wider)
                    heapq.heappush(waiting, (-merit, wider))
                    if merit > record + LEAST_GAIN:
                        best, record, stale = wider, merit, 0
        return list(best)
