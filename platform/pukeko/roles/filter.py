"""The filter role: learn on training rows, then change the columns of any rows."""

from collections.abc import Collection
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.base import TransformerMixin

from pukeko.core.declarations import Role
from pukeko.data.arrays import Array
from pukeko.data.table import Table
from pukeko.roles import boundary
from pukeko.roles.learner import Learner


class Filter(TransformerMixin, Learner, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Implement `_fit` and `_apply`. Set `needs_target` if it learns from the target."""

    role = Role.FILTER
    needs_target: ClassVar[bool] = False
    outputs_: list[str]

    def _apply(self, table: Table) -> Table:
        """Return `table.with_inputs(...)` or `table.select(...)`: the same rows, in order."""
        raise self._lacking("_apply")

    def _columns_behind(self, outputs: Collection[str]) -> Collection[str] | None:
        """The inputs that some of the outputs are made from, if not all of them."""
        return None

    def apply(self, table: Table) -> Table:
        return self._apply(self.prepared(table))

    def prepare(self, table: Table) -> Table:
        """Learn, and give the rows that the next step is to learn from."""
        return self.learn(table).apply(table)

    def columns_behind(self, outputs: Collection[str]) -> list[str]:
        return self._sources(self._columns_behind(outputs))

    def _learn(self, table: Table) -> None:
        super()._learn(table)
        first_row = table.take(np.arange(1))
        encoded = self.encoder_.apply(first_row) if self.encoder_ else first_row
        self.outputs_ = [column.name for column in self._apply(encoded).inputs]

    def _columns_read(self) -> Collection[str] | None:
        return self._columns_behind(self.outputs_)

    def transform(self, X: Any) -> Any:
        """Give a Table for a Table, a DataFrame for a DataFrame, and floats for an array."""
        changed = boundary.in_form_of(X, self.apply(self._rows(X)))
        return (
            changed.set_axis(X.index, copy=False) if isinstance(changed, pd.DataFrame) else changed
        )

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        self._check_fitted()
        return np.array(self.outputs_, object)
