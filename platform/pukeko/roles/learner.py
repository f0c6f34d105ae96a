"""What all components that learn from a table share."""

import textwrap
from collections.abc import Collection
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.exceptions import NotFittedError

from pukeko.core.declarations import Handles
from pukeko.core.errors import DataError
from pukeko.core.monitor import check_cancelled
from pukeko.data.cells.columns import retyped
from pukeko.data.conform import conformed
from pukeko.data.schema import Kind, Schema
from pukeko.data.table import Table
from pukeko.roles import boundary, capabilities
from pukeko.roles.component import Component
from pukeko.roles.encoding import Encoder


class Learner(Component):
    """`fit` takes what scikit-learn passes. Components call `learn` on each other, with views."""

    needs_target: ClassVar[bool] = True
    schema_: Schema
    encoder_: Encoder | None
    # Where the training table came from and how it was read. Only the outermost model has it.
    provenance_: dict[str, Any]

    def _fit(self, table: Table) -> None:
        """Learn from rows that all have a target and a positive weight."""
        raise self._lacking("_fit")

    def _columns_read(self) -> Collection[str] | None:
        """The inputs that the fitted component uses, if not all of them."""
        return None

    def _summary(self) -> list[str]:
        """Lines that say what was learned."""
        return []

    def details(self) -> dict[str, Any]:
        """What was learned, as figures for `show --json`."""
        return {}

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn from a DataFrame or array and `y`, or from a Table with a target."""
        self.check_parameters()
        table = boundary.training_rows(X, y, sample_weight, classes=self._predicts_classes())
        if Handles.NUMERIC not in self.handles() and not boundary.has_column_names(X):
            # An array has no types, so a learner of labels takes its numbers as labels.
            table = table.with_inputs(retyped(column, Kind.NOMINAL) for column in table.inputs)
        if table.schema.target:
            table = table.labelled()
        elif self.needs_target:
            raise DataError(f"{self} requires y to be passed, but the target y is None.")
        if self.needs_target:
            capabilities.check_learnable(table)
        self.learn(table)
        self.n_features_in_ = len(table.inputs)
        if boundary.has_column_names(X):
            self.feature_names_in_ = np.array([column.name for column in table.inputs], object)
        self.provenance_ = {
            "rows": len(table),
            "positive": table.positive,
            "costs": table.costs,
            "reading": table.reading,
            "seed": table.seed,
        }
        return self

    def learn(self, table: Table) -> Self:
        check_cancelled()
        for name in self.fitted_state():
            delattr(self, name)
        table = table.labelled() if table.schema.target else table.take(table.weights > 0)
        self.check_table(table)
        self._learn(table)
        # Set last, since it marks the component as fitted.
        self.schema_ = table.schema
        return self

    @property
    def heeds_target(self) -> bool:
        """Whether what it learns depends on the target, so that it must stay within a fold."""
        return self.needs_target

    def check_table(self, table: Table) -> None:
        """Raise `CapabilityError` if this table cannot be adapted to the component."""
        capabilities.check_inputs(table, self.spec_name(), self.handles())

    def columns_read(self) -> list[str]:
        """The input columns that the fitted component needs."""
        self._check_fitted()
        return self._sources(self._columns_read())

    def summary(self) -> str:
        self._check_fitted()
        return "\n".join([*(self.encoder_.summary() if self.encoder_ else []), *self._summary()])

    def summary_as_part(self, title: str = "") -> list[str]:
        """The summary under a heading, for that of a component that holds this one."""
        return ["", f"{title}{self}:", *textwrap.indent(self.summary(), "  ").split("\n")]

    def prepared(self, table: Table) -> Table:
        """Match a table to the training columns by name, and encode it as they were."""
        self._check_fitted()
        if table.schema.inputs != self.schema_.inputs:
            table = conformed(table, self.schema_, set(self.columns_read()))
        return self.encoder_.apply(table) if self.encoder_ else table

    def _learn(self, table: Table) -> None:
        handles = self.handles()
        scale = getattr(self, "scale", False) is True
        self.encoder_ = capabilities.encoder_for(table, handles, scale=scale)
        if Handles.WEIGHTS not in handles:
            table = capabilities.unweighted(table)
        self._fit(self.encoder_.apply(table) if self.encoder_ else table)

    def _sources(self, used: Collection[str] | None) -> list[str]:
        names = [field.name for field in self.schema_.inputs]
        if used is None:
            return names
        used = self.encoder_.sources(used) if self.encoder_ else set(used)
        return [name for name in names if name in used]

    def _predicts_classes(self) -> bool:
        return True

    def _rows(self, X: Any) -> Table:
        self._check_fitted()
        return boundary.rows_to_score(X, self)

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {self.spec_name()} is not fitted yet. Call 'fit' first.")

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "schema_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.input_tags.categorical = Handles.NUMERIC not in self.handles()
        tags.target_tags.required = self.needs_target
        return tags
