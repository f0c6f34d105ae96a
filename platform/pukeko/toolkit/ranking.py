"""How well scores rank one class above the rest."""

from dataclasses import dataclass

import numpy as np

from pukeko.data.arrays import Flags, Floats


@dataclass(frozen=True)
class Ranking:
    """The weight of positives and negatives at or above each distinct score, highest first."""

    cutoffs: Floats
    positives: Floats
    negatives: Floats

    @classmethod
    def of(cls, scores: Floats, is_positive: Flags, weights: Floats) -> "Ranking":
        order = np.argsort(-scores)
        scores, is_positive, weights = scores[order], is_positive[order], weights[order]
        last_of_ties = np.append(scores[1:] != scores[:-1], True)
        return cls(
            scores[last_of_ties],
            np.cumsum(weights * is_positive)[last_of_ties],
            np.cumsum(weights * ~is_positive)[last_of_ties],
        )

    @property
    def has_both(self) -> bool:
        return bool(self.positives[-1] and self.negatives[-1])

    def roc(self) -> tuple[Floats, Floats]:
        """False and true positive rates, from (0, 0) to (1, 1)."""
        negatives, positives = np.append(0, self.negatives), np.append(0, self.positives)
        return negatives / negatives[-1], positives / positives[-1]

    def auc(self) -> float:
        false_rate, true_rate = self.roc()
        return float(np.trapezoid(true_rate, false_rate))

    def ks(self) -> float:
        false_rate, true_rate = self.roc()
        return float(np.abs(true_rate - false_rate).max())

    def average_precision(self) -> float:
        precision = self.positives / (self.positives + self.negatives)
        return float(precision @ np.diff(self.positives, prepend=0) / self.positives[-1])
