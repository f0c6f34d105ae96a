"""What a model made of some test rows."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from pukeko.data.arrays import Array, Floats, Ints
from pukeko.toolkit.ranking import Ranking

BY_ROW = ("rows", "weights", "actual", "predicted", "outputs", "baseline")


@dataclass(frozen=True, eq=False)
class Outcome:
    """For a numeric target there are no `classes`, and `outputs` has one column."""

    # Row numbers in the table that was tested.
    rows: Ints
    weights: Floats
    # Positions in `classes`, or numbers.
    actual: Array
    predicted: Array
    # Shape (rows, classes): the probabilities, and those of a model that knows only the average.
    outputs: Floats
    baseline: Floats
    classes: tuple[str, ...]
    positive: int | None
    # Shape (actual, predicted).
    costs: Floats
    n_trained: int = 0
    _rankings: dict[int, Ranking] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def pooled(cls, parts: Sequence["Outcome"]) -> "Outcome":
        if len(parts) == 1:
            return parts[0]
        joined = {name: np.concatenate([getattr(part, name) for part in parts]) for name in BY_ROW}
        return replace(parts[0], **joined)

    @functools.cached_property
    def n(self) -> float:
        return float(self.weights.sum())

    def mean(self, by_row: Floats) -> float:
        return float((by_row * self.weights).sum() / self.n)

    @functools.cached_property
    def confusion(self) -> Floats:
        """Weights, of shape (actual, predicted)."""
        size = len(self.classes)
        cells = np.bincount(self.actual * size + self.predicted, self.weights, size * size)
        return cells.reshape(size, size).astype(np.float64)

    @functools.cached_property
    def class_weights(self) -> Floats:
        return self.confusion.sum(axis=1)

    @functools.cached_property
    def ideal_outputs(self) -> Floats:
        if not self.classes:
            return self.actual[:, None]
        return np.eye(len(self.classes)).take(self.actual, axis=0)

    @functools.cached_property
    def errors(self) -> tuple[float, float]:
        """The mean absolute and the mean squared error of the outputs."""
        return self._errors_of(self.outputs)

    @functools.cached_property
    def baseline_errors(self) -> tuple[float, float]:
        return self._errors_of(self.baseline)

    def _errors_of(self, outputs: Floats) -> tuple[float, float]:
        gaps, scale = np.abs(outputs - self.ideal_outputs), self.n * outputs.shape[1]
        weighted = gaps * self.weights[:, None]
        return float(weighted.sum() / scale), float((weighted * gaps).sum() / scale)

    def ranking(self, of_class: int) -> Ranking:
        """One class against the rest, by its probability."""
        if of_class not in self._rankings:
            scores = self.outputs[:, of_class]
            self._rankings[of_class] = Ranking.of(scores, self.actual == of_class, self.weights)
        return self._rankings[of_class]

    def can_rank(self, of_class: int) -> bool:
        return bool(self.class_weights[of_class]) and np.count_nonzero(self.class_weights) > 1
