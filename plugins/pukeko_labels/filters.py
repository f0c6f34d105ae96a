"""Filters of columns that hold labels."""

from typing import Annotated, Any, ClassVar

import numpy as np

from pukeko import (
    Column,
    ColumnFilter,
    Encoder,
    Field,
    Kind,
    Param,
    Table,
    counted,
    listed,
    unused_name,
    with_parameters,
)
from pukeko.toolkit.formulas.terms import Value, mapped
from pukeko.toolkit.formulas.translation import encoded


class OneHot(ColumnFilter):
    """Give each label of a nominal column a 0/1 column. Of two labels, only the second gets one.

    A missing value is missing in all of them. An ordinal column is coded only if it is named.
    """

    kinds: ClassVar = (Kind.NOMINAL, Kind.ORDINAL)

    def _learned(self, column: Column, table: Table) -> Encoder | None:
        if column.kind is Kind.ORDINAL and self.columns is None:
            return None
        alone = table.with_inputs([column.changed(kind=Kind.NOMINAL)])
        return Encoder.learn(alone, impute=False, scale=False)

    def _changed(self, column: Column, learned: Encoder) -> list[Column]:
        return learned.encoded(column)

    def column_formulas(self, field: Field, value: Value, learned: Encoder) -> list[Value]:
        return list(encoded(learned, field, value).values())

    def _in_words(self, learned: Encoder) -> str:
        return counted(sum(map(len, learned.indicators.values())), "column")


@with_parameters
class MergeRare(ColumnFilter):
    """Give the rare labels of each nominal column one label, (other)."""

    kinds: ClassVar = (Kind.NOMINAL,)

    min_share: Annotated[float, Param("Rarer labels than this are merged.", min=0, max=1)] = 0.01
    most: Annotated[int | None, Param("The most labels to keep apart.", min=1)] = None

    def _learned(self, column: Column, table: Table) -> dict[str, Any] | None:
        uses = np.bincount(column.values + 1, table.weights, len(column.labels) + 1)[1:]
        kept = np.sort(np.argsort(-uses, kind="stable")[: self.most])
        kept = kept[(uses[kept] > 0) & (uses[kept] >= self.min_share * uses.sum() * (1 - 1e-12))]
        if len(kept) == np.count_nonzero(uses):
            return None
        labels = [column.labels[code] for code in kept]
        # An undeclared label that only other rows had is missing, as it is in a new file.
        codes = np.append(np.where((uses > 0) | column.field.declared, len(kept), -1), -1)
        codes[kept] = np.arange(len(kept))
        return {"labels": [*labels, unused_name("(other)", labels)], "codes": codes}

    def _changed(self, column: Column, learned: dict[str, Any]) -> list[Column]:
        return [Column.nominal(column.name, learned["codes"][column.values], learned["labels"])]

    def column_formulas(self, field: Field, value: Value, learned: dict[str, Any]) -> list[Value]:
        return [mapped(value, [None if code < 0 else code for code in learned["codes"].tolist()])]

    def _in_words(self, learned: dict[str, Any]) -> str:
        return listed(learned["labels"])
