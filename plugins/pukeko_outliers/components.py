"""Tukey's fences, to hold values within or to drop training rows outside."""

from typing import Annotated

import numpy as np

from pukeko import (
    NUMBERS,
    Column,
    ColumnFilter,
    Columns,
    Field,
    Param,
    Resampler,
    Table,
    figure,
    named_inputs,
    with_parameters,
)
from pukeko.toolkit.formulas.terms import Value, clipped
from pukeko.toolkit.quantiles import Distribution

Factor = Annotated[float, Param("How many interquartile ranges past a quartile.", min=0)]
Tail = Annotated[
    float | None, Param("Put the fences at this share from each end instead.", above=0, below=0.5)
]


def fences(column: Column, table: Table, factor: float, tail: float | None) -> list[float] | None:
    if not (own := Distribution.of(column, table.weights)):
        return None
    if tail is not None:
        return own.quantiles(tail, 1 - tail).tolist()
    low, high = own.quantiles(0.25, 0.75).tolist()
    # In a column that is mostly one value, such as a count of arrears, the others are its point.
    return [low - factor * (high - low), high + factor * (high - low)] if high > low else None


@with_parameters
class ClipOutliers(ColumnFilter):
    """Hold each number within fences. A column whose quartiles are equal is left alone."""

    factor: Factor = 3.0
    tail: Tail = None

    def _learned(self, column: Column, table: Table) -> list[float] | None:
        return fences(column, table, self.factor, self.tail)

    def _changed(self, column: Column, learned: list[float]) -> list[Column]:
        return [Column.of(column.field, column.values.clip(*learned))]

    def column_formulas(self, field: Field, value: Value, learned: list[float]) -> list[Value]:
        return [clipped(value, *learned)]

    def _in_words(self, learned: list[float]) -> str:
        return " to ".join(map(figure, learned))


@with_parameters
class DropOutliers(Resampler):
    """Drop the training rows that have a number outside the fences of their own class.

    A column whose quartiles are equal is left alone, and so is a class that would be lost.
    """

    columns: Columns = None
    factor: Factor = 3.0
    tail: Tail = None

    def _resample(self, table: Table) -> Table:
        is_kept = np.ones(len(table), np.bool_)
        for index in np.flatnonzero(table.class_weights()):
            rows = np.flatnonzero(table.y == index)
            own, is_out = table.take(rows), np.zeros(len(rows), np.bool_)
            for column in named_inputs(own, self.columns, NUMBERS):
                if bounds := fences(column, own, self.factor, self.tail):
                    is_out |= (column.values < bounds[0]) | (column.values > bounds[1])
            is_kept[rows] = ~is_out | is_out.all()
        return table.take(is_kept)
