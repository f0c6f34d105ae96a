from typing import ClassVar

import numpy as np

from pukeko import Evaluator, Fold, Table, note


class Training(Evaluator):
    """Test on the rows that were trained on. This measures fit, not prediction."""

    excused_checks: ClassVar = {"folds_apart": "Testing on the training rows is its point."}

    def _divide(self, table: Table) -> list[Fold]:
        note("These results are on the training rows, so they flatter the model.")
        rows = np.arange(len(table))
        return [Fold(rows, rows)]
