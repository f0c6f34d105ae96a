from collections.abc import Iterator
from typing import Annotated

import numpy as np

from pukeko import Evaluator, Fold, Param, Table, bootstrap_uses, units_of, with_parameters


@with_parameters
class Bootstrap(Evaluator):
    """Draw rows, or whole groups, with replacement, and test on those never drawn.

    Each model sees about 63% of the different rows, so the estimate is a little pessimistic.
    """

    repeats: Annotated[int, Param("How many samples.", min=1, max=10_000)] = 25

    def _divide(self, table: Table) -> Iterator[Fold]:
        units, rng = units_of(table), table.rng()
        rows = np.arange(len(table), dtype=np.int32)
        for repeat in range(self.repeats):
            draws = bootstrap_uses(units, rng)
            yield Fold(rows[draws == 0], np.repeat(rows, draws), repeat)
