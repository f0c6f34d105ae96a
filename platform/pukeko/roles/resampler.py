"""The resampler role: change the training rows, and never the rows that are scored."""

from collections.abc import Collection
from typing import Any

from pukeko.core.declarations import Role
from pukeko.core.display import aligned, amount
from pukeko.data.table import Table
from pukeko.roles import boundary, capabilities
from pukeko.roles.learner import Learner


class Resampler(Learner):
    """Implement `_resample`. It gets the columns as they are, to hand back as they are."""

    role = Role.RESAMPLER

    def _resample(self, table: Table) -> Table:
        """Return `table.take(...)` or `table.with_synthetic(...)`, which record origins."""
        raise self._lacking("_resample")

    def _summary(self) -> list[str]:
        rows = [[label, *map(amount, sizes)] for label, sizes in self.sizes_.items()]
        return aligned([["Class", "Before", "After"], *rows])

    def prepare(self, table: Table) -> Table:
        """Give the rows that the next step is to learn from."""
        self.learn(table)
        return self.__dict__.pop("_resampled")

    def apply(self, table: Table) -> Table:
        return table

    def columns_behind(self, outputs: Collection[str]) -> list[str]:
        return list(outputs)

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Any:
        self.fit_resample(X, y, sample_weight)
        return self

    def fit_resample(self, X: Any, y: Any = None, sample_weight: Any = None) -> Any:
        """Give a Table for a Table, and otherwise `(X, y)`, as imbalanced-learn does."""
        super().fit(X, y, sample_weight)
        table = self.__dict__.pop("_resampled")
        if isinstance(X, Table):
            return table
        return boundary.in_form_of(X, table), boundary.class_values(y, table.classes)[table.y]

    def check_table(self, table: Table) -> None:
        capabilities.check_classes(table, self.spec_name(), self.handles())
        super().check_table(table)

    def _learn(self, table: Table) -> None:
        self.encoder_ = None
        self._resampled = self._resample(table.remembering_shares())
        sizes = (
            rows.class_weights().tolist() if rows.classes else []
            for rows in (table, self._resampled)
        )
        self.sizes_ = dict(zip(table.classes, zip(*sizes)))
