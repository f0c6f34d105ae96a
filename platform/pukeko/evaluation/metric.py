"""What a metric is, and how its values are combined over folds."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pukeko.core.declarations import Role
from pukeko.core.errors import SpecError
from pukeko.core.registry import registry
from pukeko.data.table import Table
from pukeko.evaluation.outcome import Outcome
from pukeko.toolkit.ranking import Ranking


@dataclass(frozen=True)
class Metric:
    """A figure of an `Outcome`, computed on the pooled folds. NaN means that it is undefined."""

    title: str
    compute: Callable[[Outcome], float]
    higher_is_better: bool = True
    target: Literal["classes", "numbers", "either"] = "classes"
    # A share is shown as a percentage. A total grows with the rows, so it has no spread.
    unit: Literal["share", "total", "plain"] = "plain"

    def of_fold(self, fold: Outcome) -> float:
        return self.compute(fold)

    def over(self, folds: Sequence[Outcome], pooled: Outcome) -> float:
        return self.compute(pooled)


@dataclass(frozen=True)
class RankingMetric(Metric):
    """A figure of one class's ranking: the positive class's, else the weighted mean of all."""

    compute: Callable[[Ranking], float]  # type: ignore[assignment]

    def of_fold(self, fold: Outcome) -> float:
        return self.over([fold], fold)

    def over(self, folds: Sequence[Outcome], pooled: Outcome) -> float:
        ranked = ranked_classes(pooled)
        values = [self.of_class(index, folds, pooled) for index in ranked]
        return float(np.average(values, weights=pooled.class_weights[ranked])) if ranked else np.nan

    def of_class(self, index: int, folds: Sequence[Outcome], pooled: Outcome) -> float:
        """The mean over folds: their models' scores differ in scale, so pooling biases it."""
        if not pooled.can_rank(index):
            return math.nan
        parts = folds if all(fold.can_rank(index) for fold in folds) else [pooled]
        return float(np.mean([self.compute(part.ranking(index)) for part in parts]))


def ranked_classes(outcome: Outcome) -> list[int]:
    wanted = range(len(outcome.classes)) if outcome.positive is None else [outcome.positive]
    return [index for index in wanted if outcome.can_rank(index)]


def metric_named(name: str) -> Metric:
    return registry().find(name, [Role.METRIC]).load()


def usual_metric(table: Table) -> str:
    if not table.classes:
        return "rmse"
    return "cost" if table.costs else "auc" if len(table.classes) == 2 else "accuracy"


def metric_for(name: str | None, table: Table) -> str:
    """The registered name of a metric that suits the table's target."""
    entry = registry().find(name or usual_metric(table), [Role.METRIC])
    if entry.load().target == ("numbers" if table.classes else "classes"):
        raise SpecError(
            f"{entry.name} does not suit the target of {table.name}. Try {usual_metric(table)}."
        )
    return entry.name


def metrics_for(outcome: Outcome) -> dict[str, Metric]:
    target = "classes" if outcome.classes else "numbers"
    metrics = {entry.name: entry.load() for entry in registry().entries([Role.METRIC])}
    return {name: m for name, m in metrics.items() if m.target in (target, "either")}
