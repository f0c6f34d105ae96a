"""The cube method's random walk, from inclusion probabilities to a sample.

It keeps a basis of undecided rows with the inverse of their auxiliary values, as the simplex
method does. One more row then gives a direction that changes no total, and a step along it decides
a row. Landing gives up one total at a time, by letting in a slack that can take any value.

The labels of one column may be strata, whose totals need no room in the inverse. Each stratum has
a key row, which makes up for the moves of the others, and they count by their difference from it.
"""

import numpy as np

from pukeko import Floats, Ints
from pukeko.toolkit.kernels import kernel, signed

EMPTY = -1
# Rounding builds up in the inverse, so it is made afresh after this many pivots for each total.
PIVOTS_PER_TOTAL = 20
NEGLIGIBLE = 1e-9


@kernel
def walk(
    chances: Floats,
    rows: Ints,
    values: Floats,
    totals: Ints,
    n_totals: int,
    strata: Ints,
    sizes: Floats,
    draws: Floats,
) -> None:
    """Move the `chances` of `rows`, last first, to 0 or 1 without changing their expectations.

    A row adds each of its `values` to the total at the same place in `totals`, unless that is
    `n_totals`, and its size to its stratum, unless that is EMPTY. Rows beyond `chances` are slacks.
    `draws` are uniform, one for each of `rows`.
    """
    # After the basis proper come the keys that the step in hand moves.
    basis, parts = np.full(2 * n_totals + 1, EMPTY), np.empty(2 * n_totals + 1)
    inverse, keys = np.eye(n_totals), np.full(len(strata), EMPTY)
    key_places = keys.copy()
    waiting, n_waiting = np.concatenate((rows, basis)), len(rows)
    n_pivots = n_steps = 0
    while n_waiting:
        if n_pivots > PIVOTS_PER_TOTAL * n_totals:
            inverse, n_pivots = np.eye(n_totals), 0
            for place in range(n_totals):
                waiting[n_waiting] = basis[place]
                n_waiting, basis[place] = n_waiting + (basis[place] != EMPTY), EMPTY
        n_waiting -= 1
        row = waiting[n_waiting]
        if strata[row] != EMPTY and keys[strata[row]] == EMPTY:
            keys[strata[row]] = row
            continue
        parts[:n_totals] = 0
        _add_parts(inverse, values, totals, row, 1.0, parts)
        if strata[row] != EMPTY:
            key = keys[strata[row]]
            _add_parts(inverse, values, totals, key, -sizes[row] / sizes[key], parts)

        free, largest = signed(EMPTY), 1e-7
        for place in range(n_totals):
            if basis[place] == EMPTY and abs(parts[place]) > largest:
                free, largest = place, abs(parts[place])
        if free != EMPTY:
            _pivot(inverse, free, parts)
            basis[free] = row
            continue

        n_moved = _with_keys(basis, parts, row, strata, sizes, keys, key_places)
        stopped = _step(chances, row, basis, parts, n_moved, draws[n_steps])
        n_steps += 1
        if stopped >= n_totals:
            key, key_part = basis[stopped], parts[stopped]
            stopped = _swap_key(inverse, basis, key, strata, sizes)
            keys[strata[key]] = row if stopped == EMPTY else basis[stopped]
            if stopped != EMPTY:
                parts[stopped] = key_part
        if stopped != EMPTY:
            _pivot(inverse, stopped, parts)
            basis[stopped], n_pivots = row, n_pivots + 1


@kernel
def _add_parts(
    inverse: Floats, values: Floats, totals: Ints, row: int, factor: float, parts: Floats
) -> None:
    """Express a row's values as parts of the basis rows'."""
    for at in range(values.shape[1]):
        if totals[row, at] < len(inverse):
            total, value = totals[row, at], factor * values[row, at]
            for place in range(len(inverse)):
                parts[place] += value * inverse[total, place]


@kernel
def _with_keys(
    basis: Ints, parts: Floats, row: int, strata: Ints, sizes: Floats, keys: Ints, places: Ints
) -> int:
    """Append the keys that must move to keep the strata's totals. Return the new length."""
    n_totals = n_moved = len(basis) // 2
    for place in range(n_totals + 1):
        mover, part = (basis[place], parts[place]) if place < n_totals else (row, -1.0)
        if abs(part) > NEGLIGIBLE and mover != EMPTY and strata[mover] != EMPTY:
            stratum = strata[mover]
            if places[stratum] == EMPTY:
                places[stratum], basis[n_moved], parts[n_moved] = n_moved, keys[stratum], 0
                n_moved += 1
            parts[places[stratum]] -= part * sizes[mover] / sizes[keys[stratum]]
    for place in range(n_totals, n_moved):
        places[strata[basis[place]]] = EMPTY
    return n_moved


@kernel
def _step(chances: Floats, row: int, basis: Ints, parts: Floats, n_moved: int, draw: float) -> int:
    """Move the row up or down until some row is decided. Return its place, if it is another."""
    first_slack = len(chances)
    up, down = (np.inf, np.inf) if row >= first_slack else (1 - chances[row], chances[row])
    stops_up = stops_down = signed(EMPTY)
    for place in range(n_moved):
        size = abs(parts[place])
        if size > NEGLIGIBLE and EMPTY < basis[place] < first_slack:
            own = chances[basis[place]]
            ahead, behind = (own, 1 - own) if parts[place] > 0 else (1 - own, own)
            if ahead < up * size:
                up, stops_up = ahead / size, place
            if behind < down * size:
                down, stops_down = behind / size, place
    if up == np.inf:
        return EMPTY
    rises = draw * (up + down) < down
    step = up if rises else -down
    for place in range(n_moved):
        if abs(parts[place]) > NEGLIGIBLE and EMPTY < basis[place] < first_slack:
            chances[basis[place]] = min(max(chances[basis[place]] - step * parts[place], 0), 1)
    if row < first_slack:
        chances[row] = min(max(chances[row] + step, 0), 1)
    return stops_up if rises else stops_down


@kernel
def _swap_key(inverse: Floats, basis: Ints, key: int, strata: Ints, sizes: Floats) -> int:
    """Give a key the place in the inverse of a basis row of its stratum, if any. Return that."""
    chosen = signed(EMPTY)
    for place in range(len(inverse)):
        if basis[place] != EMPTY and strata[basis[place]] == strata[key]:
            chosen = place if chosen == EMPTY else chosen
            factor = sizes[basis[place]] / sizes[key]
            for line in range(len(inverse)):
                so_far = inverse[line, chosen] if place != chosen else 0.0
                inverse[line, chosen] = so_far - factor * inverse[line, place]
    return chosen


@kernel
def _pivot(inverse: Floats, place: int, parts: Floats) -> None:
    for line in range(len(inverse)):
        factor = inverse[line, place] / parts[place]
        if factor != 0:
            for other in range(len(inverse)):
                inverse[line, other] -= factor * parts[other]
            inverse[line, place] = factor
