"""The meta-classifier role: a classifier made of members that other specs describe."""

import functools
from collections.abc import Callable, Collection, Sequence
from typing import Annotated, Any, ClassVar

import numpy as np

from pukeko.core.declarations import CLASSIFIERS, Role
from pukeko.core.errors import counted
from pukeko.core.monitor import progress
from pukeko.core.parameters import Param
from pukeko.core.threads import parallel_map
from pukeko.data.arrays import Floats
from pukeko.data.table import Table
from pukeko.roles.classifier import Classifier, Prediction
from pukeko.roles.pipeline import as_last_step_sees, last_step

Base = Annotated[Any, Param("The classifier or pipeline within.", roles=CLASSIFIERS)]
Bases = Annotated[list[Any], Param("The classifiers or pipelines within.", roles=CLASSIFIERS)]
Members = Annotated[int, Param("How many members.", min=1, max=10_000)]
InnerFolds = Annotated[int, Param("Folds of its own cross-validation.", min=2, max=1000)]
# Members are asked about so few rows at once that all their answers hold about this many numbers.
ANSWERS_AT_ONCE = 2**24


class MetaClassifier(Classifier):
    """Declare a parameter of type `Base` or `Bases`. `fresh` builds what it names."""

    role = Role.META_CLASSIFIER
    takes_absent_classes = True
    # Whether it only refines the answer of one member, whose reasons are then its own.
    is_wrapper: ClassVar[bool] = False
    members_: list[Classifier]

    def _columns_read(self) -> Collection[str] | None:
        return {name for member in self.members_ for name in member.columns_read()}


class Ensemble(MetaClassifier):
    """Members whose scores are combined, and then corrected once for any resampling."""

    def _fit_members(self, members: Sequence[Classifier], rows_for: Callable[[int], Table]) -> None:
        """Fit each member on its own view, in parallel, and take on their mean correction."""
        with progress(f"Fitting {self.spec_name()}", len(members)) as advance:

            def fit(index: int) -> Classifier:
                member = members[index].learn(rows_for(index).reseeded(index))
                advance(1)
                return member

            self.members_ = parallel_map(fit, range(len(members)))
        self.correction_ = _mean_correction(self.members_)

    def _copies(self, n: int) -> list[Classifier]:
        return [self.fresh("base") for _ in range(n)]

    def _combined(self, by_member: Sequence[Floats]) -> Floats:
        """From each member's (rows, classes) to the ensemble's."""
        return functools.reduce(np.add, by_member) / len(by_member)

    def _classify(self, table: Table) -> Prediction:
        step = max(ANSWERS_AT_ONCE // (len(self.members_) * len(self.class_values_)), 1)
        if len(table) > step:
            starts = range(0, len(table), step)
            parts = [self._classify(table.take(np.arange(len(table))[at:][:step])) for at in starts]
            halves = zip(*((part.scores, part.probabilities) for part in parts))
            return Prediction(np.vstack(next(halves)), np.vstack(next(halves)), parts[0].is_parted)
        answers = parallel_map(lambda member: member.classify(table), self.members_)
        scores = self._combined([answer.scores for answer in answers])
        if not any(answer.is_parted for answer in answers):
            return self._decided(scores)
        chances = self._combined([answer.probabilities for answer in answers])
        return Prediction(scores, chances, is_parted=True)

    def _summary_of_copies(self, how: str) -> list[str]:
        size = counted(len(self.members_), "member")
        return [f"{size}, {how}.", *self.members_[0].summary_as_part("The first, ")]


def _mean_correction(members: Sequence[Classifier]) -> Floats | None:
    corrections = [m.correction_ for m in members if m.correction_ is not None]
    if not corrections:
        return None
    # A geometric mean, since corrections multiply; a member without one counts as 1.
    return np.prod(np.array(corrections) ** (1 / len(members)), axis=0)


def deciding_part(model: Any, table: Table | None = None) -> tuple[Any, Any]:
    """The model within any pipelines and wrappers of one member, and the rows as it sees them."""
    while True:
        rows = None if table is None else as_last_step_sees(model, table)
        model = last_step(model)
        if not (isinstance(model, MetaClassifier) and model.is_wrapper):
            return model, rows
        model, table = model.members_[0], rows
