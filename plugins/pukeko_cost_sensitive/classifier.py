from typing import Annotated, ClassVar, Literal

from pukeko import (
    Base,
    CostsByClass,
    MetaClassifier,
    Param,
    Prediction,
    Table,
    least_cost_scores,
    regrets,
    with_parameters,
)
from pukeko.toolkit.formulas.terms import Values
from pukeko.toolkit.formulas.translation import Answer, Translator, at_least_cost


@with_parameters
class CostSensitive(MetaClassifier):
    """Make any model heed costs. Its probabilities stay those of the true class shares."""

    example: ClassVar = {"costs": {}}

    is_wrapper = True

    base: Base = "c45"
    method: Annotated[
        Literal["reweight", "decide"],
        Param("Weight each class by the cost of missing it, or pick the least expected cost."),
    ] = "reweight"
    costs: CostsByClass = None

    def check_table(self, table: Table) -> None:
        super().check_table(table)
        table.needed_costs(self.costs, self.spec_name())

    def _fit(self, table: Table) -> None:
        self.costs_, table = table.needed_costs(self.costs, self.spec_name())
        if self.method == "reweight":
            true = table.class_weights() if table.true_shares is None else table.true_shares
            table = table.with_class_shares(true * regrets(self.costs_.matrix(table.classes)))
        self.members_ = [self.fresh("base").learn(table)]
        self.correction_ = self.members_[0].correction_

    def _classify(self, table: Table) -> Prediction:
        plain = self.members_[0].classify(table)
        if self.method == "reweight":
            return plain
        scores = least_cost_scores(plain.probabilities, self.costs_.matrix(self.schema_.classes))
        return Prediction(scores, plain.probabilities, is_parted=True)

    def answer(self, columns: Values, translator: Translator) -> Answer:
        plain = translator.classified(self.members_[0], columns)
        if self.method == "reweight":
            return plain
        return at_least_cost(plain, self.costs_.matrix(self.schema_.classes))

    def _summary(self) -> list[str]:
        how = "weight the rows" if self.method == "reweight" else "make the decision"
        return [f"These costs {how}: {self.costs_}.", *self.members_[0].summary_as_part()]
