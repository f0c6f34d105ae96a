"""Names for the array types that pass between layers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
type Floats = NDArray[np.float64]
type Ints = NDArray[np.integer[Any]]
type Flags = NDArray[np.bool_]


def shares(weights: Array) -> Floats:
    """Scale the last axis to sum to 1. Where it sums to 0, it stays 0."""
    return ratio(weights, weights.sum(axis=-1, keepdims=True))


def ratio(part: Any, whole: Any, otherwise: float = 0.0) -> Floats:
    """Divide, with `otherwise` wherever `whole` is 0."""
    result = np.full(np.broadcast(part, whole).shape, otherwise)
    return np.divide(part, whole, out=result, where=np.asarray(whole) != 0)


def first_largest(values: Floats) -> Ints:
    """Index the largest entry of each row. Rounding noise does not decide a tie."""
    # Column by column, since numpy is slow to reduce over a short last axis.
    best, top = np.zeros(len(values), np.int32), values[:, 0].copy()
    for column in range(1, values.shape[1]):
        np.copyto(best, column, where=values[:, column] > top + 1e-12)
        np.maximum(top, values[:, column], out=top)
    return best
