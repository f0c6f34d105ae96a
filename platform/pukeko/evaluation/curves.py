"""How one class's probabilities do at every cut-off. Each curve is an (x, y) pair of arrays."""

import functools
from dataclasses import dataclass

import numpy as np

from pukeko.data.arrays import Floats, rarest, ratio
from pukeko.evaluation.outcome import Outcome
from pukeko.toolkit.binning import quantile_ends
from pukeko.toolkit.ranking import Ranking

MOST_POINTS, CALIBRATION_BINS = 400, 10

type Curve = tuple[Floats, Floats]


def class_of_interest(outcome: Outcome) -> int:
    """The positive class, or else the rarest that was tested."""
    if outcome.positive is not None:
        return outcome.positive
    return rarest(outcome.class_weights)


@dataclass(frozen=True)
class Curves:
    outcome: Outcome
    of_class: int

    @functools.cached_property
    def ranking(self) -> Ranking:
        return self.outcome.ranking(self.of_class)

    @property
    def flagged(self) -> Floats:
        return self.ranking.positives + self.ranking.negatives

    @property
    def base_rate(self) -> float:
        return float(self.ranking.positives[-1] / self.flagged[-1])

    def roc(self) -> Curve:
        return _thinned(*self.ranking.roc())

    def precision_recall(self) -> Curve:
        found = self.ranking.positives
        return _thinned(found / found[-1], found / self.flagged)

    def lift(self) -> Curve:
        share = self.flagged / self.flagged[-1]
        # The very first rows give only noise.
        shown = share >= 0.01
        return _thinned(
            share[shown], (self.ranking.positives / self.flagged / self.base_rate)[shown]
        )

    def calibration(self) -> Curve:
        """The mean probability and the observed rate, in bins of equal size."""
        weights = np.diff(self.flagged, prepend=0)
        ends = quantile_ends(weights, CALIBRATION_BINS)
        running = self.flagged, np.cumsum(weights * self.ranking.cutoffs), self.ranking.positives
        sizes, expected, observed = (np.diff(own[ends], prepend=0)[::-1] for own in running)
        return expected / sizes, observed / sizes

    def confusion_at(self, cutoffs: Floats) -> Floats:
        """Shape (actual, flagged, cut-offs): other classes first, and not flagged first."""
        steps = np.searchsorted(-self.ranking.cutoffs, -np.asarray(cutoffs), "right")
        sides = self.ranking.negatives, self.ranking.positives
        return np.array([[own[-1] - (hit := np.append(0, own)[steps]), hit] for own in sides])

    def costs(self) -> Floats:
        """As a 2 x 2 matrix of this class against the others, weighted by their sizes."""
        others = self.outcome.class_weights * (
            np.arange(len(self.outcome.classes)) != self.of_class
        )
        parts, matrix, own = ratio(others, others.sum()), self.outcome.costs, self.of_class
        return np.array(
            [
                [parts @ matrix.diagonal(), parts @ matrix[:, own]],
                [matrix[own] @ parts, matrix[own, own]],
            ]
        )

    def cost_at(self, cutoffs: Floats) -> Floats:
        return np.einsum("apc,ap->c", self.confusion_at(cutoffs), self.costs())

    def cost(self) -> Curve:
        cutoffs = np.linspace(0, 1, 201)
        return cutoffs, self.cost_at(cutoffs)


def estimates_against_actual(outcome: Outcome) -> Curve:
    """For a numeric target: the mean estimate and the mean target, in bins of equal size."""
    estimates, bins = np.unique(outcome.predicted, return_inverse=True)
    ends = quantile_ends(np.bincount(bins, outcome.weights, len(estimates)), 2 * CALIBRATION_BINS)
    bins = (np.cumsum(ends) - ends)[bins]
    sizes = np.bincount(bins, outcome.weights)
    x, y = (
        np.bincount(bins, outcome.weights * own) / sizes
        for own in (outcome.predicted, outcome.actual)
    )
    return x, y


def _thinned(x: Floats, y: Floats) -> Curve:
    """Points at even steps along the curve."""
    if len(x) <= MOST_POINTS:
        return x, y
    length = np.cumsum(
        np.abs(np.diff(x, prepend=x[0])) + np.abs(np.diff(y, prepend=y[0])) / y.max()
    )
    kept = np.searchsorted(length, np.linspace(0, length[-1], MOST_POINTS)).clip(max=len(x) - 1)
    kept = np.unique(np.append(kept, len(x) - 1))
    return x[kept], y[kept]
