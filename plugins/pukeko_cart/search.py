"""The best cut or subset of each column. A gain is the improvement times the root's mass."""

import numpy as np

from pukeko import Floats, Ints
from pukeko.toolkit.kernels import kernel, unsigned as u

GAIN, RANK_BELOW, RANK_ABOVE = range(3)
# The rows of `factors`: see `Impurity`.
WEIGHT, MASS, SQUARED = range(3)
# With more than two classes, all subsets are tried of up to this many labels.
MOST_ENUMERATED = 12
# Gains within this share of a node's purity are rounding noise.
NOISE = 1e-12


@kernel
def gain_of(left: Floats, known: Floats, factors: Floats, twoing: bool, least: float) -> float:
    """The gain of sending `left` one way and the rest of `known` the other; 0 if one is small."""
    left_weight = weight = left_mass = mass = purity = 0.0
    for label in range(len(known)):
        left_weight += left[label] * factors[WEIGHT, label]
        weight += known[label] * factors[WEIGHT, label]
        left_mass += left[label] * factors[MASS, label]
        mass += known[label] * factors[MASS, label]
        purity += known[label] ** 2 * factors[SQUARED, label]
    if min(left_weight, weight - left_weight) < max(least, 1e-9 * weight):
        return 0.0
    absolute = squared = 0.0
    for label in range(len(known)):
        surplus = left[label] - known[label] * left_mass / mass
        absolute += abs(surplus) * factors[MASS, label]
        squared += surplus**2 * factors[SQUARED, label]
    gain = (absolute**2 if twoing else squared) * mass / (left_mass * (mass - left_mass))
    return gain if gain > NOISE * purity / mass else 0.0


@kernel
def best_cuts(
    columns: Ints,
    nodes: Ints,
    starts: Ints,
    ranks: Ints,
    labels: Ints,
    weights: Floats,
    counts: Floats,
    factors: Floats,
    twoing: bool,
    least: float,
    found: Floats,
) -> None:
    n_classes = counts.shape[1]
    known, left = np.empty(n_classes), np.empty(n_classes)
    for pair in range(len(columns)):
        start, end = u(starts[pair]), u(starts[pair + 1])
        if ranks[start] == ranks[end - u(1)]:
            continue
        for label in range(n_classes):
            known[label], left[label] = counts[nodes[pair], label], 0.0
        while ranks[start] == 0:
            known[labels[start]] -= weights[start]
            start += u(1)
        weight = mass = squares = 0.0
        for label in range(n_classes):
            weight += known[label] * factors[WEIGHT, label]
            mass += known[label] * factors[MASS, label]
            squares += known[label] ** 2 * factors[SQUARED, label]
        # Running sums give Gini's gain without a loop over the classes.
        left_weight = left_mass = left_squares = products = 0.0
        noise = NOISE * squares / mass
        record, best = noise, end
        for cell in range(start, end - u(1)):
            own, added = labels[cell], weights[cell]
            scaled = added * factors[SQUARED, own]
            left_squares += (2 * left[own] + added) * scaled
            products += known[own] * scaled
            left[own] += added
            left_weight += added * factors[WEIGHT, own]
            left_mass += added * factors[MASS, own]
            is_cut = ranks[cell] != ranks[cell + u(1)]
            is_cut &= min(left_weight, weight - left_weight) >= least
            top = (mass * left_squares - 2 * left_mass * products) * mass + squares * left_mass**2
            bottom = left_mass * (mass - left_mass) * mass
            if is_cut & (twoing | (top > record * bottom)):
                gain = gain_of(left, known, factors, twoing, least) if twoing else top / bottom
                if gain > record:
                    record, best = gain + noise, u(cell)
        if best != end:
            found[GAIN, columns[pair], nodes[pair]] = record - noise
            found[RANK_BELOW, columns[pair], nodes[pair]] = ranks[best]
            found[RANK_ABOVE, columns[pair], nodes[pair]] = ranks[best + u(1)]


@kernel
def _move(left: Floats, lines: Floats, sides: Ints, line: int) -> None:
    """Take a label to the other side. Side 1 is the one that `left` counts."""
    sides[line] = 1 - sides[line]
    for label in range(len(left)):
        left[label] += lines[line, label] * (2 * sides[line] - 1)


@kernel
def best_subsets(
    all_lines: Floats,
    starts: Ints,
    factors: Floats,
    twoing: bool,
    least: float,
    gains: Floats,
    branches: Ints,
) -> None:
    """For two classes or a mean, the best subset is a run of the labels in order of that mean.

    For more classes and many labels, the best run by any one class is improved label by label.
    """
    for table in range(len(gains)):
        lines = all_lines[starts[table] : starts[table + 1]]
        best, n_lines = branches[starts[table] : starts[table + 1]], len(lines)
        if n_lines < 2:
            continue
        known, left = lines.sum(axis=0), np.zeros(lines.shape[1])
        sides, keys = np.zeros(n_lines, np.int64), np.empty(n_lines)
        telling = np.flatnonzero(factors[SQUARED] * ((known != 0) | (factors[MASS] == 0)))
        is_simple = len(telling) <= 2
        is_enumerated = not is_simple and n_lines <= MOST_ENUMERATED
        record = 0.0
        for by_class in telling[: 1 if is_simple or is_enumerated else len(telling)]:
            for line in range(n_lines):
                mass, sides[line] = 0.0, 0
                for label in range(len(known)):
                    mass += lines[line, label] * factors[MASS, label]
                keys[line] = lines[line, by_class] / mass
            order, left[:] = np.argsort(keys, kind="mergesort"), 0.0
            for step in range(1, 2 ** (n_lines - 1) if is_enumerated else n_lines):
                # In Gray's code each subset differs from the last by one label.
                line = int(np.log2(step & -step) + 0.5) if is_enumerated else order[step - 1]
                _move(left, lines, sides, line)
                gain = gain_of(left, known, factors, twoing, least)
                if gain > record * (1 + 1e-9):
                    record = gain
                    for line in range(n_lines):
                        best[line] = sides[line]
        improving = record > 0 and not (is_simple or is_enumerated)
        left[:], sides[:] = 0.0, 0
        for line in np.flatnonzero(best):
            _move(left, lines, sides, line)
        while improving:
            improving = False
            for line in range(n_lines):
                _move(left, lines, sides, line)
                gain = gain_of(left, known, factors, twoing, least)
                if gain > record * (1 + 1e-9):
                    record, improving = gain, True
                else:
                    _move(left, lines, sides, line)
        gains[table] = record
        for line in range(n_lines):
            best[line] = sides[line] != sides[0]
