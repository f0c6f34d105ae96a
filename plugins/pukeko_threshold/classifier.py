from typing import Annotated, Any, ClassVar

import numpy as np

from pukeko import (
    DRAWS_ROWS,
    Base,
    CostsByClass,
    DataError,
    Floats,
    InnerFolds,
    MetaClassifier,
    Param,
    Prediction,
    SpecError,
    Table,
    held_out,
    least_cost_scores,
    listed,
    position,
    rarest,
    ratio,
    row_maxima,
    shares,
    with_parameters,
)
from pukeko.toolkit.formulas.terms import TIE, Values, call, case, of_largest
from pukeko.toolkit.formulas.translation import Answer, Translator, at_least_cost
from pukeko.toolkit.ranking import Ranking
from pukeko.toolkit.scorecards.card import scaling_of

AIMS = ("cutoff", "pass_mark", "sensitivity", "specificity", "costs")


@with_parameters
class Threshold(MetaClassifier):
    """Predict the positive class wherever its probability reaches a cut-off.

    Give the cut-off, a scorecard's pass mark, or a sensitivity or specificity to reach on held-out
    rows. With none of those, it is the cut-off of least expected cost.
    """

    example: ClassVar = {"cutoff": 0.5}

    excused_checks = DRAWS_ROWS | {
        "check_classifiers_train": "Its point is to decide otherwise than by the top probability."
    }

    is_wrapper = keeps_probabilities = True

    base: Base = "logistic"
    cutoff: Annotated[float | None, Param("A fixed cut-off.", above=0, below=1)] = None
    pass_mark: Annotated[float | None, Param("For a scorecard: the lowest score to pass.")] = None
    sensitivity: Annotated[
        float | None, Param("The share of positives to find.", above=0, max=1)
    ] = None
    specificity: Annotated[
        float | None, Param("The share of the others to pass.", above=0, max=1)
    ] = None
    costs: CostsByClass = None
    positive: Annotated[str | int | None, Param("None takes the table's, else the rarest.")] = None
    folds: InnerFolds = 5

    def check_parameters(self) -> None:
        super().check_parameters()
        if len(given := [aim for aim in AIMS if getattr(self, aim) is not None]) > 1:
            raise SpecError(f"threshold takes one aim, not {listed(given)}.")
        if self.pass_mark is not None and scaling_of(self.fresh("base")) is None:
            raise SpecError("threshold takes a pass_mark only if its base ends in a scorecard.")

    def check_table(self, table: Table) -> None:
        super().check_table(table)
        if not (self.cutoff or self.sensitivity or self.specificity) and self.pass_mark is None:
            table.needed_costs(self.costs, "threshold, without a cutoff or a rate,")

    def _fit(self, table: Table) -> None:
        named = table.positive if self.positive is None else self.positive
        sizes = table.class_weights() if table.true_shares is None else table.true_shares
        self.positive_ = rarest(sizes) if named is None else position(named, table.classes, "class")
        self.cutoff_, self.cost_matrix_, self.correction_ = self.cutoff, None, None
        if self.pass_mark is not None and (scaling := scaling_of(self.fresh("base"))):
            # Less than the last decimal of any card below it, so that the score itself passes.
            self.cutoff_ = float(scaling.risk_at(self.pass_mark - 5e-7))
        # The cut-off settles the decision, so nothing within is to heed the costs.
        plain = table.spend_costs()[1]
        if self.sensitivity or self.specificity:
            held = held_out([self.fresh("base")], plain, self.folds)
            self.members_ = held.models
            self.cutoff_ = self._reaching(held.probabilities[0], held.rows)
            return
        if self.cutoff_ is None:
            costs = table.spend_costs(self.costs)[0]
            self.cost_matrix_ = matrix = costs.matrix(table.classes)
            if len(matrix) == 2:
                losses = matrix[[0, 1], [1, 0]] - matrix.diagonal()
                self.cutoff_ = float(ratio(losses[1 - self.positive_], losses.sum(), 0.5))
        self.members_ = [self.fresh("base").learn(plain)]

    def _reaching(self, probabilities: Floats, rows: Table) -> float:
        """The cut-off that reaches the rate, with the least loss in the other rate."""
        ranking = Ranking.of(
            probabilities[:, self.positive_], rows.y == self.positive_, rows.weights
        )
        if not ranking.has_both:
            raise DataError("threshold needs both positive rows and others to hold out.")
        false_rates, true_rates = ranking.roc()
        if self.sensitivity:
            step = np.flatnonzero(true_rates >= self.sensitivity - 1e-12)[0]
        else:
            step = np.flatnonzero(1 - false_rates >= (self.specificity or 0) - 1e-12)[-1]
        return float(np.mean([1 + 1e-6, *ranking.cutoffs, -ranking.cutoffs[-1]][step : step + 2]))

    def _classify(self, table: Table) -> Prediction:
        chances = self.members_[0].classify(table).probabilities
        if self.cost_matrix_ is not None:
            return Prediction(least_cost_scores(chances, self.cost_matrix_), chances, True)
        own, cutoff = chances[:, self.positive_], min(max(self.cutoff_ or 0, 1e-9), 1 - 1e-9)
        others = np.where(np.arange(chances.shape[1]) == self.positive_, 0, chances + 1e-15)
        # The positive class and the likeliest other are level at the cut-off, and it wins a tie.
        lead = own * (1 - cutoff) / (own * (1 - cutoff) + (1 - own) * cutoff)
        lead = np.where(
            own >= (self.cutoff_ or 0) - TIE,
            np.maximum(lead, 0.5 + 1e-9),
            np.minimum(lead, 0.5 - 1e-9),
        )
        scores = others * ((1 - lead) / row_maxima(others))[:, None]
        scores[:, self.positive_] = lead
        return Prediction(shares(scores), chances, is_parted=True)

    def answer(self, columns: Values, translator: Translator) -> Answer:
        plain, classes = translator.classified(self.members_[0], columns), self.schema_.classes
        if self.cost_matrix_ is not None:
            return at_least_cost(plain, self.cost_matrix_)
        chances, labels = list(plain.probabilities), list(classes)
        reaches = call(">=", chances.pop(self.positive_), (self.cutoff_ or 0) - TIE)
        choice = case([(reaches, labels.pop(self.positive_))], of_largest(chances, labels))
        return Answer((), plain.probabilities, True, choice)

    def details(self) -> dict[str, Any]:
        return {"cutoff": self.cutoff_, "positive": self.schema_.classes[self.positive_]}

    def _summary(self) -> list[str]:
        rule = "The class of least expected cost."
        if self.cutoff_ is not None:
            label = self.schema_.classes[self.positive_]
            rule = f"Predicts {label} from a probability of {self.cutoff_:.6g}."
        if self.pass_mark is not None:
            rule = f"Predicts {label} below a score of {self.pass_mark:g}."
        return [rule, *self.members_[0].summary_as_part()]
