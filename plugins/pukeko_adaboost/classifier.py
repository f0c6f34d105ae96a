import math
from collections.abc import Sequence

import numpy as np

from pukeko import (
    Base,
    Ensemble,
    Floats,
    Members,
    Table,
    aligned,
    figure,
    first_largest,
    percent,
    progress,
    softmax,
    with_parameters,
)


@with_parameters
class AdaBoost(Ensemble):
    """Fit members in turn, each with more weight on the rows that the last got wrong.

    For two classes this is AdaBoost.M1. For more it is SAMME, which asks a member only to beat
    chance. It stops at a member that is perfect, or no better than chance.

    Freund, Y. and Schapire, R. (1996). Experiments with a new boosting algorithm. ICML, 148-156.
    """

    base: Base = "c45"
    n: Members = 10

    def _fit(self, table: Table) -> None:
        self.rivals_ = max(int(np.count_nonzero(table.class_weights())) - 1, 1)
        self.members_, self.errors_, weights = [], [], table.weights
        with progress("Boosting", self.n) as advance:
            for number in range(self.n):
                member = self.fresh("base").learn(table.changed(weights=weights).reseeded(number))
                is_wrong = member.classify(table).decisions != table.y
                error = float(weights[is_wrong].sum() / weights.sum())
                is_useful = 0 < error < self.rivals_ / (self.rivals_ + 1) - 1e-9
                if is_useful or not self.members_:
                    self.members_.append(member)
                    self.errors_.append(error)
                if not is_useful:
                    break
                weights = weights * np.exp(self._say(error) * is_wrong)
                weights *= table.weights.sum() / weights.sum()
                advance(1)
        # Later members' rows are reweighted, so only the first knows the true shares' correction.
        self.correction_ = self.members_[0].correction_

    def _say(self, error: float) -> float:
        return math.log((1 - error) / error * self.rivals_) if 0 < error < 1 else math.inf

    def _combined(self, by_member: Sequence[Floats]) -> Floats:
        if len(by_member) == 1:
            return by_member[0]
        votes, rows = np.zeros(by_member[0].shape, order="F"), np.arange(len(by_member[0]))
        for answer, error in zip(by_member, self.errors_):
            votes[rows, first_largest(answer)] += self._say(error)
        return softmax(votes)

    def _summary(self) -> list[str]:
        rows = [[str(n), percent(e), figure(self._say(e))] for n, e in enumerate(self.errors_, 1)]
        return [
            *aligned([["Member", "Weighted error", "Say"], *rows], ">"),
            *self.members_[0].summary_as_part("The first, "),
        ]
