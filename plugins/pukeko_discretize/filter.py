from typing import Annotated, Literal

import numpy as np

from pukeko import (
    CapabilityError,
    Column,
    ColumnFilter,
    Field,
    Floats,
    Param,
    Table,
    with_parameters,
)
from pukeko.toolkit.binning import bin_labels, bins_of, mdl_cuts, quantile_cuts
from pukeko.toolkit.formulas.terms import Bins, Value
from pukeko.toolkit.quantiles import Distribution


@with_parameters
class Discretize(ColumnFilter):
    """Cut each numeric column into ordered bins. A value at a cut falls below it."""

    method: Annotated[
        Literal["frequency", "width", "mdl"],
        Param("Equal counts, equal widths, or Fayyad and Irani's cuts by the class."),
    ] = "frequency"
    bins: Annotated[int, Param("The most bins, except by mdl.", min=1, max=10_000)] = 10

    @property
    def heeds_target(self) -> bool:
        return self.method == "mdl"

    def _learned(self, column: Column, table: Table) -> Floats:
        own = Distribution.of(column, table.weights)
        if self.method == "mdl" and not table.classes:
            raise CapabilityError("discretize by mdl needs a target of classes.")
        if len(own) < 2:
            return np.empty(0)
        if self.method == "mdl":
            return mdl_cuts(column, table)
        if self.method == "frequency":
            return quantile_cuts(own.values, own.weights, self.bins)
        cuts = np.linspace(own.values[0], own.values[-1], self.bins + 1)[1:-1]
        return np.unique([float(f"{cut:.15g}") for cut in cuts])

    def _changed(self, column: Column, learned: Floats) -> list[Column]:
        labels = bin_labels(learned, column.kind)
        return [Column.nominal(column.name, bins_of(column, learned), labels, ordered=True)]

    def column_formulas(self, field: Field, value: Value, learned: Floats) -> list[Value]:
        return [Bins(value, learned.tolist(), range(len(learned) + 1))]

    def _in_words(self, learned: Floats) -> str:
        return ", ".join(f"{cut:.12g}" for cut in learned) or "one bin"
