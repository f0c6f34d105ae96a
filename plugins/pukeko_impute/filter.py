from typing import Annotated, Any, ClassVar, Literal

import numpy as np

from pukeko import (
    Column,
    ColumnFilter,
    Field,
    Kind,
    Param,
    Table,
    figure,
    unused_name,
    with_parameters,
)
from pukeko.toolkit.formulas.terms import Value, call, case, filled, mapped
from pukeko.toolkit.quantiles import Distribution


@with_parameters
class Impute(ColumnFilter):
    """Fill in missing values, from the training rows."""

    kinds: ClassVar = tuple(Kind)

    numeric: Annotated[
        Literal["mean", "median"] | float, Param("What stands in for a missing number.")
    ] = "mean"
    nominal: Annotated[
        Literal["commonest", "label"], Param("The commonest label, or a new one: (missing).")
    ] = "commonest"
    indicators: Annotated[
        bool, Param("Whether a column that has gaps in training gets a 0/1 column that marks them.")
    ] = False

    def _learned(self, column: Column, table: Table) -> dict[str, Any]:
        learned: dict[str, Any] = {"fill": 0.0, "known": None, "marker": None}
        if self.indicators and column.missing.any():
            learned["marker"] = unused_name(f"{column.name}_missing", table.schema.places)
        if column.kind.has_labels:
            own = Distribution.of(column, table.weights)
            # A label that only other rows had is as good as missing, as it is in a new file.
            learned["known"] = None if column.field.declared else own.values
            if own and (self.nominal == "commonest" or column.kind is Kind.ORDINAL):
                learned["fill"] = column.labels[int(own.values[own.weights.argmax()])]
            else:
                learned["fill"] = unused_name("(missing)", column.labels)
        elif not isinstance(self.numeric, str):
            learned["fill"] = float(self.numeric)
        elif (weights := table.weights * ~column.missing).any():
            if self.numeric == "median":
                learned["fill"] = float(Distribution.of(column, weights).quantiles(0.5)[0])
            else:
                learned["fill"] = float(
                    (np.nan_to_num(column.values) * weights).sum() / weights.sum()
                )
        return learned

    def _changed(self, column: Column, learned: dict[str, Any]) -> list[Column]:
        field, fill, is_gap = column.field, learned["fill"], column.missing
        if learned["known"] is not None:
            is_gap = ~np.isin(column.values, learned["known"].astype(np.int32))
        if isinstance(fill, str):
            field = field.changed(labels=tuple(dict.fromkeys([*field.labels, fill])))
            fill = field.labels.index(fill)
        whole = column.described_by(field)
        if is_gap.any():
            whole = Column.of(field, np.where(is_gap, fill, column.values))
        if learned["marker"] is None:
            return [whole]
        return [whole, Column.numeric(learned["marker"], is_gap, scaled=True)]

    def column_formulas(self, field: Field, value: Value, learned: dict[str, Any]) -> list[Value]:
        if not field.kind.has_labels:
            return [filled(value, learned["fill"]), case([(call("missing", value), 1.0)], 0.0)]
        every = Column.of(field, np.append(np.arange(len(field.labels)), -1))
        made = [column.values.tolist() for column in self._changed(every, learned)]
        return [mapped(value, by_code, by_code[-1]) for by_code in made]

    def _in_words(self, learned: dict[str, Any]) -> str:
        return learned["fill"] if isinstance(learned["fill"], str) else figure(learned["fill"])
