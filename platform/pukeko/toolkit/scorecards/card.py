"""Points for each bin, and the odds that their sum stands for."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from pukeko.core.storable import storable
from pukeko.data.arrays import Floats
from pukeko.data.table import Table
from pukeko.toolkit.formulas.terms import Named, Value, Values, expit_of, total
from pukeko.toolkit.scorecards.evidence import Evidence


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
        bad = expit((self.even - scores) / self.factor)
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
