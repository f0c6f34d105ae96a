"""Choosing columns by name."""

from collections.abc import Collection
from typing import Annotated, ClassVar

from pukeko import Param, Selector, Table, with_parameters


@with_parameters
class _ByName(Selector):
    needs_target: ClassVar[bool] = False

    columns: Annotated[str | list[str], Param("The columns.", refers_to=("column",))]

    def _named(self, table: Table) -> set[str]:
        names = [self.columns] if isinstance(self.columns, str) else self.columns
        return {table[name].name for name in names}


class Keep(_ByName):
    """Keep only these inputs. The target, and columns with other roles, stay too."""

    example: ClassVar = {"columns": ["x0"]}

    def _choose(self, table: Table) -> Collection[str]:
        return self._named(table)


class Drop(_ByName):
    """Keep all the inputs but these."""

    example: ClassVar = {"columns": "x0"}

    def _choose(self, table: Table) -> Collection[str]:
        return {column.name for column in table.inputs} - self._named(table)
