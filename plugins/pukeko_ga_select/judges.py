"""The validation AUC of a subset of the columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pukeko import Flags, Floats, Table, build, inner_folds, parallel_map
from pukeko.toolkit.logistic import Fit, probabilities_of
from pukeko.toolkit.ranking import auc_of
from pukeko.toolkit.subsets import SubsetLogistic
from pukeko_ga_select import two_classes

DECISIVE_ROWS, MARGIN = 5000, 0.003
# The kernel needs a number for each row and label.
MOST_CELLS, MOST_LABELS = 50_000_000, 200
# A ranking settles long before the last digits of the coefficients do.
TOLERANCE = 1e-3


class Judge:
    """For any classifier."""

    def __init__(self, base: Any, training: Table, validation: Table) -> None:
        self.base, self.training, self.validation = base, training, validation

    def auc(self, chosen: Flags, like: Flags | None) -> float:
        names = [column.name for column, is_in in zip(self.training.inputs, chosen) if is_in]
        model, rows = build(self.base).learn(self.training.select(names)), self.validation
        return auc_of(model.classify(rows.select(names)).probabilities, rows.y, rows.weights)


class LogisticJudge(Judge):
    """It codes the rows once, and starts each fit from that of a like subset."""

    def __init__(self, base: Any, training: Table, validation: Table) -> None:
        super().__init__(base, training, validation)
        self.subsets = SubsetLogistic(training, TOLERANCE)
        self.held_out = self.subsets.coded(validation)
        self.fits: dict[bytes, Fit] = {}

    def auc(self, chosen: Flags, like: Flags | None) -> float:
        start = None
        if like is not None and like.tobytes() in self.fits:
            start = like, self.fits[like.tobytes()]
        self.fits[chosen.tobytes()], auc = self._fitted(chosen, start)
        return auc

    def _fitted(self, chosen: Flags, like: tuple[Flags, Fit] | None) -> tuple[Fit, float]:
        fit, rows = self.subsets.fit(chosen, like), self.validation
        design = self.subsets.design_of(chosen, self.held_out)
        chances = np.zeros((len(rows), len(rows.classes)))
        chances[:, self.subsets.classes] = probabilities_of(design, fit.coefficients)
        return fit, auc_of(chances, rows.y, rows.weights)


class KernelJudge(LogisticJudge):
    """For two classes and few labels."""

    def __init__(self, base: Any, training: Table, validation: Table) -> None:
        super().__init__(base, training, validation)
        self.lines, self.held_lines = self.subsets.design.by_term(), self.held_out.by_term()
        self.y, self.held_y = training.y == 1, validation.y == 1

    def _fitted(self, chosen: Flags, like: tuple[Flags, Fit] | None) -> tuple[Fit, float]:
        terms = self.subsets.terms.of_columns(chosen)
        start = self.subsets.widened(*like)[terms, 0] if like else np.zeros(len(terms))
        found = two_classes.fit(self.lines, terms, self.y, self.training.weights, start)
        auc = two_classes.auc(self.held_lines, terms, found, self.held_y, self.validation.weights)
        return Fit(found[:, None], np.nan), auc


class Panel:
    """A judge for each inner fold that has two classes on both sides."""

    def __init__(self, base: Any, table: Table, n_folds: int) -> None:
        n_labels = sum(len(column.labels) for column in table.inputs)
        is_narrow = n_labels <= MOST_LABELS and len(table) * n_labels <= MOST_CELLS
        kind = KernelJudge if is_narrow and len(table.classes) == 2 else LogisticJudge
        folds = reversed(inner_folds(table, n_folds))
        self.judges = [
            (kind if str(base) == "logistic" else Judge)(base, *sides)
            for sides in ((fold.training_rows(table), fold.test_rows(table)) for fold in folds)
            if all(len(side) and np.ptp(side.y) for side in sides)
        ]
        self.n_held_out = sum(len(judge.validation) for judge in self.judges)
        # The best mean so far, and what the first judge gave that subset.
        self._leader = 0.0, 0.0

    def aucs(self, subsets: Sequence[tuple[Flags, Flags | None]], *, hasty: bool) -> Floats:
        """The mean over folds. With `hasty`, one large fold may settle that a subset is behind."""
        first, *others = self.judges
        opening = np.array(parallel_map(lambda subset: first.auc(*subset), subsets))
        mean, own = self._leader
        aucs = opening + mean - own
        is_decisive = hasty and len(first.validation) >= DECISIVE_ROWS
        close = np.flatnonzero(opening >= (own - MARGIN if is_decisive else -np.inf))
        rest = parallel_map(
            lambda subset: sum(judge.auc(*subset) for judge in others),
            [subsets[at] for at in close.tolist()],
        )
        aucs[close] = (opening[close] + rest) / len(self.judges)
        self._leader = max([self._leader, *zip(aucs[close], opening[close])])
        return aucs
