"""The classifier role: decision scores, and probabilities that stay true to the class shares."""

import functools
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin

from pukeko.core.declarations import Handles, Role
from pukeko.data.arrays import Array, Floats, Ints, first_largest, ratio, shares
from pukeko.data.table import Table
from pukeko.roles import boundary, capabilities
from pukeko.roles.learner import Learner


@dataclass(frozen=True)
class Prediction:
    """Arrays of shape (rows, classes), with classes in their declared order.

    The largest score is the decision. Scores equal probabilities until resampling or costs
    part them.
    """

    scores: Floats
    probabilities: Floats

    @functools.cached_property
    def decisions(self) -> Ints:
        return first_largest(self.scores)


class Classifier(ClassifierMixin, Learner):
    """Implement `_fit` and `_scores`."""

    role = Role.CLASSIFIER
    # What each class's score is multiplied by to undo resampling. None if there was none.
    correction_: Floats | None
    # The target's values as the caller spelt them, in declared order.
    class_values_: Array

    def _scores(self, table: Table) -> Floats:
        """Return (rows, classes) probabilities, as the training rows would have them."""
        raise NotImplementedError

    def _classify(self, table: Table) -> Prediction:
        """Override this instead of `_scores` to decide otherwise than by probability."""
        return self._decided(self._scores(table))

    def _decided(self, scores: Floats) -> Prediction:
        corrected = scores if self.correction_ is None else shares(scores * self.correction_)
        return Prediction(scores, corrected)

    def classify(self, table: Table) -> Prediction:
        return self._classify(self.prepared(table))

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        super().fit(X, y, sample_weight)
        if y is not None:
            self.class_values_ = boundary.class_values(y, self.schema_.classes)
        return self

    def check_table(self, table: Table) -> None:
        capabilities.check_classes(table, self.spec_name(), self.handles())
        super().check_table(table)

    def _learn(self, table: Table) -> None:
        self.class_values_ = np.array(table.classes, object)
        self.correction_ = None
        if table.true_shares is not None:
            self.correction_ = ratio(table.true_shares, shares(table.class_weights()), 1.0)
        super()._learn(table)

    @property
    def classes_(self) -> Array:
        """The classes sorted, as scikit-learn's scorers expect them."""
        return self.class_values_[self._sorted_classes()]

    def predict(self, X: Any) -> Array:
        decisions = self.classify(self._rows(X)).decisions
        return self.class_values_[decisions]

    def predict_proba(self, X: Any) -> Floats:
        """Probabilities under the true class shares, with a column for each of `classes_`."""
        return self._in_sorted_order(self.classify(self._rows(X)).probabilities)

    def predict_scores(self, X: Any) -> Floats:
        """Decision scores, whose largest is the prediction, in the order of `classes_`."""
        return self._in_sorted_order(self.classify(self._rows(X)).scores)

    def _sorted_classes(self) -> Ints:
        try:
            return np.argsort(self.class_values_)
        except TypeError:
            return np.argsort(self.schema_.classes)

    def _in_sorted_order(self, by_class: Floats) -> Floats:
        order = self._sorted_classes()
        return by_class if (np.diff(order) > 0).all() else by_class.take(order, axis=1)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = Handles.MULTICLASS in self.handles()
        return tags
