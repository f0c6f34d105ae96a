"""Filters that put numbers on another scale. No learner rescales what they give."""

from typing import Annotated, Literal

import numpy as np
from scipy.special import ndtri

from pukeko import (
    Column,
    ColumnFilter,
    Field,
    Floats,
    Param,
    Table,
    counted,
    figure,
    mean_and_deviation,
    with_parameters,
)
from pukeko.toolkit.formulas.terms import Value, interpolated
from pukeko.toolkit.quantiles import Distribution


class _Linear(ColumnFilter):
    """Learns what to subtract, and then what to divide by."""

    def _changed(self, column: Column, learned: tuple[float, float]) -> list[Column]:
        return [Column.numeric(column.name, (column.values - learned[0]) / learned[1], scaled=True)]

    def column_formulas(
        self, field: Field, value: Value, learned: tuple[float, float]
    ) -> list[Value]:
        return [(value - learned[0]) / learned[1]]

    def _in_words(self, learned: tuple[float, float]) -> str:
        return f"less {figure(learned[0])}, over {figure(learned[1])}"


class Standardize(_Linear):
    """Give each numeric column a mean of 0 and a standard deviation of 1."""

    def _learned(self, column: Column, table: Table) -> tuple[float, float]:
        known = ~column.missing
        if not known.any():
            return 0.0, 1.0
        return mean_and_deviation(column.values[known], table.weights[known])


@with_parameters
class Normalize(_Linear):
    """Scale each numeric column so that its training rows run from 0 to 1.

    With `gamma`, a value x becomes x / (1 + gamma (maximum + 0.001)) instead, after Nikulin et al.
    A maximum below 0 counts as 0.
    """

    gamma: Annotated[float | None, Param("The strength of Nikulin's form.", min=0)] = None

    def _learned(self, column: Column, table: Table) -> tuple[float, float]:
        known = column.values[~column.missing]
        low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)
        if self.gamma is None:
            return low, high - low or 1.0
        return 0.0, 1 + self.gamma * (max(high, 0) + 0.001)


@with_parameters
class Quantile(ColumnFilter):
    """Replace each number by its rank among the training rows, which tames skew and outliers."""

    output: Annotated[
        Literal["normal", "uniform"], Param("Normal scores, or shares from 0 to 1.")
    ] = "normal"
    knots: Annotated[int, Param("The most points of the curve.", min=2, max=100_000)] = 1000

    def _learned(self, column: Column, table: Table) -> Floats | None:
        if not (own := Distribution.of(column, table.weights)):
            return None
        ranks = own.mid_ranks()
        if len(own) > self.knots:
            steps = np.linspace(ranks[0], ranks[-1], self.knots)
            places = np.unique(np.searchsorted(ranks, steps).clip(max=len(own) - 1))
        else:
            places = np.arange(len(own))
        levels = ndtri(ranks[places]) if self.output == "normal" else ranks[places]
        return np.array([own.values[places], levels])

    def _changed(self, column: Column, learned: Floats) -> list[Column]:
        levels = np.where(column.missing, np.nan, np.interp(column.values, *learned))
        return [Column.numeric(column.name, levels, scaled=True)]

    def column_formulas(self, field: Field, value: Value, learned: Floats) -> list[Value]:
        return [interpolated(value, *learned)]

    def _in_words(self, learned: Floats) -> str:
        values = learned[0]
        return f"{counted(len(values), 'knot')}, from {figure(values[0])} to {figure(values[-1])}"
