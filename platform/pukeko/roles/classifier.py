"""The classifier role: decision scores, and probabilities that stay true to the class shares."""

import functools
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClassifierMixin

from pukeko.core.declarations import Handles, Role
from pukeko.core.errors import SpecError
from pukeko.data.arrays import Array, Floats, Ints, first_largest, ratio, shares, totals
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
    # Whether the scores are more than the probabilities before the correction for resampling.
    is_parted: bool = False

    @functools.cached_property
    def decisions(self) -> Ints:
        return first_largest(self.scores)


class Classifier(ClassifierMixin, Learner):
    """Implement `_fit` and `_scores`."""

    role = Role.CLASSIFIER
    # Unless it says so, `_fit` sees only the classes that the rows hold, and is spared a table
    # with one class or no input, as a fold or an ensemble's member may be.
    takes_absent_classes: ClassVar[bool] = False
    # The positions of the classes that `_fit` saw, and their shares if it was spared.
    seen_classes_: Ints
    constant_: Floats | None
    # What each class's score is multiplied by to undo resampling. None if there was none.
    correction_: Floats | None
    # The target's values as the caller spelt them, in declared order.
    class_values_: Array

    def _scores(self, table: Table) -> Floats:
        """Return (rows, classes) probabilities, as the training rows would have them."""
        raise self._lacking("_scores")

    def _classify(self, table: Table) -> Prediction:
        """Override this instead of `_scores` to decide otherwise than by probability."""
        seen, n_classes = self.seen_classes_, len(self.class_values_)
        own = self._scores(table) if self.constant_ is None else self.constant_
        if self.constant_ is None and not self.is_built_in():
            self._check_scores(own, (len(table), len(seen)))
        if own.shape == (len(table), n_classes):
            return self._decided(own)
        scores = np.zeros((len(table), n_classes))
        scores[:, seen] = own
        return self._decided(scores)

    def _check_scores(self, scores: Any, shape: tuple[int, int]) -> None:
        if np.shape(scores) != shape:
            problem = f"has the shape {np.shape(scores)}, but there must be a column for each class"
        elif not (scores.min(initial=0) >= 0 and np.allclose(totals(scores), 1, atol=1e-4)):
            problem = "must be at least 0 and add up to 1 in each row, as pukeko.shares makes them"
        else:
            return
        raise SpecError(f"What _scores of {self.spec_name()} returns {problem}.")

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
        weights = table.class_weights()
        self.seen_classes_ = np.flatnonzero((weights > 0) | self.takes_absent_classes)
        self.constant_ = None
        if not self.takes_absent_classes and (len(self.seen_classes_) < 2 or not table.inputs):
            self.constant_, self.encoder_ = shares(weights[self.seen_classes_]), None
        else:
            super()._learn(table.with_classes(self.seen_classes_))

    def check_loaded(self) -> None:
        if not np.isin(self.seen_classes_, range(len(self.schema_.classes))).all():
            raise ValueError("the classes do not match the target")
        if self.constant_ is None:
            super().check_loaded()

    @property
    def seen_labels(self) -> list[str]:
        return [self.schema_.classes[index] for index in self.seen_classes_]

    def columns_read(self) -> list[str]:
        self._check_fitted()
        return super().columns_read() if self.constant_ is None else []

    def summary(self) -> str:
        self._check_fitted()
        if self.constant_ is None:
            return super().summary()
        return f"There was nothing to learn: always {self.seen_labels[self.constant_.argmax()]}."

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
