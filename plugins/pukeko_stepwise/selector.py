import math
from collections.abc import Collection
from typing import Annotated, ClassVar, Literal

import numpy as np
from scipy.stats import chi2

from pukeko import (
    CapabilityError,
    Flags,
    Floats,
    Ints,
    Param,
    Selector,
    Table,
    library_threads,
    progress,
    with_parameters,
)
from pukeko.toolkit.logistic import MOST_COEFFICIENTS, Fit, derivatives_of, solved
from pukeko.toolkit.subsets import RIDGE, SubsetLogistic


@with_parameters
class Stepwise(Selector):
    """Add or drop one column at a time in a logistic regression, by significance.

    Forward goes by the score test. Backward tries columns in the order of Wald's test, and drops
    by the likelihood ratio. Only original rows count, since copies are no evidence.
    """

    score_title: ClassVar[str] = "Likelihood ratio"

    direction: Annotated[Literal["forward", "backward"], Param("From none, or from all.")] = (
        "forward"
    )
    alpha: Annotated[float, Param("The p-value that a column must be below.", above=0, below=1)] = (
        0.05
    )

    def _choose(self, table: Table) -> Collection[str]:
        table = table.take(table.origins.first_copies())
        names = np.array([column.name for column in table.inputs], object)
        if not np.ptp(table.y):
            return []
        search = _Search(table, math.log(self.alpha))
        with library_threads(1), progress("Stepping") as advance:
            chosen = np.isin(np.arange(len(names)), search.owners) & (self.direction == "backward")
            state = chosen, search.fit(chosen)
            step = search.added if self.direction == "forward" else search.dropped
            while following := step(*state):
                state = following
                advance(1)
            kept = np.flatnonzero(state[0])
            self.scores_ = {names[at]: search.without(at, *state)[0] for at in kept}
        return names[kept]


class _Search(SubsetLogistic):
    def __init__(self, table: Table, log_alpha: float) -> None:
        super().__init__(table)
        self.log_alpha = log_alpha
        # The column of each coefficient, class by class.
        self.holders = np.tile(self.owners, len(self.classes) - 1)
        if len(self.holders) > MOST_COEFFICIENTS:
            raise CapabilityError(
                f"stepwise takes up to {MOST_COEFFICIENTS:,} coefficients, not "
                f"{len(self.holders):,}. Put rank_select or merge_rare before it."
            )

    def _log_p(self, statistics: Floats, columns: Ints) -> Floats:
        freedom = np.bincount(self.holders + 1)[columns + 1]
        # Far out, the logarithm underflows; there the statistic alone ranks well enough.
        return np.where(statistics < 1000, chi2.logsf(statistics, freedom), -statistics)

    def added(self, chosen: Flags, fit: Fit) -> tuple[Flags, Fit] | None:
        candidates = np.setdiff1d(self.owners[1:], np.flatnonzero(chosen))
        if not len(candidates):
            return None
        coefficients = self.widened(chosen, fit)
        gradient, hessian = derivatives_of(
            self.design, self.targets, self.weights, RIDGE, coefficients
        )
        inside = np.flatnonzero(np.append(chosen, True)[self.holders])
        explained = solved(hessian[np.ix_(inside, inside)], hessian[inside])
        statistics = np.empty(len(candidates))
        for at, column in enumerate(candidates):
            own = np.flatnonzero(self.holders == column)
            variance = hessian[np.ix_(own, own)] - hessian[np.ix_(own, inside)] @ explained[:, own]
            statistics[at] = gradient[own] @ np.linalg.solve(variance, gradient[own])
        log_p = self._log_p(statistics, candidates).round(9)
        if log_p.min() >= self.log_alpha:
            return None
        wider = chosen | (np.arange(len(chosen)) == candidates[log_p.argmin()])
        return wider, self.fit(wider, (chosen, fit))

    def dropped(self, chosen: Flags, fit: Fit) -> tuple[Flags, Fit] | None:
        design, candidates = self.design_of(chosen), np.flatnonzero(chosen)
        _, hessian = derivatives_of(design, self.targets, self.weights, RIDGE, fit.coefficients)
        covariance, flat = solved(hessian, np.eye(len(hessian))), fit.coefficients.T.ravel()
        holders = self.holders[np.append(chosen, True)[self.holders]]
        places = [np.flatnonzero(holders == column) for column in candidates]
        walds = [flat[at] @ np.linalg.solve(covariance[np.ix_(at, at)], flat[at]) for at in places]
        log_p = self._log_p(np.array(walds), candidates).round(9)
        for at in np.argsort(-log_p, kind="stable"):
            # Wald's test fails on a column that parts the classes, so it has no last word.
            ratio, narrower, refit = self.without(candidates[at], chosen, fit)
            if self._log_p(np.array(ratio), candidates[at]) >= self.log_alpha:
                return narrower, refit
        return None

    def without(self, column: int, chosen: Flags, fit: Fit) -> tuple[float, Flags, Fit]:
        """The likelihood ratio statistic of a column, and the subset and fit that lack it."""
        narrower = chosen & (np.arange(len(chosen)) != column)
        refit = self.fit(narrower, (chosen, fit))
        return max(2 * (refit.loss - fit.loss), 0.0), narrower, refit
