"""The best way to merge a run of small bins, by dynamic programming."""

import math

import numpy as np

from pukeko.data.arrays import Floats, Ints
from pukeko.toolkit.binning import n_log_n
from pukeko.toolkit.kernels import kernel

# The way that the bad rate goes from each bin to the next, in one phase or two. 0 is either.
SHAPES: dict[str, list[tuple[int, ...]]] = {
    "rising": [(1,)],
    "falling": [(-1,)],
    "monotone": [(1,), (-1,)],
    "turning": [(1, -1), (-1, 1)],
    "free": [(0,)],
}
# The trend turns only if a monotone one keeps less than this share of the gain, and also loses
# more than this much deviance, which chance seldom gives.
ENOUGH, CLEAR_LOSS = 0.9, 20.0


def merged(counts: Floats, trend: str, least: float, price: float, most: int) -> Ints:
    """Where each bin but the first starts, among lines of (good, bad) weights.

    A bin weighs at least `least`, and must lower the deviance by `price`.
    """
    running = np.vstack([np.zeros(2), np.cumsum(counts, axis=0)])
    deviances = _deviances(running, least * (1 - 1e-9))
    if not len(counts) or math.isinf(deviances[0, -1]):
        return np.empty(0, np.intp)

    def best(shapes: str) -> tuple[float, Ints]:
        found = [_search(running, deviances, np.array(own), price) for own in SHAPES[shapes]]
        return min(found, key=lambda own: round(own[0], 6))

    while True:
        loss, starts = best("monotone" if trend == "auto" else trend)
        if trend == "auto":
            whole, (less, others) = deviances[0, -1] + price, best("turning")
            if loss - less > max(CLEAR_LOSS, (1 - ENOUGH) * (whole - less)):
                starts = others
        if len(starts) < most:
            return starts
        price = 1.25 * price + 0.5


def _deviances(running: Floats, least: float) -> Floats:
    """Of a bin from each start to each end. Infinite where there can be none."""
    good, bad = (np.maximum(own - own[:, None], 0) for own in running.T)
    good_part, bad_part, whole = map(n_log_n, (good, bad, good + bad))
    return np.where(good + bad >= max(least, 1e-300), 2 * (whole - good_part - bad_part), np.inf)


@kernel
def _search(running: Floats, deviances: Floats, ways: Ints, price: float) -> tuple[float, Ints]:
    size = len(running)
    # By phase, and the end and the start of the last bin: the least loss, and what came before.
    losses = np.full((len(ways), size, size), np.inf)
    before = np.zeros((len(ways), size, size), np.int64)
    rates = np.zeros((size, size))
    for end in range(1, size):
        for start in range(end):
            own = deviances[start, end] + price
            if own == np.inf:
                break
            bad = running[end, 1] - running[start, 1]
            rates[end, start] = rate = bad / (bad + running[end, 0] - running[start, 0])
            if not start:
                losses[0, end, 0] = own
            for phase in range(len(ways)):
                least, choice = losses[phase, end, start] - own, 0
                for last in range(phase + 1):
                    for first in range(start):
                        loss, rise = losses[last, start, first], rate - rates[start, first]
                        if loss < least - 1e-9 and (not ways[phase] or ways[phase] * rise > 1e-12):
                            least, choice = loss, last * size + first
                losses[phase, end, start], before[phase, end, start] = least + own, choice
    place, loss = 0, np.inf
    for at in range(len(ways) * size):
        if losses[at // size, size - 1, at % size] < loss - 1e-9:
            place, loss = at, losses[at // size, size - 1, at % size]
    starts, end, n_starts = np.zeros(size, np.int64), size - 1, 0
    while place % size:
        n_starts += 1
        starts[size - n_starts] = place % size
        place, end = before[place // size, end, place % size], place % size
    return loss, starts[size - n_starts :]
