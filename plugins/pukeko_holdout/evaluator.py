from collections.abc import Iterator
from typing import Annotated

import numpy as np

from pukeko import Evaluator, Fold, Param, Table, stratified_places, with_parameters


@with_parameters
class Holdout(Evaluator):
    """Set a stratified share of the rows aside for testing, keeping groups whole."""

    test: Annotated[float, Param("The share that is tested.", above=0, below=1)] = 0.3
    repeats: Annotated[int, Param("Runs, each drawn anew.", min=1, max=10_000)] = 1

    def _divide(self, table: Table) -> Iterator[Fold]:
        rng = table.rng()
        for repeat in range(self.repeats):
            places = stratified_places(table, rng)
            due = np.floor(np.arange(places.max() + 2) * self.test + 0.5)
            yield Fold(np.flatnonzero(np.diff(due)[places]), repeat=repeat)
