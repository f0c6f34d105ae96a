"""The built-in metrics."""

import math

import numpy as np

from pukeko.data.arrays import ratio
from pukeko.evaluation.metric import Metric, RankingMetric
from pukeko.evaluation.outcome import Outcome
from pukeko.toolkit.ranking import Ranking

# A tree's leaf may give the true class no chance at all, which would make the log loss infinite.
LEAST_PROBABILITY = 1e-15


def _accuracy(outcome: Outcome) -> float:
    return float(outcome.confusion.trace() / outcome.confusion.sum())


def _balanced_accuracy(outcome: Outcome) -> float:
    present = outcome.class_weights > 0
    return float(np.mean(outcome.confusion.diagonal()[present] / outcome.class_weights[present]))


def _beyond_chance(outcome: Outcome) -> tuple[float, float, float, float]:
    """Agreement beyond chance; then the chance of agreement, and each side's with itself."""
    shares = outcome.confusion / outcome.confusion.sum()
    actual, predicted = shares.sum(axis=1), shares.sum(axis=0)
    chance = float(actual @ predicted)
    # Rounding must not leave a constant prediction with a kappa of 1e-17.
    gain = round(float(shares.trace()) - chance, 15) + 0.0
    return gain, chance, float(actual @ actual), float(predicted @ predicted)


def _kappa(outcome: Outcome) -> float:
    gain, chance, _, _ = _beyond_chance(outcome)
    return gain / (1 - chance) if chance < 1 - 1e-12 else math.nan


def _mcc(outcome: Outcome) -> float:
    gain, _, actual, predicted = _beyond_chance(outcome)
    varies = max(actual, predicted) < 1 - 1e-12
    return gain / math.sqrt((1 - actual) * (1 - predicted)) if varies else 0.0


def _brier(outcome: Outcome) -> float:
    """Two classes count once, as is usual; more are summed, as Brier did."""
    n_classes = len(outcome.classes)
    return outcome.errors[1] * (n_classes if n_classes > 2 else 1)


def _log_loss(outcome: Outcome) -> float:
    given = outcome.outputs[np.arange(len(outcome.actual)), outcome.actual]
    return outcome.mean(-np.log(np.maximum(given, LEAST_PROBABILITY)))


def _cost(outcome: Outcome) -> float:
    return float((outcome.confusion * outcome.costs).sum())


def _r2(outcome: Outcome) -> float:
    variance = outcome.mean((outcome.actual - outcome.mean(outcome.actual)) ** 2)
    return 1 - outcome.errors[1] / variance if np.ptp(outcome.actual) else math.nan


def _correlation(outcome: Outcome) -> float:
    if not (np.ptp(outcome.actual) and np.ptp(outcome.predicted)):
        return math.nan
    x, y = (values - outcome.mean(values) for values in (outcome.actual, outcome.predicted))
    return outcome.mean(x * y) / math.sqrt(outcome.mean(x * x) * outcome.mean(y * y))


def _relative(outcome: Outcome, power: int) -> float:
    error, baseline = outcome.errors[power - 1], outcome.baseline_errors[power - 1]
    return float(ratio(error, baseline, math.nan) ** (1 / power))


accuracy = Metric("Accuracy", _accuracy, unit="share")
balanced_accuracy = Metric("Balanced accuracy", _balanced_accuracy, unit="share")
kappa = Metric("Kappa", _kappa)
mcc = Metric("MCC", _mcc)
auc = RankingMetric("AUC", Ranking.auc)
pr_area = RankingMetric("PR area", Ranking.average_precision)
ks = RankingMetric("KS", Ranking.ks)
gini = RankingMetric("Gini", lambda ranking: 2 * ranking.auc() - 1)
brier = Metric("Brier score", _brier, higher_is_better=False)
log_loss = Metric("Log loss", _log_loss, higher_is_better=False)
cost = Metric("Total cost", _cost, higher_is_better=False, unit="total")
mean_cost = Metric("Cost per row", lambda o: _cost(o) / o.n, higher_is_better=False)
r2 = Metric("R squared", _r2, target="numbers")
correlation = Metric("Correlation", _correlation, target="numbers")
mae = Metric("Mean absolute error", lambda o: o.errors[0], False, "either")
rmse = Metric("Root mean squared error", lambda o: math.sqrt(o.errors[1]), False, "either")
rae = Metric("Relative absolute error", lambda o: _relative(o, 1), False, "either", "share")
rrse = Metric("Root relative squared error", lambda o: _relative(o, 2), False, "either", "share")
