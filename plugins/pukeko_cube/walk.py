"""The cube method's random walk, from inclusion probabilities to a sample.

It keeps a basis of undecided rows with the inverse of their auxiliary values, as the simplex
method does. One more row then gives a direction that changes no total, and a step along it decides
a row. Landing gives up one total at a time, by letting in a slack that can take any value.
"""

import numpy as np

from pukeko import Floats, Ints
from pukeko.toolkit.kernels import kernel, signed

EMPTY = -1
# Rounding builds up in the inverse, so it is made afresh after this many pivots for each total.
PIVOTS_PER_TOTAL = 20


@kernel
def _pivot(inverse: Floats, place: int, parts: Floats) -> None:
    for line in range(len(inverse)):
        factor = inverse[line, place] / parts[place]
        if factor != 0:
            for other in range(len(parts)):
                inverse[line, other] -= factor * parts[other]
            inverse[line, place] = factor


@kernel
def walk(
    chances: Floats, rows: Ints, values: Floats, totals: Ints, n_totals: int, draws: Floats
) -> None:
    """Move the `chances` of `rows` to 0 or 1, without changing their expectations.

    A row adds each of its `values` to the total at the same place in `totals`, unless that is
    `n_totals`. The last total is given up first. `draws` are uniform, one for each row and total.
    """
    slack = len(chances)
    inverse, basis, parts = np.eye(n_totals), np.full(n_totals, EMPTY), np.empty(n_totals)
    waiting, n_waiting = np.concatenate((rows, basis)), len(rows)
    n_pivots, n_steps, n_kept = 0, 0, n_totals
    while n_waiting or n_kept:
        if n_waiting and n_pivots > PIVOTS_PER_TOTAL * n_totals:
            inverse, n_pivots = np.eye(n_totals), 0
            for place in range(n_totals):
                waiting[n_waiting] = basis[place]
                n_waiting, basis[place] = n_waiting + (basis[place] != EMPTY), EMPTY
        if n_waiting:
            n_waiting -= 1
            row = waiting[n_waiting]
            parts[:] = 0
            for at in range(values.shape[1]):
                if totals[row, at] < n_totals:
                    total, value = totals[row, at], values[row, at]
                    for place in range(n_totals):
                        parts[place] += value * inverse[total, place]
        else:
            row, n_kept = slack, n_kept - 1
            for place in range(n_totals):
                parts[place] = inverse[n_kept, place]

        free, largest = signed(EMPTY), 1e-7
        for place in range(n_totals):
            if basis[place] == EMPTY and abs(parts[place]) > largest:
                free, largest = place, abs(parts[place])
        if free != EMPTY:
            _pivot(inverse, free, parts)
            basis[free] = row
            continue

        # How far the row's chance can rise or fall, and which place in the basis stops it.
        up, down = (np.inf, np.inf) if row == slack else (1 - chances[row], chances[row])
        stops_up = stops_down = signed(EMPTY)
        for place in range(n_totals):
            size = abs(parts[place])
            if size > 1e-9 and EMPTY < basis[place] < slack:
                own = chances[basis[place]]
                ahead, behind = (own, 1 - own) if parts[place] > 0 else (1 - own, own)
                if ahead < up * size:
                    up, stops_up = ahead / size, place
                if behind < down * size:
                    down, stops_down = behind / size, place
        if up == np.inf:
            continue
        rises = draws[n_steps] * (up + down) < down
        step, stopped, n_steps = (
            up if rises else -down,
            stops_up if rises else stops_down,
            n_steps + 1,
        )
        for place in range(n_totals):
            if abs(parts[place]) > 1e-9 and EMPTY < basis[place] < slack:
                chances[basis[place]] = min(max(chances[basis[place]] - step * parts[place], 0), 1)
        if row != slack:
            chances[row] = min(max(chances[row] + step, 0), 1)
        if stopped != EMPTY:
            _pivot(inverse, stopped, parts)
            basis[stopped], n_pivots = row, n_pivots + 1
