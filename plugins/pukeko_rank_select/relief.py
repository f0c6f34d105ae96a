"""ReliefF: how much more a column differs from near rows of other classes than of one's own.

Kononenko, I. (1994). Estimating attributes: analysis and extensions of RELIEF. ECML, 171-182.
"""

import numpy as np

from pukeko import Flags, Floats, Ints, Kind, Table, parallel_map, ratio, shares
from pukeko.toolkit.kernels import kernel

ROWS_AT_ONCE = 50


def relief_f(table: Table, k: int, n_sampled: int) -> Floats:
    values = table.matrix().T
    is_nominal = np.array([column.kind is Kind.NOMINAL for column in table.inputs], np.bool_)
    # What a pair differs by if either is missing: what two rows do on average.
    usual = np.empty(len(values))
    for at, own in enumerate(values):
        known = own[~np.isnan(own)]
        if len(known) and not is_nominal[at]:
            own[:], known = ratio(own - known.min(), np.ptp(known)), ratio(known, np.ptp(known))
            own[table.inputs[at].missing] = np.nan
        usual[at] = _mean_difference(known, is_nominal[at])
    sampled = np.sort(table.rng().permutation(len(table))[:n_sampled])
    shared = values, is_nominal, usual, np.array(table.y), table.weights
    priors = shares(table.class_weights())
    parts = parallel_map(
        lambda start: _margins(*shared, priors, sampled[start : start + ROWS_AT_ONCE], k),
        range(0, len(sampled), ROWS_AT_ONCE),
    )
    return np.sum(parts, axis=0) / table.weights[sampled].sum()


def _mean_difference(known: Floats, is_nominal: bool) -> float:
    if not len(known):
        return 0.0
    if is_nominal:
        return float(1 - (shares(np.bincount(known.astype(np.intp))) ** 2).sum())
    return float(np.sort(known) @ np.arange(1 - len(known), len(known), 2) * 2 / len(known) ** 2)


@kernel
def _difference(one: float, other: float, is_nominal: bool, usual: float) -> float:
    gap = abs(one - other)
    return usual if gap != gap else min(gap, 1.0) if is_nominal else gap


@kernel
def _margins(
    values: Floats,
    is_nominal: Flags,
    usual: Floats,
    y: Ints,
    weights: Floats,
    priors: Floats,
    sampled: Ints,
    k: int,
) -> Floats:
    margins, distances = np.zeros(len(values)), np.empty(len(y))
    for row in sampled:
        distances[:] = 0
        for column in range(len(values)):
            own = values[column]
            value = values[column, row]
            by_label = is_nominal[column]
            gap = usual[column]
            for other in range(len(y)):
                distances[other] += _difference(own[other], value, by_label, gap)
        distances[row] = np.inf
        best, found = np.full((len(priors), k), np.inf), np.zeros((len(priors), k), np.int64)
        for other in range(len(y)):
            label, rank = y[other], k - 1
            if distances[other] < best[label, rank]:
                while rank and best[label, rank - 1] > distances[other]:
                    best[label, rank], found[label, rank] = (
                        best[label, rank - 1],
                        found[label, rank - 1],
                    )
                    rank -= 1
                best[label, rank], found[label, rank] = distances[other], other
        for label in range(len(priors)):
            near = found[label][best[label] < np.inf]
            part = -1.0 if label == y[row] else priors[label] / (1 - priors[y[row]])
            for other in near:
                for column in range(len(values)):
                    gap = _difference(
                        values[column, other],
                        values[column, row],
                        is_nominal[column],
                        usual[column],
                    )
                    margins[column] += weights[row] * part * gap / len(near)
    return margins
