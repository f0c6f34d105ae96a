from typing import Annotated, Literal

import numpy as np

from pukeko import (
    Bases,
    Ensemble,
    Floats,
    Param,
    Table,
    first_largest,
    shares,
    softmax,
    with_parameters,
)

Rule = Literal[
    "mean", "majority", "sum", "product", "geometric_mean", "maximum", "minimum", "median"
]
# Members that each rule a class out would otherwise leave no class at all.
LEAST = 1e-12


@with_parameters
class Vote(Ensemble):
    """Combine the members' scores for each class by a rule, and scale them to add up to 1."""

    bases: Bases = ("c45", "naive_bayes", "logistic")  # type: ignore[assignment]
    rule: Annotated[Rule, Param("How the scores are combined.")] = "mean"

    def _fit(self, table: Table) -> None:
        self._fit_members(self.fresh("bases"), lambda _: table)

    def _combined(self, answers: Floats) -> Floats:
        if self.rule == "majority":
            votes = np.eye(answers.shape[2])[[first_largest(answer) for answer in answers]]
            # The mean settles a tie, and is too small to do more.
            return shares(votes.sum(axis=0) + 1e-6 * answers.mean(axis=0))
        if self.rule in ("product", "geometric_mean"):
            logs = np.log(np.maximum(answers, LEAST))
            return softmax(logs.sum(axis=0) if self.rule == "product" else logs.mean(axis=0))
        if self.rule in ("mean", "sum"):
            return answers.mean(axis=0)
        combine = {"maximum": np.max, "minimum": np.min, "median": np.median}[self.rule]
        return shares(combine(answers, axis=0) + LEAST * answers.mean(axis=0))  # type: ignore[operator]

    def _summary(self) -> list[str]:
        parts = [line for member in self.members_ for line in member.summary_as_part()]
        return [f"The {self.rule.replace('_', ' ')} of {len(self.members_)} members.", *parts]
