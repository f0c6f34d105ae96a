from collections.abc import Iterator
from typing import Annotated, Literal

import numpy as np

from pukeko import (
    ColumnRole,
    DataError,
    Evaluator,
    Fold,
    Ints,
    Param,
    Table,
    counted,
    folds_from,
    listed,
    note,
    stratified_folds,
    units_of,
    with_parameters,
)


@with_parameters
class CrossValidation(Evaluator):
    """Test each of `folds` parts on a model of the others.

    Each part has the classes in their overall shares, and holds whole groups if the table has
    a group column.
    """

    folds: Annotated[int, Param("How many parts.", min=2)] = 10
    repeats: Annotated[int, Param("Runs, each shuffled anew.", min=1, max=10_000)] = 1
    shuffle: Annotated[
        Literal["random", "weka"],
        Param('"weka" gives the very folds that Weka makes from the same seed.'),
    ] = "random"

    def _divide(self, table: Table) -> Iterator[Fold]:
        n_folds, rng = self._possible_folds(table), table.rng()
        for repeat in range(self.repeats):
            if self.shuffle == "weka":
                numbers = _weka_folds(table, n_folds, table.seed + repeat)
            else:
                numbers = stratified_folds(table, n_folds, rng)
            yield from folds_from(numbers, repeat)

    def _possible_folds(self, table: Table) -> int:
        n_units = int(units_of(table).max()) + 1
        n_folds = min(self.folds, n_units)
        if 1 < n_folds < self.folds:
            units = counted(n_units, "group" if table.column_for(ColumnRole.GROUP) else "row")
            note(f"There are only {units}, so there are {n_folds} folds instead of {self.folds}.")
        sizes = np.bincount(table.y) if table.classes else np.zeros(0)
        if rare := [label for label, size in zip(table.classes, sizes) if 0 < size < n_folds]:
            note(f"There are fewer rows of {listed(rare)} than folds, so some folds test none.")
        return n_folds


def _weka_folds(table: Table, n_folds: int, seed: int) -> Ints:
    # Imported here, so that the usual shuffle need not load numba.
    from pukeko_cv.weka import weka_folds

    if group := table.column_for(ColumnRole.GROUP):
        raise DataError(
            f'Weka\'s folds would split the groups of {group.name!r}. Drop shuffle="weka".'
        )
    return weka_folds(table.y if table.classes else None, len(table), n_folds, seed)
