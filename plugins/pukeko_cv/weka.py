"""The folds that Weka makes: its shuffle by `java.util.Random`, then its stratification."""

import numpy as np

from pukeko import Ints
from pukeko.toolkit.kernels import kernel

# The linear congruential generator that the Java specification prescribes.
MULTIPLIER, INCREMENT, MASK = 0x5DEECE66D, 0xB, 2**48 - 1


def weka_folds(classes: Ints | None, n_rows: int, n_folds: int, seed: int) -> Ints:
    order, places = np.arange(n_rows), np.arange(n_rows)
    _shuffle(order, (seed ^ MULTIPLIER) & MASK)
    if classes is None:
        sizes = n_rows // n_folds + (np.arange(n_folds) < n_rows % n_folds)
        places[order] = np.repeat(np.arange(n_folds), sizes)
    else:
        _gather_classes(order, classes.astype(np.int64))
        places[order] = np.arange(n_rows) % n_folds
    return places


@kernel
def _shuffle(order: Ints, state: int) -> None:
    for last in range(len(order) - 1, 0, -1):
        bound = last + 1
        while True:
            # The product overflows, but its low 48 bits are right.
            state = (state * MULTIPLIER + INCREMENT) & MASK
            bits = state >> 17
            other = (bound * bits) >> 31 if bound & last == 0 else bits % bound
            if bound & last == 0 or bits - other + last < 2**31:
                break
        order[last], order[other] = order[other], order[last]


@kernel
def _gather_classes(order: Ints, classes: Ints) -> None:
    """Bring each class together by swaps, in the order in which the classes turn up."""
    placed = 0
    while placed < len(order):
        current = classes[order[placed]]
        for at in range(placed, len(order)):
            if classes[order[at]] == current:
                order[placed], order[at] = order[at], order[placed]
                placed += 1
