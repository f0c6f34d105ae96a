"""The regressor role: predict a number."""

from typing import Any

from sklearn.base import RegressorMixin

from pukeko.core.declarations import Role
from pukeko.data.arrays import Floats
from pukeko.data.table import Table
from pukeko.roles import capabilities
from pukeko.roles.learner import Learner


class Regressor(RegressorMixin, Learner):
    """Implement `_fit` and `_estimates`."""

    role = Role.REGRESSOR

    def _estimates(self, table: Table) -> Floats:
        raise self._lacking("_estimates")

    def estimate(self, table: Table) -> Floats:
        return self._estimates(self.prepared(table))

    def predict(self, X: Any) -> Floats:
        return self.estimate(self._rows(X))

    def check_table(self, table: Table) -> None:
        capabilities.check_numeric_target(table, self.spec_name())
        super().check_table(table)

    def _predicts_classes(self) -> bool:
        return False
