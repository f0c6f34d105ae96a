"""Points for each bin, and the odds that their sum stands for."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, logit

from pukeko.core.storable import storable
from pukeko.data.arrays import Floats
from pukeko.data.table import Table
from pukeko.roles.pipeline import steps_of
from pukeko.toolkit.formulas.terms import Named, Value, Values, expit_of, total
from pukeko.toolkit.scorecards.evidence import Evidence


class Scaling(NamedTuple):
    """The score at even odds, and the points for a unit of log odds."""

    even: float
    factor: float

    def risk_at(self, score: Any) -> Any:
        return expit((self.even - score) / self.factor)

    def score_at(self, risk: float) -> float:
        return float(self.even - self.factor * logit(risk))


def scaling_of(model: Any) -> Scaling | None:
    """Of the scorecard that decides for a model, fitted or not, if its probabilities stand."""
    last = steps_of(model)[-1]
    if getattr(last, "keeps_probabilities", False):
        return scaling_of(last.fresh("base"))
    return getattr(last, "scaling", None)


@storable("card")
@dataclass(frozen=True)
class Card:
    """The rounded points are the model, so what is printed is all that there is to it."""

    base: float
    evidence: list[Evidence]
    points: list[Floats]
    # The score at even odds, the points that double them, and the position of the bad class.
    even: float
    double: float
    bad: int

    @property
    def names(self) -> list[str]:
        return [own.field.name for own in self.evidence]

    @property
    def factor(self) -> float:
        """Points for a unit of log odds."""
        return self.double / math.log(2)

    def earned(self, table: Table) -> Floats:
        """Shape (columns, rows)."""
        pairs = zip(self.evidence, self.points)
        by_column = [points[own.bins(table[own.field.name])] for own, points in pairs]
        return np.reshape(by_column, (len(by_column), len(table)))

    @property
    def best(self) -> Floats:
        """The most that each column gives."""
        return np.array([points.max() for points in self.points])

    def shortfalls(self, table: Table) -> Floats:
        return (self.best[:, None] - self.earned(table)).round(9)

    def scores(self, table: Table) -> Floats:
        return (self.base + self.earned(table).sum(axis=0)).round(9)

    def chances(self, scores: Floats) -> Floats:
        bad = Scaling(self.even, self.factor).risk_at(scores)
        return np.column_stack([1 - bad, bad] if self.bad else [bad, 1 - bad])

    def score_formula(self, columns: Values) -> Value:
        earned = []
        for name, own, points in zip(self.names, self.evidence, self.points):
            weight = Named(f"woe_{name}", own.formula(columns[name], own.weights))
            earned.append(Named(f"points_{name}", own.formula(columns[name], points), [weight]))
        return Named("score", total([self.base, *earned]))

    def chance_formulas(self, score: Value) -> list[Value]:
        bad = expit_of((self.even - score) / self.factor)
        return [1.0 - bad, bad] if self.bad else [bad, 1.0 - bad]
