from collections.abc import Sequence
from typing import Annotated, Any, ClassVar

import numpy as np

from pukeko import (
    CLASSIFIERS,
    DRAWS_ROWS,
    Bases,
    Floats,
    HeldOut,
    InnerFolds,
    MetaClassifier,
    Param,
    Prediction,
    Table,
    aligned,
    figure,
    held_out,
    parallel_map,
    probability_columns,
    ratio,
    shares,
    with_parameters,
)


@with_parameters
class _Stack(MetaClassifier):
    excused_checks = DRAWS_ROWS

    bases: Bases = ("c45", "naive_bayes", "logistic")  # type: ignore[assignment]
    folds: InnerFolds = 5

    def _held_out(self, table: Table) -> HeldOut:
        held = held_out(self.fresh("bases"), table, self.folds)
        self.members_ = held.models
        return held

    def _probabilities(self, table: Table) -> list[Floats]:
        return parallel_map(lambda member: member.classify(table).probabilities, self.members_)

    def _members_summary(self) -> list[str]:
        numbered = enumerate(self.members_, start=1)
        return [line for n, member in numbered for line in member.summary_as_part(f"Base {n}, ")]


@with_parameters
class Stacking(_Stack):
    """Fit a meta-learner on the probabilities that the bases give rows that they have not seen.

    Wolpert, D. (1992). Stacked generalization. Neural Networks 5, 241-259.
    """

    example: ClassVar = {"folds": 2}

    meta: Annotated[Any, Param("What learns from the probabilities.", roles=CLASSIFIERS)] = (
        "logistic(ridge=0.5)"
    )

    def _fit(self, table: Table) -> None:
        held = self._held_out(table)
        self.meta_ = self.fresh("meta").learn(self._stacked(held.rows, held.probabilities))
        self.correction_ = self.meta_.correction_

    def _stacked(self, table: Table, probabilities: Sequence[Floats]) -> Table:
        return table.with_inputs(
            column
            for number, (member, chances) in enumerate(zip(self.members_, probabilities), start=1)
            for column in probability_columns(member, number, chances)
        )

    def _classify(self, table: Table) -> Prediction:
        return self.meta_.classify(self._stacked(table, self._probabilities(table)))

    def _summary(self) -> list[str]:
        return [*self.meta_.summary_as_part("The meta-learner, ")[1:], *self._members_summary()]


@with_parameters
class StackingC(_Stack):
    """For each class, fit a linear regression on the bases' held-out probabilities of that class.

    Seewald, A. (2002). How to make stacking better and faster while also taking care of an unknown
    weakness. ICML, 554-561.
    """

    example: ClassVar = {"folds": 2}

    def _fit(self, table: Table) -> None:
        held = self._held_out(table)
        rows, roots = held.rows, np.sqrt(held.rows.weights)
        # Shape (classes, 1 + bases).
        self.coefficients_ = np.array(
            [
                np.linalg.lstsq(own * roots[:, None], (rows.y == index) * roots, rcond=1e-9)[0]
                for index, own in enumerate(_with_ones(held.probabilities))
            ]
        )
        if rows.true_shares is not None:
            self.correction_ = ratio(rows.true_shares, shares(rows.class_weights()), 1.0)

    def _scores(self, table: Table) -> Floats:
        sums = np.einsum("crb,cb->rc", _with_ones(self._probabilities(table)), self.coefficients_)
        return shares(np.clip(sums, 1e-12, 1))

    def _summary(self) -> list[str]:
        header = ["Class", "(intercept)", *(f"Base {n + 1}" for n in range(len(self.members_)))]
        rows = [[c, *map(figure, own)] for c, own in zip(self.schema_.classes, self.coefficients_)]
        return [*aligned([header, *rows]), *self._members_summary()]


def _with_ones(probabilities: Sequence[Floats]) -> Floats:
    """Shape (classes, rows, 1 + bases)."""
    return np.array([np.ones_like(probabilities[0]), *probabilities]).T
