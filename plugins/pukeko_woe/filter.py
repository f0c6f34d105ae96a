from typing import Any, ClassVar

from pukeko import Column, ColumnFilter, Field, Kind, Table, aligned, figure, note, with_parameters
from pukeko.toolkit.formulas.terms import Named, Value
from pukeko.toolkit.scorecards.classing import Classing, bad_class, note_unused_codes
from pukeko.toolkit.scorecards.evidence import HEADER, Evidence

COLUMNS_SHOWN = 100


@with_parameters
class WoE(Classing, ColumnFilter):
    """Bin each column, and give each bin the log of its share of the goods over that of the bads.

    The bad class is the positive one, or else the rarest, and all others are good. Missing values
    and new labels share a bin.
    """

    needs_target: ClassVar[bool] = True
    kinds: ClassVar = (Kind.NUMERIC, Kind.DATE, Kind.NOMINAL, Kind.ORDINAL)

    def _fit(self, table: Table) -> None:
        self.bad_ = table.classes[bad_class(table)]
        if len(table.classes) > 2:
            note(f"woe weighs the evidence of {self.bad_!r} against all other classes together.")
        super()._fit(table)
        note_unused_codes(self.special, self.learned_.values())

    def _learned(self, column: Column, table: Table) -> Evidence:
        return self.evidence_of(column, table)

    def _changed(self, column: Column, learned: Evidence) -> list[Column]:
        return [Column.numeric(column.name, learned.weights[learned.bins(column)], scaled=True)]

    def column_formulas(self, field: Field, value: Value, learned: Evidence) -> list[Value]:
        return [Named(f"woe_{field.name}", learned.formula(value, learned.weights))]

    def details(self) -> dict[str, Any]:
        return {
            "information_value": {n: own.information_value for n, own in self.learned_.items()},
            "bins": {name: own.lines() for name, own in self.learned_.items()},
        }

    def _summary(self) -> list[str]:
        rows: list[Any] = [["", *HEADER, "IV"]]
        for own in sorted(self.learned_.values(), key=lambda own: -own.information_value)[
            :COLUMNS_SHOWN
        ]:
            rows.append([own.field.name, "", "", "", figure(own.information_value)])
            rows += [[*row, ""] for row in own.rows()]
        return [f"The bad class is {self.bad_}.", *aligned(rows)]
