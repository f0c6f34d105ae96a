from collections.abc import Collection
from typing import Any

import numpy as np

from pukeko import Floats, Regressor, Table, figure


class ZeroRRegressor(Regressor):
    """Predict the mean: the baseline that any regressor should beat."""

    def _fit(self, table: Table) -> None:
        self.mean_ = float(np.average(table.y, weights=table.weights))

    def _estimates(self, table: Table) -> Floats:
        return np.full(len(table), self.mean_)

    def _columns_read(self) -> Collection[str]:
        return ()

    def _summary(self) -> list[str]:
        return [f"Always {figure(self.mean_)}."]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = True
        return tags
