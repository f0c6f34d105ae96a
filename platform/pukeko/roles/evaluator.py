"""The evaluator role: say which rows train and which test."""

from collections.abc import Iterable
from typing import ClassVar

from pukeko.core.declarations import Role
from pukeko.core.errors import DataError, counted
from pukeko.core.monitor import note
from pukeko.data.schema import ColumnRole
from pukeko.data.table import Table
from pukeko.roles.component import Component
from pukeko.roles.splits import Fold, by_origin


class Evaluator(Component):
    """Implement `_divide`. Counts are pooled within a repeat, and repeats are averaged."""

    role = Role.EVALUATOR
    respects_time: ClassVar[bool] = False

    def _divide(self, table: Table) -> Iterable[Fold]:
        """Divide rows that all have a target. Draw random numbers from `table.rng()`."""
        raise self._lacking("_divide")

    def divide(self, table: Table) -> list[Fold]:
        self.check_parameters()
        if (time := table.column_for(ColumnRole.TIME)) and not self.respects_time:
            note(f"{self} takes no heed of the time in {time.name!r}, so it trains on the future.")
        folds = [fold for fold in by_origin(table, self._divide) if len(fold.test)]
        if not folds or not all(_has_training_rows(fold, len(table)) for fold in folds):
            grouped = ", in their groups" if table.column_for(ColumnRole.GROUP) else ""
            rows = counted(len(table), "row")
            raise DataError(f"{self} cannot both train and test on {rows}{grouped}.")
        return folds


def _has_training_rows(fold: Fold, n_rows: int) -> bool:
    return len(fold.test) < n_rows if fold.train is None else len(fold.train) > 0
