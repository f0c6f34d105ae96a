"""The meta-classifier role: a classifier made of members that other specs describe."""

from collections.abc import Callable, Collection, Sequence

import numpy as np

from pukeko.core.declarations import Role
from pukeko.core.monitor import progress
from pukeko.core.threads import parallel_map
from pukeko.data.arrays import Floats
from pukeko.data.table import Table
from pukeko.roles.classifier import Classifier, Prediction


class MetaClassifier(Classifier):
    """Declare `base: ClassifierSpec` with `Param(..., roles=CLASSIFIERS)`; `fresh` builds it."""

    role = Role.META_CLASSIFIER
    members_: list[Classifier]

    def _fit_members(self, members: Sequence[Classifier], rows_for: Callable[[int], Table]) -> None:
        """Fit each member on its own view, in parallel, and take on their mean correction.

        Scores that are combined from the members' are then corrected once, by `_classify`.
        """
        with progress(f"Fitting {self.spec_name()}", len(members)) as advance:

            def fit(index: int) -> Classifier:
                member = members[index].learn(rows_for(index).reseeded(index))
                advance(1)
                return member

            self.members_ = parallel_map(fit, range(len(members)))
        self.correction_ = mean_correction(self.members_)

    def _ask_members(self, table: Table) -> list[Prediction]:
        return parallel_map(lambda member: member.classify(table), self.members_)

    def _columns_read(self) -> Collection[str] | None:
        return {name for member in self.members_ for name in member.columns_read()}


def mean_correction(members: Sequence[Classifier]) -> Floats | None:
    corrections = [m.correction_ for m in members if m.correction_ is not None]
    if not corrections:
        return None
    # A geometric mean, since corrections multiply; a member without one counts as 1.
    return np.prod(np.array(corrections) ** (1 / len(members)), axis=0)
