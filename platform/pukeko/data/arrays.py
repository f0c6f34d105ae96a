"""Names for the array types that pass between layers."""

import functools
from typing import Any

import numpy as np

type Array = np.ndarray[Any, Any]
# These tell the reader, not the type checker: numpy's stubs misstate too many dtypes.
type Floats = Array
type Ints = Array
type Flags = Array

SHORT_AXIS, TIE = 8, 1e-12


def totals(by_class: Floats) -> Floats:
    """Sum the last axis. numpy is slow to reduce a short one, so that goes column by column."""
    if not 1 < by_class.shape[-1] <= SHORT_AXIS:
        return by_class.sum(axis=-1)
    return functools.reduce(np.add, by_class.T).T


def row_maxima(by_class: Floats) -> Floats:
    return functools.reduce(np.maximum, by_class.T)


def shares(weights: Array) -> Floats:
    """Scale the last axis to sum to 1. Where it sums to 0, it stays 0."""
    return ratio(weights, totals(weights)[..., None])


def rarest(sizes: Floats) -> int:
    """The position of the smallest class that has any rows; of equals, the first."""
    return int(np.where(sizes > 0, sizes, np.inf).argmin())


def softmax(logits: Floats) -> Floats:
    odds = logits - row_maxima(logits)[:, None]
    np.exp(odds, out=odds)
    odds /= totals(odds)[:, None]
    return odds


def ratio(part: Any, whole: Any, otherwise: float = 0.0) -> Floats:
    """Divide, with `otherwise` wherever `whole` is 0."""
    divides = np.asarray(whole) != 0
    if np.count_nonzero(divides) == divides.size:
        return np.asarray(np.divide(part, whole), np.float64, order="C")
    result = np.empty(np.broadcast(part, whole).shape)
    result.fill(otherwise)
    return np.divide(part, whole, out=result, where=divides)


def first_largest(values: Floats) -> Ints:
    """Index the largest entry of each row. Rounding noise does not decide a tie."""
    if values.shape[1] > SHORT_AXIS and values.flags.c_contiguous:
        top = values[np.arange(len(values)), values.argmax(axis=1)]
        return (values >= top[:, None] - TIE).argmax(axis=1).astype(np.int32)
    best, top = np.zeros(len(values), np.int32), values[:, 0].copy()
    for column in range(1, values.shape[1]):
        np.copyto(best, column, where=values[:, column] > top + TIE)
        np.maximum(top, values[:, column], out=top)
    return best
