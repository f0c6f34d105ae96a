"""The validation AUC of a subset of the columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pukeko import Encoder, Flags, Floats, Table, build, inner_folds, parallel_map
from pukeko.toolkit.design import Terms
from pukeko.toolkit.ranking import auc_of
from pukeko_ga_select import two_classes

DECISIVE_ROWS, MARGIN = 5000, 0.003
# The kernel needs a number for each row and label.
MOST_CELLS = 50_000_000


class Judge:
    """For any classifier."""

    def __init__(self, base: Any, training: Table, validation: Table) -> None:
        self.base, self.training, self.validation = base, training, validation

    def auc(self, chosen: Flags, like: Flags | None) -> float:
        names = [column.name for column, is_in in zip(self.training.inputs, chosen) if is_in]
        model, rows = build(self.base).learn(self.training.select(names)), self.validation
        return auc_of(model.classify(rows.select(names)).probabilities, rows.y, rows.weights)


class LogisticJudge(Judge):
    """For two classes. It codes the rows once, and starts each fit from that of a like subset."""

    def __init__(self, base: Any, training: Table, validation: Table) -> None:
        super().__init__(base, training, validation)
        encoder = Encoder.learn(training, one_hot=False, scale=False)
        filled = [encoder.apply(rows) for rows in (training, validation)]
        self.terms = Terms.learn(filled[0])
        self.fitted_on, self.held_out = (self.terms.design(rows).by_term() for rows in filled)
        self.y, self.held_y = training.y == 1, validation.y == 1
        self.fits: dict[bytes, tuple[Any, Floats]] = {}

    def auc(self, chosen: Flags, like: Flags | None) -> float:
        terms, start = self.terms.of_columns(chosen), np.zeros(len(self.fitted_on))
        if like is not None and like.tobytes() in self.fits:
            known, coefficients = self.fits[like.tobytes()]
            start[known] = coefficients
        found = two_classes.fit(self.fitted_on, terms, self.y, self.training.weights, start[terms])
        self.fits[chosen.tobytes()] = terms, found
        return two_classes.auc(self.held_out, terms, found, self.held_y, self.validation.weights)


class Panel:
    """A judge for each inner fold that has two classes on both sides."""

    def __init__(self, base: Any, table: Table, n_folds: int) -> None:
        cells = len(table) * sum(len(column.labels) or 1 for column in table.inputs)
        is_plain = str(base) == "logistic" and len(table.classes) == 2 and cells <= MOST_CELLS
        folds = reversed(inner_folds(table, n_folds))
        self.judges = [
            (LogisticJudge if is_plain else Judge)(base, *sides)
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
