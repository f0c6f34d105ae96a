"""A model's figures over all folds: counts pooled within a repeat, and repeats averaged."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pukeko.data.arrays import Floats, ratio
from pukeko.data.labels import position
from pukeko.evaluation import metrics
from pukeko.evaluation.metric import Metric, metrics_for, ranked_classes
from pukeko.evaluation.outcome import Outcome


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    model: str
    # The folds of each repeat.
    repeats: Sequence[Sequence[Outcome]]

    def __repr__(self) -> str:
        return f"<Result of {self.model}>"

    def __getitem__(self, metric: str) -> float:
        if metric not in self.metrics:
            metric = list(self.metrics)[position(metric, list(self.metrics), "metric")]
        return self.metrics[metric]

    @functools.cached_property
    def folds(self) -> list[Outcome]:
        return [fold for folds in self.repeats for fold in folds]

    @functools.cached_property
    def pooled(self) -> list[Outcome]:
        """All the test rows of each repeat."""
        return [Outcome.pooled(folds) for folds in self.repeats]

    @property
    def classes(self) -> tuple[str, ...]:
        return self.folds[0].classes

    @functools.cached_property
    def definitions(self) -> dict[str, Metric]:
        return metrics_for(self.folds[0])

    @property
    def n(self) -> float:
        return float(np.mean([outcome.n for outcome in self.pooled]))

    @functools.cached_property
    def confusion(self) -> Floats:
        return np.mean([outcome.confusion for outcome in self.pooled], axis=0)

    @functools.cached_property
    def metrics(self) -> dict[str, float]:
        return {
            name: _mean([metric.over(*repeat) for repeat in zip(self.repeats, self.pooled)])
            for name, metric in self.definitions.items()
        }

    @functools.cached_property
    def by_fold(self) -> dict[str, Floats]:
        return {
            name: np.array([metric.of_fold(fold) for fold in self.folds])
            for name, metric in self.definitions.items()
        }

    @functools.cached_property
    def spread(self) -> dict[str, float]:
        """Standard deviations over folds, for metrics that every fold has."""
        if len(self.folds) < 2 or all(len(fold.rows) == 1 for fold in self.folds):
            return {}
        return {
            name: _deviation(values)
            for name, values in self.by_fold.items()
            if self.definitions[name].unit != "total" and not np.isnan(values).any()
        }

    @functools.cached_property
    def by_class(self) -> dict[str, Floats]:
        """Figures for each class against the rest."""
        right = self.confusion.diagonal()
        actual, predicted = self.confusion.sum(axis=1), self.confusion.sum(axis=0)
        aucs = [
            _mean([metrics.auc.of_class(index, *pair) for pair in zip(self.repeats, self.pooled)])
            for index in range(len(self.classes))
        ]
        expected = [(o.outputs * o.weights[:, None]).sum(axis=0) for o in self.pooled]
        return {
            "n": actual,
            "recall": ratio(right, actual, np.nan),
            "false_positive_rate": ratio(predicted - right, actual.sum() - actual, np.nan),
            "precision": ratio(right, predicted, np.nan),
            "f1": ratio(2 * right, actual + predicted, np.nan),
            "auc": np.array(aucs),
            "observed_rate": actual / self.n,
            "mean_probability": np.mean(expected, axis=0) / self.n,
        }

    def classes_ranked_pooled(self) -> list[str]:
        """The classes whose AUC comes from pooled folds, because some fold cannot rank them."""
        pooled = {
            index
            for folds, whole in zip(self.repeats, self.pooled)
            for index in ranked_classes(whole)
            if not all(fold.can_rank(index) for fold in folds)
        }
        return [self.classes[index] for index in sorted(pooled)]


def _deviation(values: Floats) -> float:
    """Differences in the last bits are rounding, not spread."""
    deviation = float(values.std(ddof=1))
    return deviation if deviation > 1e-12 * np.abs(values).max() else 0.0


def _mean(by_repeat: Sequence[float]) -> float:
    defined = [value for value in by_repeat if not np.isnan(value)]
    return float(np.mean(defined)) if defined else np.nan
