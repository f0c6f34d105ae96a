"""The kernels that grow one tree on gradients, always splitting the leaf that gains the most."""

import numpy as np

from pukeko import Flags, Floats, Ints
from pukeko.toolkit.kernels import kernel, signed, unsigned as u

# What is summed over rows.
GRADIENT, CURVATURE, WEIGHT = range(3)
# What is noted of a node.
COLUMN, SIZE, FALLBACK, FIRST_CHILD, CUT, START, END, HISTOGRAM = range(8)
# A rare label's mean gradient is pulled to 0, so that it does not end up at either extreme.
LABEL_SHRINKAGE = 10.0


@kernel
def _count(
    bins: Ints, columns: Ints, offsets: Ints, rows: Ints, terms: Floats, histogram: Floats
) -> None:
    """Sum the rows' terms by bin. Two columns at once hide the wait on repeated bins."""
    histogram[:] = 0
    own = np.empty((len(rows), 3))
    for at in range(len(rows)):
        for term in range(3):
            own[at, term] = terms[rows[at], term]
    for one in range(0, len(columns), 2):
        other = min(one + 1, len(columns) - 1)
        first, second = bins[columns[one]], bins[columns[other]]
        first_at, second_at = u(offsets[one]), u(offsets[one + 1])
        for at in range(len(rows)):
            row, gradient, curvature, weight = rows[at], own[at, 0], own[at, 1], own[at, 2]
            for cell in (first_at + first[row], second_at + second[row]):
                histogram[cell, GRADIENT] += gradient
                histogram[cell, CURVATURE] += curvature
                histogram[cell, WEIGHT] += weight


@kernel
def _line_up(histogram: Floats, is_nominal: bool, empty: float, line: Ints) -> int:
    """List the known bins that hold rows, in the order in which they are cut. Count them."""
    n_held = 0
    for own_bin in range(1, len(histogram)):
        line[u(n_held)] = own_bin
        n_held += histogram[u(own_bin), WEIGHT] > empty
    if is_nominal and n_held > 2:
        held = line[:n_held].copy()
        keys = np.empty(n_held)
        for at, own_bin in enumerate(held):
            sums = histogram[own_bin]
            keys[at] = np.float32(sums[GRADIENT] / (sums[CURVATURE] + LABEL_SHRINKAGE))
        for at, place in enumerate(np.argsort(keys, kind="mergesort")):
            line[at] = held[place]
    return n_held


@kernel
def _best_split(
    histogram: Floats,
    offsets: Ints,
    is_nominal: Flags,
    whole: Floats,
    limits: tuple[float, float, float],
    line: Ints,
    node: Ints,
) -> float:
    """Note the best split in `node`, and return its gain."""
    least, ridge, empty = limits
    gradient, curvature, weight = whole[GRADIENT], whole[CURVATURE], whole[WEIGHT]
    record = before = gradient**2 / (curvature + ridge) + 1e-9
    for column in range(len(is_nominal)):
        own = histogram[offsets[column] : offsets[column + 1]]
        n_held, has_missing = _line_up(own, is_nominal[column], empty, line), own[0, WEIGHT] > empty
        for missing_side in range(1 - has_missing, 2):
            on_left = 1 - missing_side
            g, h, w = own[0, 0] * on_left, own[0, 1] * on_left, own[0, 2] * on_left
            for at in range(n_held):
                g, h, w = g + own[line[at], 0], h + own[line[at], 1], w + own[line[at], 2]
                left, right = h + ridge, curvature - h + ridge
                score = g * g * right + (gradient - g) ** 2 * left
                if (score > record * left * right) & (min(w, weight - w) >= least):
                    record = score / (left * right) * (1 + 1e-9)
                    node[COLUMN], node[CUT] = column, at
                    node[FALLBACK] = missing_side if has_missing else weight - w > w + empty
    return record - before


@kernel
def _partition(rows: Ints, bins: Ints, sides: Ints, spare: Ints) -> int:
    n_left = n_right = u(0)
    for at in range(len(rows)):
        row = rows[at]
        rows[n_left] = spare[n_right] = row
        n_left, n_right = n_left + u(1) - sides[bins[row]], n_right + sides[bins[row]]
    for at in range(n_right):
        rows[n_left + at] = spare[at]
    return signed(n_left)


@kernel
def grow(
    bins: Ints,
    n_bins: Ints,
    is_nominal: Flags,
    columns: Ints,
    terms: Floats,
    most_leaves: int,
    least: float,
    ridge: float,
    rate: float,
    logits: Floats,
) -> tuple[Ints, Ints, Floats, Floats]:
    """Grow a tree on some columns, and add its leaves' values to each row's logit.

    Return, level by level, the nodes, their splits' (node, bin, branch), values and gains.
    """
    offsets, by_label = np.zeros(len(columns) + 2, np.int64), np.empty(len(columns), np.bool_)
    widest = 1
    for at, column in enumerate(columns):
        offsets[at + 1], by_label[at] = offsets[at] + n_bins[column], is_nominal[column]
        widest = max(widest, n_bins[column])
    # An odd column out is counted twice, the second time past the end.
    histograms = np.empty((most_leaves, offsets[-2] + widest, 3))
    rows, spare = np.arange(len(terms)).astype(np.uint32), np.empty(len(terms), np.uint32)
    nodes, sums = np.zeros((2 * most_leaves, 8), np.int64), np.zeros((2 * most_leaves, 3))
    gains, slots = np.zeros(len(nodes)), np.empty((most_leaves * max(widest, 2), 3), np.int64)
    line, sides = np.empty(widest, np.uint32), np.empty(widest, np.uint8)
    _count(bins, columns, offsets, rows, terms, histograms[0])
    for own_bin in range(offsets[1]):
        for term in range(3):
            sums[0, term] += histograms[0, own_bin, term]
    limits = least, ridge, 1e-12 * sums[0, WEIGHT]
    nodes[0, END], n_nodes, n_slots = len(rows), 1, 0
    gains[0] = _best_split(histograms[0], offsets, by_label, sums[0], limits, line, nodes[0])

    for n_leaves in range(1, most_leaves):
        best, record = -1, 0.0
        for at in range(n_nodes):
            if not nodes[at, SIZE] and gains[at] > record:
                best, record = at, gains[at] * (1 + 1e-9)
        if best < 0:
            break
        node, left, right = nodes[best], n_nodes, n_nodes + 1
        drawn, cut, parents = node[COLUMN], node[CUT], histograms[node[HISTOGRAM]]
        own = parents[offsets[drawn] : offsets[drawn + 1]]
        n_held = _line_up(own, by_label[drawn], limits[2], line)
        sides[:] = node[FALLBACK]
        for at in range(n_held):
            sides[line[at]] = at > cut
        for own_bin in range(len(own)):
            for term in range(3):
                sums[left + sides[own_bin], term] += own[own_bin, term]
        for at in range(len(own) - 1 if by_label[drawn] else 2):
            own_bin = at + 1 if by_label[drawn] else signed(line[min(cut + at, n_held - 1)])
            if own[own_bin, WEIGHT] > limits[2]:
                slots[n_slots, 0], slots[n_slots, 1] = best, own_bin
                slots[n_slots, 2] = sides[own_bin]
                n_slots, node[SIZE] = n_slots + 1, node[SIZE] + 1
        node[COLUMN], node[FIRST_CHILD], n_nodes = columns[drawn], left, n_nodes + 2
        start, end = node[START], node[END]
        middle = start + _partition(rows[start:end], bins[node[COLUMN]], sides, spare)
        nodes[left, START], nodes[left, END] = start, middle
        nodes[right, START], nodes[right, END] = middle, end
        small, large = (left, right) if middle - start < end - middle else (right, left)
        if n_leaves + 1 == most_leaves or max(sums[left, WEIGHT], sums[right, WEIGHT]) < 2 * least:
            continue
        # Only the smaller child is counted. The other is what is left of the parent.
        nodes[small, HISTOGRAM], nodes[large, HISTOGRAM] = n_leaves, node[HISTOGRAM]
        fewer = rows[nodes[small, START] : nodes[small, END]]
        _count(bins, columns, offsets, fewer, terms, histograms[n_leaves])
        rest, counted = parents.ravel(), histograms[n_leaves].ravel()
        for at in range(len(rest)):
            rest[at] -= counted[at]
        for at in (left, right):
            if sums[at, WEIGHT] >= 2 * least:
                own = histograms[nodes[at, HISTOGRAM]]
                gains[at] = _best_split(own, offsets, by_label, sums[at], limits, line, nodes[at])

    order, numbers, n_listed = np.zeros(n_nodes, np.int64), np.empty(n_nodes, np.int64), 1
    listed, values, credits = np.empty((n_nodes, 3), np.int64), np.zeros(n_nodes), np.zeros(n_nodes)
    for number in range(n_nodes):
        at = order[number]
        numbers[at], values[number] = number, -rate * sums[at, 0] / (sums[at, 1] + ridge)
        for field in (COLUMN, SIZE, FALLBACK):
            listed[number, field] = nodes[at, field]
        if nodes[at, SIZE]:
            order[n_listed] = nodes[at, FIRST_CHILD]
            order[n_listed + 1] = nodes[at, FIRST_CHILD] + 1
            n_listed, credits[number] = n_listed + 2, gains[at]
        else:
            for row in rows[nodes[at, START] : nodes[at, END]]:
                logits[row] += values[number]
    for at in range(n_slots):
        slots[at, 0] = numbers[slots[at, 0]]
    return listed, slots[:n_slots].copy(), values, credits
