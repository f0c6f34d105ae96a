"""Maps from a score to the chance that a row is of one class."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from pukeko.core.storable import storable
from pukeko.data.arrays import Flags, Floats, shares
from pukeko.data.table import Table
from pukeko.toolkit.design import Design
from pukeko.toolkit.formulas.terms import Value, expit_of, interpolated
from pukeko.toolkit.logistic import fit_logistic


@storable("sigmoid")
@dataclass(frozen=True)
class Sigmoid:
    intercept: float
    slope: float

    @classmethod
    def learn(cls, scores: Floats, is_member: Flags, weights: Floats) -> "Sigmoid":
        """Platt's method, whose softened targets keep separable scores from giving 0 or 1."""
        members, others = weights[is_member].sum(), weights[~is_member].sum()
        targets = np.where(is_member, (members + 1) / (members + 2), 1 / (others + 2))
        both = np.column_stack([1 - targets, targets])
        return cls(
            *fit_logistic(Design.of(scores), both, weights, 1e-8).coefficients[:, 0].tolist()
        )

    def __call__(self, scores: Floats) -> Floats:
        return expit(self.intercept + self.slope * scores)

    def formula(self, score: Value) -> Value:
        return expit_of(self.intercept + self.slope * score)


@storable("isotonic")
@dataclass(frozen=True)
class Isotonic:
    scores: Floats
    chances: Floats

    @classmethod
    def learn(cls, scores: Floats, is_member: Flags, weights: Floats) -> "Isotonic":
        from sklearn.isotonic import IsotonicRegression

        fitted = IsotonicRegression().fit(scores, is_member.astype(np.float64), weights)
        return cls(fitted.X_thresholds_, fitted.y_thresholds_)

    def __call__(self, scores: Floats) -> Floats:
        return np.interp(scores, self.scores, self.chances)

    def formula(self, score: Value) -> Value:
        return interpolated(score, self.scores, self.chances)


type Curve = Sigmoid | Isotonic


def curves_for(kind: type[Curve], scores: Floats, rows: Table) -> list[Curve]:
    """A curve for each class against the rest, from (rows, classes) scores; of two, the second."""
    wanted = [1] if scores.shape[1] == 2 else range(scores.shape[1])
    return [kind.learn(scores[:, index], rows.y == index, rows.weights) for index in wanted]


def calibrated(curves: list[Curve], scores: Floats) -> Floats:
    if scores.shape[1] == 2:
        chances = curves[0](scores[:, 1])
        return np.column_stack([1 - chances, chances])
    return shares(np.column_stack([curve(own) for curve, own in zip(curves, scores.T)]) + 1e-300)
