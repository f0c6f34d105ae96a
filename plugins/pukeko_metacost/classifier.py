from typing import ClassVar

import numpy as np

from pukeko import (
    DRAWS_ROWS,
    Base,
    CostsByClass,
    Members,
    MetaClassifier,
    Prediction,
    Table,
    aligned,
    amount,
    build,
    first_largest,
    least_cost_scores,
    shares,
    with_parameters,
)
from pukeko.toolkit.binning import cross_counts
from pukeko.toolkit.formulas.terms import Values
from pukeko.toolkit.formulas.translation import Answer, Translator, times


@with_parameters
class MetaCost(MetaClassifier):
    """Bag the base, give each row the class of least expected cost, and fit the base on those.

    That one model decides. Its scores describe relabelled rows, so for probabilities they are
    mapped back to the true classes.

    Domingos, P. (1999). MetaCost: a general method for making classifiers cost-sensitive. KDD,
    155-164.
    """

    example: ClassVar = {"costs": {}, "n": 3}

    excused_checks = DRAWS_ROWS

    is_wrapper = True

    base: Base = "c45"
    n: Members = 10
    costs: CostsByClass = None

    def check_table(self, table: Table) -> None:
        super().check_table(table)
        table.needed_costs(self.costs, self.spec_name())

    def _fit(self, table: Table) -> None:
        self.costs_, table = table.needed_costs(self.costs, self.spec_name())
        bag = build("bagging").set_params(base=self.fresh("base"), n=self.n).learn(table)
        chances, n_classes = bag.classify(table).probabilities, len(table.classes)
        labels = first_largest(least_cost_scores(chances, self.costs_.matrix(table.classes)))
        self.relabelled_ = cross_counts(labels, n_classes, table).T
        model = self.fresh("base").learn(table.with_target(labels).changed(true_shares=None))
        self.members_ = [model]
        true = table if table.true_shares is None else table.with_class_shares(table.true_shares)
        scores = model.classify(table).scores
        by_class = [np.bincount(table.y, own * true.weights, n_classes) for own in scores.T]
        # Shape (scored class, true class). A class that is never scored keeps the true shares.
        self.meanings_ = shares(np.array(by_class) + 1e-9 * shares(true.class_weights()))
        self.correction_ = None

    def _classify(self, table: Table) -> Prediction:
        scores = self.members_[0].classify(table).scores
        return Prediction(scores, scores @ self.meanings_, is_parted=True)

    def answer(self, columns: Values, translator: Translator) -> Answer:
        scores = translator.scores_of(self, translator.classified(self.members_[0], columns))
        return Answer(scores, times(scores, self.meanings_), is_parted=True)

    def _summary(self) -> list[str]:
        classes = self.schema_.classes
        rows = [[label, *map(amount, own)] for label, own in zip(classes, self.relabelled_)]
        return [
            f"Costs: {self.costs_}.",
            *aligned([["True \\ relabelled", *classes], *rows]),
            *self.members_[0].summary_as_part("On the relabelled rows, "),
        ]
