from typing import ClassVar

from pukeko import DRAWS_ROWS, Base, Ensemble, InnerFolds, Table, inner_folds, with_parameters


@with_parameters
class CVCommittee(Ensemble):
    """Average the scores of members that each learn from all the folds but one."""

    example: ClassVar = {"folds": 3}

    excused_checks = DRAWS_ROWS

    base: Base = "c45"
    folds: InnerFolds = 10

    def _fit(self, table: Table) -> None:
        folds = inner_folds(table, self.folds)
        self._fit_members(self._copies(len(folds)), lambda at: folds[at].training_rows(table))

    def _summary(self) -> list[str]:
        return self._summary_of_copies("each without one fold")
