"""The validation AUC of a subset of the columns."""

from typing import Any

import numpy as np

from pukeko import Flags, Floats, Fold, Table, build, inner_folds
from pukeko.toolkit.logistic import Fit, probabilities_of
from pukeko.toolkit.ranking import auc_of
from pukeko.toolkit.subset_logistic import SubsetLogistic

# More folds are not needed once this many rows are held out.
ENOUGH_HELD_OUT = 5000
# A ranking settles long before the last digits of the coefficients do.
TOLERANCE = 1e-3


class Judge:
    """For any classifier."""

    def __init__(self, base: Any, training: Table, validation: Table) -> None:
        self.base, self.training, self.validation = base, training, validation
        self.y, self.weights = validation.y, validation.weights

    def auc(self, chosen: Flags, like: Flags | None) -> float:
        return auc_of(self._probabilities(chosen, like), self.y, self.weights)

    def _probabilities(self, chosen: Flags, like: Flags | None) -> Floats:
        names = [column.name for column, is_in in zip(self.training.inputs, chosen) if is_in]
        model = build(self.base).learn(self.training.select(names))
        return model.classify(self.validation.select(names)).probabilities


class LogisticJudge(Judge):
    def __init__(self, base: Any, training: Table, validation: Table) -> None:
        super().__init__(base, training, validation)
        self.models = SubsetLogistic(training, TOLERANCE)
        self.held_out = self.models.coded(validation)
        self.fits: dict[bytes, Fit] = {}

    def _probabilities(self, chosen: Flags, like: Flags | None) -> Floats:
        fit = self.models.fit(chosen, None if like is None else (like, self.fits[like.tobytes()]))
        self.fits[chosen.tobytes()] = fit
        chances = np.zeros((len(self.y), len(self.training.classes)))
        design = self.held_out.design_of(chosen)
        chances[:, self.models.classes] = probabilities_of(design, fit.coefficients)
        return chances


def judges_for(base: Any, table: Table, n_folds: int, most_rows: int) -> list[Judge]:
    """One for each inner fold that has two classes on both sides."""
    kind, judges, n_held = LogisticJudge if str(base) == "logistic" else Judge, [], 0
    for fold in reversed(inner_folds(table, n_folds)):
        sides = [_at_most(most_rows, side) for side in _sides(fold, table)]
        if n_held < ENOUGH_HELD_OUT and all(np.ptp(side.y) for side in sides):
            judges.append(kind(base, *sides))
            n_held += len(sides[1])
    return judges


def _sides(fold: Fold, table: Table) -> tuple[Table, Table]:
    return fold.training_rows(table), fold.test_rows(table)


def _at_most(n_rows: int, table: Table) -> Table:
    """A sample that thins only the classes that have many rows, and keeps their weights."""
    if len(table) <= n_rows:
        return table
    sizes = np.bincount(table.y)
    chances = np.minimum(n_rows / np.count_nonzero(sizes) / np.maximum(sizes, 1), 1)[table.y]
    rows = np.flatnonzero(table.rng().random(len(table)) < chances)
    return table.take(rows, (table.weights / chances)[rows])
