from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from scipy.special import logit

from pukeko import (
    DRAWS_ROWS,
    Base,
    Floats,
    InnerFolds,
    MetaClassifier,
    Param,
    Prediction,
    Table,
    held_out,
    with_parameters,
)
from pukeko.toolkit.calibration import Isotonic, Sigmoid, calibrated, curves_for
from pukeko.toolkit.formulas.terms import Values, call, shares_of
from pukeko.toolkit.formulas.translation import Answer, Translator

# A tree's probabilities of 0 and 1 must stay finite as log odds.
LEAST = 1e-4


@with_parameters
class Calibrate(MetaClassifier):
    """Map the base's probabilities to the rates that are seen on held-out original rows.

    A decision that resampling or costs have moved stays where it is.
    """

    excused_checks = DRAWS_ROWS

    is_wrapper = True

    base: Base = "c45"
    method: Annotated[
        Literal["sigmoid", "isotonic"], Param("Platt's curve on the log odds, or any rising one.")
    ] = "sigmoid"
    folds: InnerFolds = 5

    def _fit(self, table: Table) -> None:
        held = held_out([self.fresh("base")], table, self.folds)
        self.members_, self.correction_ = held.models, held.models[0].correction_
        kind = Sigmoid if self.method == "sigmoid" else Isotonic
        self.curves_ = curves_for(kind, self._spread_out(held.probabilities[0]), held.true_rows)

    def _spread_out(self, chances: Floats) -> Floats:
        return logit(LEAST + (1 - 2 * LEAST) * chances) if self.method == "sigmoid" else chances

    def _classify(self, table: Table) -> Prediction:
        plain = self.members_[0].classify(table)
        chances = calibrated(self.curves_, self._spread_out(plain.probabilities))
        if plain.is_parted or self.correction_ is not None:
            return Prediction(plain.scores, chances, is_parted=True)
        return Prediction(chances, chances)

    def answer(self, columns: Values, translator: Translator) -> Answer:
        plain = translator.classified(self.members_[0], columns)
        spread = plain.probabilities[-len(self.curves_) :]
        if self.method == "sigmoid":
            held = [LEAST + (1 - 2 * LEAST) * chance for chance in spread]
            spread = [call("ln", chance / (1.0 - chance)) for chance in held]
        made = [curve.formula(own) for curve, own in zip(self.curves_, spread)]
        chances = shares_of([p + 1e-100 for p in made]) if made[1:] else [1.0 - made[0], made[0]]
        if plain.is_parted or self.correction_ is not None:
            return replace(plain, probabilities=chances, is_parted=True)
        return Answer(chances, chances)

    def _summary(self) -> list[str]:
        given, lines = np.array([0.01, 0.1, 0.5, 0.9, 0.99]), []
        for label, curve in zip(self.schema_.classes[-len(self.curves_) :], self.curves_):
            pairs = (f"{p:g} to {q:.3f}" for p, q in zip(given, curve(self._spread_out(given))))
            lines.append(f"For {label}, it maps {', '.join(pairs)}.")
        return [*lines, *self.members_[0].summary_as_part()]
