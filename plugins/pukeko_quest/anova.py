"""Whether the classes differ in an ordered column's mean, or in its spread."""

import numpy as np

from pukeko import Floats, Ints
from pukeko.toolkit.kernels import kernel, unsigned as u

F, LEVENE, DF, DF_WITHIN = 0, 2, 3, 4


@kernel
def _f_statistic(sizes: Floats, sums: Floats, squares: float, df: float, within_df: float) -> float:
    """From each class's weight and sum, and the sum of squares of all."""
    explained = total = 0.0
    for label in range(len(sizes)):
        explained += sums[label] ** 2 / sizes[label] if sizes[label] else 0.0
        total += sums[label]
    between, noise = explained - total**2 / (within_df + df + 1), 1e-13 * squares
    return between / df / (max(squares - explained, noise) / within_df) if between > noise else 0.0


@kernel
def analyse(
    columns: Ints,
    nodes: Ints,
    starts: Ints,
    ranks: Ints,
    labels: Ints,
    weights: Floats,
    values: Floats,
    offsets: Ints,
    n_classes: int,
    least: float,
    found: Floats,
    with_levene: bool,
) -> None:
    """Fill in F and Levene's F, for the columns that a cut can leave `least` on each side of."""
    sizes, sums = np.empty(n_classes), np.empty(n_classes)
    means, distances = np.empty(n_classes), np.empty(n_classes)
    lanes = np.zeros((n_classes, 4, 2))
    for pair in range(len(columns)):
        column, node = columns[pair], nodes[pair]
        start, end, offset = u(starts[pair]), u(starts[pair + 1]), u(offsets[column])
        while start < end and ranks[start] == 0:
            start += u(1)
        if start == end:
            continue
        for label in range(n_classes):
            sizes[label] = sums[label] = distances[label] = 0.0
        # Values are taken about a middle one, so that their squares keep their digits.
        centre = values[offset + ranks[(start + end) >> u(1)]]
        total = squares = first_side = 0.0
        for cell in range(start, end - u(1)):
            first_side += weights[cell]
            if first_side >= least and ranks[cell] != ranks[cell + u(1)]:
                break
        else:
            continue
        for cell in range(start, end):
            value, weight = values[offset + ranks[cell]] - centre, weights[cell]
            # An addition waits for the last one to the same place, so lanes take turns.
            lanes[labels[cell], u(cell) & u(3), 0] += weight
            lanes[labels[cell], u(cell) & u(3), 1] += weight * value
            squares += weight * value * value
        df = -1.0
        for label in range(n_classes):
            for lane in range(4):
                sizes[label] += lanes[label, lane, 0]
                sums[label] += lanes[label, lane, 1]
                lanes[label, lane, 0] = lanes[label, lane, 1] = 0.0
            total += sizes[label]
            df += sizes[label] > 0
            means[label] = centre + sums[label] / sizes[label]
        if total - first_side < least or df < 1 or total <= df + 1:
            continue
        df_within = total - df - 1
        found[F, column, node] = _f_statistic(sizes, sums, squares, df, df_within)
        found[DF, column, node], found[DF_WITHIN, column, node] = df, df_within
        if not with_levene:
            continue
        within = 0.0
        for cell in range(start, end):
            distance = abs(values[offset + ranks[cell]] - means[labels[cell]])
            distances[labels[cell]] += weights[cell] * distance
            within += weights[cell] * distance * distance
        found[LEVENE, column, node] = _f_statistic(sizes, distances, within, df, df_within)
