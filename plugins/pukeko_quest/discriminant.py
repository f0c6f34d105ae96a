"""Where QUEST cuts the column that it has chosen."""

import math

import numpy as np

from pukeko import Flags, Floats, Ints
from pukeko.toolkit.kernels import kernel

POWER_STEPS = 200


@kernel
def _upper_classes(means: Floats, sizes: Floats) -> Flags:
    """Part the classes in two by 2-means on their means, started from the extremes."""
    present, upper = np.flatnonzero(sizes), np.zeros(len(sizes), np.bool_)
    low, high, largest = math.inf, -math.inf, present[0]
    for label in present:
        low, high = min(low, means[label]), max(high, means[label])
        largest = label if sizes[label] > sizes[largest] else largest
    if low == high or len(present) == 2:
        upper[largest] = True
        return upper
    for _ in range(len(present) + 1):
        middle, low, high, n_upper = low / 2 + high / 2, 0.0, 0.0, 0
        for label in present:
            upper[label] = means[label] > middle
            n_upper += upper[label]
            high, low = high + means[label] * upper[label], low + means[label] * ~upper[label]
        low, high = low / (len(present) - n_upper), high / n_upper
    return upper


@kernel
def _cut(values: Floats, labels: Ints, weights: Floats, masses: Floats, least: float) -> float:
    """The root of the quadratic discriminant, on ascending values. NaN if no cut is allowed."""
    sizes, means = np.zeros(len(masses)), np.zeros(len(masses))
    centre, total = values[len(values) // 2], 0.0
    for at in range(len(values)):
        sizes[labels[at]] += weights[at]
        means[labels[at]] += weights[at] * (values[at] - centre)
        total += weights[at]
    n, mean, mass, variance = np.zeros(2), np.zeros(2), np.zeros(2), np.zeros(2)
    sums = means.copy()
    for label in range(len(sizes)):
        means[label] /= sizes[label]
    upper = _upper_classes(means, sizes)
    for label in range(len(sizes)):
        side = int(upper[label])
        n[side], mass[side] = n[side] + sizes[label], mass[side] + sizes[label] * masses[label]
        mean[side] += sums[label]
    mean[0], mean[1] = mean[0] / n[0], mean[1] / n[1]
    # The lowest cut, and the value above the highest, that leave `least` on each side.
    lowest, highest, beyond, below = math.nan, math.nan, math.nan, 0.0
    for at in range(len(values)):
        side = int(upper[labels[at]])
        variance[side] += weights[at] * (values[at] - centre - mean[side]) ** 2
        if at and values[at] != values[at - 1] and min(below, total - below) >= least:
            highest, beyond = values[at - 1], values[at]
            lowest = highest if math.isnan(lowest) else lowest
        below += weights[at]
    if math.isnan(lowest) or not (n[0] and n[1]):
        return math.nan

    # With x measured from the midpoint, the means are -half and +half.
    middle, half = centre + (mean[0] + mean[1]) / 2, (mean[1] - mean[0]) / 2
    first = variance[0] / (n[0] - 1) if n[0] > 1 else 0.0
    second = variance[1] / (n[1] - 1) if n[1] > 1 else 0.0
    cut = middle
    if min(first, second) > 1e-20 * (half * half + first + second):
        a, b = first - second, -2 * half * (first + second)
        odds = math.log(mass[0] / mass[1]) + math.log(second / first) / 2
        c = a * half * half + 2 * first * second * odds
        if b * b >= 4 * a * c and (a or b):
            # Of the two roots this is the nearer, in a form that also holds where a is 0.
            root = middle - 2 * c / (b + math.copysign(math.sqrt(b * b - 4 * a * c), b))
            cut = root if values[0] <= root < values[-1] else middle
    elif first != second:
        # One side is a single value, so the cut goes just beside it.
        point = centre + mean[int(second < first)]
        cut = point + (middle - point) * 1e-6
    return lowest if cut < lowest else highest if cut >= beyond else cut


@kernel
def cut_columns(
    columns: Ints,
    nodes: Ints,
    starts: Ints,
    ranks: Ints,
    labels: Ints,
    weights: Floats,
    values: Floats,
    offsets: Ints,
    masses: Floats,
    least: float,
    cuts: Floats,
) -> None:
    for pair in range(len(columns)):
        start, end = starts[pair], starts[pair + 1]
        while ranks[start] == 0:
            start += 1
        own = np.empty(end - start)
        for cell in range(start, end):
            own[cell - start] = values[offsets[columns[pair]] + ranks[cell]]
        cuts[nodes[pair]] = _cut(own, labels[start:end], weights[start:end], masses, least)


@kernel
def _coordinates(lines: Floats) -> Floats:
    """Each label's largest discriminant coordinate, by reciprocal averaging."""
    n_lines, n_classes = lines.shape
    by_line, by_class, total = np.zeros(n_lines), np.zeros(n_classes), 0.0
    scores, class_scores = np.zeros(n_lines), np.empty(n_classes)
    for label in range(n_classes):
        class_scores[label] = math.sqrt(label + 1.5)
        for line in range(n_lines):
            by_line[line] += lines[line, label]
            by_class[label] += lines[line, label]
            total += lines[line, label]
    for _ in range(POWER_STEPS):
        mean = length = change = 0.0
        for label in range(n_classes):
            mean += class_scores[label] * by_class[label] / total
        for label in range(n_classes):
            length += (class_scores[label] - mean) ** 2 * by_class[label] / total
        if length < 1e-24:
            break
        for line in range(n_lines):
            score = 0.0
            for label in range(n_classes):
                score += lines[line, label] * (class_scores[label] - mean)
            score /= by_line[line] * math.sqrt(length)
            scores[line], change = score, max(change, abs(score - scores[line]))
        if change < 1e-10:
            break
        for label in range(n_classes):
            class_scores[label] = 0.0
            for line in range(n_lines if by_class[label] else 0):
                class_scores[label] += lines[line, label] * scores[line] / by_class[label]
    return scores


@kernel
def divide_labels(
    all_lines: Floats, starts: Ints, chosen: Ints, masses: Floats, least: float, branches: Ints
) -> Flags:
    """Give each label of the chosen tables a branch, and say which tables could be divided."""
    works = np.zeros(len(chosen), np.bool_)
    for index in range(len(chosen)):
        start, end = starts[chosen[index]], starts[chosen[index] + 1]
        scores, size = _coordinates(all_lines[start:end]), (end - start) * len(masses)
        values, labels, weights = np.empty(size), np.empty(size, np.uint32), np.empty(size)
        at = 0
        for line in np.argsort(scores):
            # Labels with the same shares must not be parted by rounding.
            scores[line] = np.rint(scores[line] * 1e9) / 1e9
            for label in range(len(masses)):
                values[at], labels[at] = scores[line], label
                weights[at] = all_lines[start + line, label]
                at += 1
        cut = _cut(values, labels, weights, masses, least)
        works[index] = not math.isnan(cut)
        for line in range(end - start):
            branches[start + line] = (scores[line] > cut) != (scores[0] > cut)
    return works
