from collections.abc import Collection
from typing import Annotated, ClassVar

from pukeko import (
    Column,
    ColumnRole,
    DataError,
    Filter,
    Param,
    Table,
    named_inputs,
    with_parameters,
)
from pukeko.toolkit.expressions import computed, names_in, parsed
from pukeko.toolkit.formulas.expressions import formula_of
from pukeko.toolkit.formulas.terms import Values


@with_parameters
class Derive(Filter):
    """Add a numeric column, as in derive(name=monthly, expression="credit_amount / duration").

    An expression takes inputs, numbers, + - * / ** %, comparisons, in, and, or, not,
    `a if test else b`, and abs, sqrt, exp, log, log10, log1p, floor, ceil, min, max and missing.
    A name with spaces or signs goes in backticks. True is 1, and a division by 0 is missing.
    """

    example: ClassVar = {"expression": "2 * x0"}

    name: Annotated[str, Param("Of the new column. An input of that name is replaced.")] = "derived"
    expression: Annotated[str, Param("What it holds.")]

    def check_parameters(self) -> None:
        super().check_parameters()
        parsed(self.expression)

    def columns_named(self) -> list[str]:
        return names_in(parsed(self.expression))

    def _fit(self, table: Table) -> None:
        self.used_ = [c.name for c in named_inputs(table, self.columns_named())]
        for column in table.columns:
            if column.name == self.name and column.role is not ColumnRole.INPUT:
                raise DataError(f"derive cannot replace {self.name!r}: its role is {column.role}.")

    def _apply(self, table: Table) -> Table:
        made = Column.numeric(self.name, computed(self.expression, table))
        return table.with_inputs(({c.name: c for c in table.inputs} | {self.name: made}).values())

    def formulas(self, columns: Values) -> Values:
        return {**columns, self.name: formula_of(self.expression, self.schema_.inputs, columns)}

    def _columns_behind(self, outputs: Collection[str]) -> Collection[str]:
        others = set(outputs) - {self.name}
        return others | set(self.used_) if self.name in outputs else others

    def _summary(self) -> list[str]:
        return [f"{self.name} = {self.expression}"]
