"""Filters that treat each column by itself."""

from collections.abc import Collection, Sequence
from typing import Annotated, Any, ClassVar

import numpy as np

from pukeko.core.errors import CapabilityError, DataError, listed
from pukeko.core.parameters import Param, with_parameters
from pukeko.data.column import Column
from pukeko.data.schema import ColumnRole, Kind
from pukeko.data.table import Table
from pukeko.roles.filter import Filter

Columns = Annotated[
    str | list[str] | None,
    Param("The columns to work on. None takes all that suit.", refers_to=("column",)),
]
NUMBERS = (Kind.NUMERIC, Kind.DATE)
COLUMNS_SHOWN = 100


def named_inputs(
    table: Table, names: str | Sequence[str] | None, kinds: Collection[Kind] = tuple(Kind)
) -> list[Column]:
    """The inputs that a user named, or else all those of some kinds."""
    if names is None:
        return [column for column in table.inputs if column.kind in kinds]
    found = list(dict.fromkeys(table[n] for n in ([names] if isinstance(names, str) else names)))
    for column in found:
        if column.role is not ColumnRole.INPUT:
            raise DataError(f"{column.name!r} is not an input: its role is {column.role}.")
        if column.kind not in kinds:
            raise CapabilityError(
                f"{column.name!r} is {column.kind}, but a {next(iter(kinds))} column is needed."
            )
    return found


@with_parameters
class ColumnFilter(Filter):
    """Implement `_learned` and `_changed`. Other columns pass through."""

    kinds: ClassVar[Collection[Kind]] = NUMBERS

    columns: Columns = None

    def _learned(self, column: Column, table: Table) -> Any:
        """Return plain values or arrays for `_changed`, or None to leave the column alone."""
        raise self._lacking("_learned")

    def _changed(self, column: Column, learned: Any) -> Sequence[Column]:
        raise self._lacking("_changed")

    def _in_words(self, learned: Any) -> str:
        return ""

    def _fit(self, table: Table) -> None:
        found = {c: self._learned(c, table) for c in named_inputs(table, self.columns, self.kinds)}
        self.learned_ = {c.name: learned for c, learned in found.items() if learned is not None}
        self.sources_ = {
            new.name: old.name
            for old in table.take(np.arange(1)).inputs
            for new in self._outputs(old)
        }

    def _outputs(self, column: Column) -> Sequence[Column]:
        learned = self.learned_.get(column.name)
        return [column] if learned is None else self._changed(column, learned)

    def _apply(self, table: Table) -> Table:
        return table.with_inputs(new for old in table.inputs for new in self._outputs(old))

    def _columns_behind(self, outputs: Collection[str]) -> Collection[str]:
        return {self.sources_[name] for name in outputs}

    def _summary(self) -> list[str]:
        names = list(self.learned_)
        lines = [f"{n}: {self._in_words(self.learned_[n])}" for n in names[:COLUMNS_SHOWN]]
        if rest := names[COLUMNS_SHOWN:]:
            lines.append(f"Also {listed(rest, most=3)}.")
        return lines or ["No column is changed."]
