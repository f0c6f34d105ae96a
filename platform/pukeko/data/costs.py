"""What each wrong decision costs, by class name."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from pukeko.core.display import amount
from pukeko.core.errors import DataError
from pukeko.core.parameters import Param
from pukeko.core.storable import storable
from pukeko.data.arrays import Floats, ratio, shares, totals
from pukeko.data.labels import label_of, number_in, position

type CostsLike = Costs | Mapping[Any, Any] | Iterable[Sequence[Any]]

CostsByClass = Annotated[
    dict[Any, Any] | None,
    Param('By actual and predicted class, as {"bad": {"good": 5}}. None takes the table\'s.'),
]


@storable("costs")
@dataclass(frozen=True)
class Costs:
    """(actual, predicted, cost) entries. An unlisted error costs 1, a right decision 0."""

    entries: tuple[tuple[str, str, float], ...] = ()

    @classmethod
    def of(cls, costs: CostsLike, classes: Sequence[str]) -> "Costs":
        """Read `{(actual, predicted): cost}`, `{actual: {predicted: cost}}` or triples."""
        entries: dict[tuple[str, str], float] = {}
        for actual, predicted, value in _triples(costs):
            pair = (
                classes[position(actual, classes, "class")],
                classes[position(predicted, classes, "class")],
            )
            cost = number_in(label_of(value))
            if cost is None:
                raise DataError(f"A cost must be a finite number, not {value!r}.")
            if not math.isclose(entries.setdefault(pair, cost), cost):
                raise DataError(f"Two costs are given for calling {pair[0]!r} {pair[1]!r}.")
        return cls(tuple((*pair, cost) for pair, cost in entries.items()))

    def __bool__(self) -> bool:
        return bool(self.entries)

    def __str__(self) -> str:
        listed = (f"{amount(cost)} for {a} called {p}" for a, p, cost in self.entries)
        return f"{'; '.join(listed)}; 1 for any other error"

    def matrix(self, classes: Sequence[str]) -> Floats:
        """Shape (actual, predicted), in the order of `classes`."""
        matrix = 1 - np.eye(len(classes))
        for actual, predicted, cost in self.entries:
            matrix[position(actual, classes, "class"), position(predicted, classes, "class")] = cost
        return matrix


def least_cost_scores(probabilities: Floats, costs: Floats) -> Floats:
    """Scores whose largest is the class of least expected cost.

    Each is the expected saving over the worst decision, so even costs leave probabilities as
    they are.
    """
    savings = (costs.max(axis=1, keepdims=True) - costs).T
    scores = shares(np.column_stack([totals(probabilities * saving) for saving in savings]))
    return np.where(totals(scores)[:, None] > 0, scores, probabilities)


def regrets(costs: Floats) -> Floats:
    """What it costs to get each class wrong, as a share of the most. None is quite 0."""
    sums = totals(costs - costs.min(axis=1, keepdims=True))
    return np.maximum(ratio(sums, sums.max(), 1.0), 1e-9)


def by_class(values: Mapping[Any, float], classes: Sequence[str], otherwise: float) -> Floats:
    """Put figures that are given by class name in the order of `classes`."""
    ordered = np.full(len(classes), otherwise, np.float64)
    for label, value in values.items():
        ordered[position(label, classes, "class")] = value
    return ordered


def _triples(costs: Any) -> list[tuple[Any, Any, Any]]:
    try:
        if isinstance(costs, Mapping):
            flat: list[Any] = []
            for key, value in costs.items():
                if isinstance(value, Mapping):
                    flat += [(key, *entry) for entry in value.items()]
                else:
                    flat.append((*key, value) if isinstance(key, tuple) else (key, value))
            costs = flat
        return [(a, p, cost) for a, p, cost in getattr(costs, "entries", costs)]
    except (TypeError, ValueError):
        raise DataError(
            'Give costs by actual and predicted class, as in {"bad": {"good": 5}}.'
        ) from None
