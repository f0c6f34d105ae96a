from typing import Annotated, Any

from pukeko import (
    CLASSIFIERS,
    DRAWS_ROWS,
    Floats,
    InnerFolds,
    MetaClassifier,
    Param,
    Prediction,
    Table,
    held_out,
    probability_columns,
    with_parameters,
)


@with_parameters
class Cascading(MetaClassifier):
    """Fit the stages in turn. Each sees the columns, and the probabilities of those before it.

    Gama, J. and Brazdil, P. (2000). Cascade generalization. Machine Learning 41, 315-343.
    """

    excused_checks = DRAWS_ROWS

    bases: Annotated[
        list[Any], Param("The stages, in order. The last decides.", roles=CLASSIFIERS)
    ] = ("naive_bayes", "c45")  # type: ignore[assignment]
    out_of_fold: Annotated[
        bool, Param("False passes on a stage's fit to its own rows, as the paper does.")
    ] = True
    folds: InnerFolds = 5

    def _fit(self, table: Table) -> None:
        *earlier, last = self.fresh("bases")
        self.members_ = []
        for stage in earlier:
            table = table.reseeded(len(self.members_))
            if self.out_of_fold:
                held = held_out([stage], table, self.folds)
                [stage], table, [chances] = held.models, held.rows, held.probabilities
            else:
                chances = stage.learn(table).classify(table).probabilities
            self.members_.append(stage)
            table = self._widened(table, len(self.members_), chances)
        self.members_.append(last.learn(table))
        self.correction_ = last.correction_

    def _widened(self, table: Table, number: int, chances: Floats) -> Table:
        added = probability_columns(self.members_[number - 1], number, chances)
        return table.with_inputs([*table.inputs, *added])

    def _classify(self, table: Table) -> Prediction:
        for number, stage in enumerate(self.members_[:-1], start=1):
            table = self._widened(table, number, stage.classify(table).probabilities)
        return self.members_[-1].classify(table)

    def _summary(self) -> list[str]:
        numbered = enumerate(self.members_, start=1)
        return [line for n, stage in numbered for line in stage.summary_as_part(f"Stage {n}, ")][1:]
