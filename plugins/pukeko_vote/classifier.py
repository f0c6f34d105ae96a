from collections.abc import Sequence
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
from pukeko.toolkit.formulas.terms import (
    Value,
    call,
    case,
    clipped,
    of_largest,
    shares_of,
    softmax_of,
    total,
)
from pukeko.toolkit.formulas.translation import mean_of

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

    def _combined(self, by_member: Sequence[Floats]) -> Floats:
        answers = np.array(by_member)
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

    def combined_formulas(self, answers: Sequence[Sequence[Value]]) -> list[Value]:
        means, by_class = mean_of(answers), list(zip(*answers))
        if self.rule == "majority":
            marks = np.eye(len(means)).tolist()
            votes = [total(of_largest(answer, mark) for answer in answers) for mark in marks]
            return shares_of([own + 1e-6 * mean for own, mean in zip(votes, means)])
        if self.rule in ("product", "geometric_mean"):
            logs = [total(call("ln", clipped(p, LEAST, 2.0)) for p in own) for own in by_class]
            return softmax_of(
                [own / (1 if self.rule == "product" else len(answers)) for own in logs]
            )
        if self.rule in ("mean", "sum"):
            return means
        last = len(answers) - 1
        ranks = {"maximum": {last}, "minimum": {0}, "median": {last // 2, last - last // 2}}[
            self.rule
        ]
        chosen = [
            total(_ranked(own, rank) for rank in sorted(ranks)) / len(ranks) for own in by_class
        ]
        return shares_of([own + LEAST * mean for own, mean in zip(chosen, means)])

    def _summary(self) -> list[str]:
        parts = [line for member in self.members_ for line in member.summary_as_part()]
        return [f"The {self.rule.replace('_', ' ')} of {len(self.members_)} members.", *parts]


def _ranked(values: Sequence[Value], rank: int) -> Value:
    """The value that would stand at `rank` if they were sorted."""

    def count(test: str, value: Value) -> Value:
        return total(case([(call(test, other, value), 1.0)], 0.0) for other in values)

    places = (
        call("and", call("<=", count("<", own), rank), call(">", count("<=", own), rank))
        for own in values[:-1]
    )
    return case(zip(places, values), values[-1])
