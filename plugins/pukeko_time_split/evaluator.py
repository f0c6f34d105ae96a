from typing import Annotated

from pukeko import ColumnRole, Evaluator, Fold, Param, Table, note, time_folds, with_parameters


@with_parameters
class TimeSplit(Evaluator):
    """Test on the latest rows, by the table's time column or else by row order.

    With several folds the test rows are cut into consecutive windows, and each window's model
    learns from all rows before it.
    """

    respects_time = True

    test: Annotated[float, Param("The latest share, which is tested.", above=0, below=1)] = 0.3
    folds: Annotated[int, Param("Windows to test it in.", min=1, max=10_000)] = 1

    def _divide(self, table: Table) -> list[Fold]:
        if not table.column_for(ColumnRole.TIME):
            note("No time column is named, so the rows are taken to be in time order.")
        return time_folds(table, self.folds, self.test)
