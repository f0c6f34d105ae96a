"""How well scores rank one class above the rest."""

from dataclasses import dataclass

import numpy as np

from pukeko.core.display import figure, percent
from pukeko.core.errors import counted
from pukeko.data.arrays import Flags, Floats, Ints, first_largest, shares, totals
from pukeko.data.table import Table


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


def auc_of(scores: Floats, y: Ints, weights: Floats) -> float:
    """Of (rows, classes) scores: the mean over classes against the rest, by their sizes."""
    sizes = np.bincount(y, weights)
    if len(present := np.flatnonzero(sizes)) < 2:
        return np.nan
    ranked = present[1:] if scores.shape[1] == 2 else present
    aucs = [Ranking.of(scores[:, index], y == index, weights).auc() for index in ranked]
    return float(sizes[ranked] @ aucs / sizes[ranked].sum())


def held_out_figures(votes: Floats, table: Table) -> dict[str, float]:
    """Judge (rows, classes) votes by members that did not see a row. Some rows may have none."""
    is_scored = totals(votes) > 0
    figures = {"rows": int(is_scored.sum()), "accuracy": np.nan, "auc": np.nan}
    if is_scored.any():
        scores, y, weights = shares(votes[is_scored]), table.y[is_scored], table.weights[is_scored]
        figures["accuracy"] = float(np.average(first_largest(scores) == y, weights=weights))
        figures["auc"] = auc_of(scores, y, weights)
    return figures


def held_out_text(figures: dict[str, float]) -> str:
    rows = counted(figures["rows"], "row")
    return f"accuracy {percent(figures['accuracy'])} and AUC {figure(figures['auc'])}, on {rows}"
