from typing import Annotated, Any, ClassVar

import numpy as np

from pukeko import (
    DRAWS_ROWS,
    Base,
    Ensemble,
    Flags,
    Floats,
    Members,
    Param,
    Table,
    kin_of,
    parallel_map,
    rarest,
    ratio,
    totals,
    unseen_rows,
    with_parameters,
)
from pukeko.toolkit.ranking import held_out_figures, held_out_text


@with_parameters
class BalancedSubsets(Ensemble):
    """Average members that each see most of the rarest class, and about as much of each other.

    The CV passport, `passport_`, scores each training row by the members that did not see it.
    """

    example: ClassVar = {"n": 3, "base": "naive_bayes"}

    excused_checks = DRAWS_ROWS

    base: Base = "mlp"
    n: Members = 20
    alpha: Annotated[
        float, Param("The chance of taking a row of the rarest class.", above=0, max=1)
    ] = 0.85
    beta: Annotated[
        float | None, Param("The chance of taking any other row. None balances.", above=0, max=1)
    ] = None

    def _fit(self, table: Table) -> None:
        sizes, kin = table.class_weights(), kin_of(table)
        least = rarest(sizes)
        self.chances_ = (
            self.alpha * ratio(sizes[least], sizes)
            if self.beta is None
            else np.full(len(sizes), self.beta)
        )
        self.chances_[least] = self.alpha

        def subset(member: int) -> Flags:
            draws = (
                table.reseeded(member, 0).rng().random(kin.max() + 1)[kin] / self.chances_[table.y]
            )
            lowest = np.full(len(sizes), np.inf)
            np.minimum.at(lowest, table.y, draws)
            # No class is left out altogether.
            return (draws < 1) | (draws == lowest[table.y])

        def unseen_scores(member: int) -> tuple[Any, Floats]:
            rows = unseen_rows(table, kin, subset(member))
            scores = self.members_[member].classify(table.take(rows)).scores if len(rows) else 0
            return rows, scores  # type: ignore[return-value]

        whole = table.remembering_shares()
        self._fit_members(self._copies(self.n), lambda member: whole.take(subset(member)))
        sums = np.zeros((len(table), len(sizes)))
        for rows, scores in parallel_map(unseen_scores, range(self.n)):
            sums[rows] += scores
        self.passport_figures_ = held_out_figures(sums, table)
        is_scored = totals(sums)[:, None] > 0
        chances = self._decided(ratio(sums, totals(sums)[:, None])).probabilities
        # Shape (training rows, classes); NaN where all members saw a row.
        self.held_out_ = np.where(is_scored, chances, np.nan)

    @property
    def passport_(self) -> Floats:
        """Probabilities for the training rows, with a column for each of `classes_`."""
        return self._in_sorted_order(self.held_out_)

    def details(self) -> dict[str, Any]:
        return {"passport": self.passport_figures_}

    def _summary(self) -> list[str]:
        chances = ", ".join(f"{p:.1%} of {c}" for c, p in zip(self.schema_.classes, self.chances_))
        passport = f"CV passport: {held_out_text(self.passport_figures_)}."
        return [passport, *self._summary_of_copies(f"each on about {chances}")]
