from collections.abc import Collection
from typing import Annotated, Any

import numpy as np

from pukeko import Classifier, Floats, Param, Table, with_parameters
from pukeko.toolkit.formulas.terms import Value, Values


@with_parameters
class ZeroR(Classifier):
    """Predict the commonest class: the baseline that any model should beat."""

    takes_absent_classes = True

    smoothing: Annotated[float, Param("Added to each class count, as in Weka.", min=0)] = 1.0

    def _fit(self, table: Table) -> None:
        counts = table.class_weights() + self.smoothing
        self.prior_ = counts / counts.sum()

    def _scores(self, table: Table) -> Floats:
        return np.tile(self.prior_, (len(table), 1))

    def score_formulas(self, columns: Values) -> list[Value]:
        return self.prior_.tolist()

    def _columns_read(self) -> Collection[str]:
        return ()

    def _summary(self) -> list[str]:
        classes = self.schema_.classes
        shares = ", ".join(f"{label} {share:.1%}" for label, share in zip(classes, self.prior_))
        return [f"Always {classes[self.prior_.argmax()]}, with the probabilities {shares}."]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags
