"""The kernel that grows a random tree, by Gini's index.

It goes depth first and counts only the columns that are drawn. A forest's trees are too deep, and
their nodes too small, for the level-by-level growth of other trees.
"""

import numpy as np

from pukeko.data.arrays import Flags, Floats, Ints
from pukeko.toolkit.kernels import kernel, signed, trailing_zeros, unsigned as u
from pukeko.toolkit.trees.splits import Stop

COLUMN, FIRST_CHILD, FALLBACK, SIZE, STOP = range(5)
N_FIELDS = 5
PURE, DEPTH, SMALL_NODE, NO_SPLIT = map(
    int, (Stop.PURE, Stop.DEPTH, Stop.SMALL_NODE, Stop.NO_SPLIT)
)
LABEL = 2**32 - 1


@kernel
def _line_up_labels(cells: Ints, amounts: Floats, n_cells: int, shift: int, by_class: int) -> None:
    """Put a nominal column's cells in order of each label's share of one class."""
    keys, start = np.empty(n_cells), 0
    while start < n_cells:
        end, own, total = start, 0.0, 0.0
        while end < n_cells and cells[end] >> shift == cells[start] >> shift:
            own += amounts[end] * (cells[end] & ((1 << shift) - 1) == by_class)
            total += amounts[end]
            end += 1
        for at in range(start, end):
            keys[at] = own / total
        start = end
    order = np.argsort(keys, kind="mergesort")
    old_cells, old_amounts = cells[:n_cells].copy(), amounts[:n_cells].copy()
    for at in range(n_cells):
        cells[at], amounts[at] = old_cells[order[at]], old_amounts[order[at]]


@kernel
def grow(
    bins: Ints,
    n_bins: Ints,
    is_nominal: Flags,
    class_bits: int,
    items: Ints,
    weights: Floats,
    n_drawn: int,
    least: float,
    max_depth: int,
    seed: int,
    nodes: Ints,
    counts: Floats,
) -> tuple[int, Ints]:
    """Fill `nodes` and `counts`, and return their number and the splits' (node, bin, branch).

    An item is row << 32 | class, and a cell is bin << class_bits | class.
    """
    n_columns, n_classes, state = len(bins), counts.shape[1], u(seed)
    shift, class_mask, most_bins = u(class_bits), u((1 << class_bits) - 1), 1
    for size in n_bins:
        most_bins = max(most_bins, size)
    room = most_bins << class_bits
    histogram, amounts = np.zeros(room), np.empty(room + 1)
    # A bit for each filled cell, and a bit for each word of those that is not 0.
    words, marks = np.zeros(room // 64 + 1, np.uint64), np.zeros(room // 4096 + 1, np.uint64)
    cells, best_cells = np.empty(room + 1, np.uint32), np.empty(room + 1, np.uint32)
    left, sides = np.empty(n_classes), np.zeros(most_bins, np.uint8)
    spare_items, spare_weights = np.empty(len(items) + 1, np.uint64), np.empty(len(items) + 1)
    slots: Ints = np.empty((2 * len(items) + most_bins, 3), np.int32)
    # Those found constant at a node come first, and stay so for all below it.
    columns = np.arange(n_columns)
    # Nodes to split, as (node, start, end, depth, constant columns).
    stack, height, n_nodes, n_slots = np.zeros((len(items) + 1, 5), np.int64), 1, 1, 0
    stack[0, 2] = len(items)
    for at in range(len(items)):
        counts[0, items[at] & u(LABEL)] += weights[at]

    while height:
        height -= 1
        node, start, end = stack[height, 0], u(stack[height, 1]), u(stack[height, 2])
        depth, n_constant = stack[height, 3], stack[height, 4]
        total = squares = 0.0
        n_present = commonest = signed(0)
        for label in range(n_classes):
            total += counts[node, label]
            squares += counts[node, label] ** 2
            n_present += counts[node, label] > 0
            commonest = label if counts[node, label] > counts[node, commonest] else commonest
        if n_present < 2 or total < 2 * least or depth >= max_depth:
            nodes[node, STOP] = (
                PURE if n_present < 2 else DEPTH if depth >= max_depth else SMALL_NODE
            )
            continue

        record, best_column, best_cut, n_best, missing_side = -1.0, -1, u(0), u(0), 0
        n_open, n_known_constant, n_tried = n_columns, n_constant, 0
        while n_open > n_constant and (n_tried < n_drawn or best_column < 0):
            n_tried += 1
            state = state * u(6364136223846793005) + u(1442695040888963407)
            drawn = signed((state >> u(32)) * u(n_known_constant + n_open - n_constant) >> u(32))
            if drawn < n_known_constant:
                n_known_constant -= 1
                continue
            drawn += n_constant - n_known_constant
            column, n_cells = u(columns[drawn]), u(0)
            size = u(n_bins[column]) << shift
            if end - start > size:
                for at in range(start, end):
                    cell = u(bins[column, items[at] >> u(32)]) << shift | items[at] & u(LABEL)
                    histogram[cell] += weights[at]
                for cell in range(size):
                    cells[n_cells], amounts[n_cells] = cell, histogram[cell]
                    n_cells += u(histogram[cell] != 0)
                    histogram[cell] = 0
            else:
                for at in range(start, end):
                    cell = u(bins[column, items[at] >> u(32)]) << shift | items[at] & u(LABEL)
                    histogram[cell] += weights[at]
                    words[cell >> u(6)] |= u(1) << (cell & u(63))
                    marks[cell >> u(12)] |= u(1) << (cell >> u(6) & u(63))
                for top in range((size - u(1) >> u(12)) + u(1)):
                    marked, marks[top] = marks[top], 0
                    while marked:
                        bit = u(trailing_zeros(marked))
                        word = u(top) << u(6) | bit
                        cell = word << u(6) | u(trailing_zeros(words[word]))
                        words[word] &= words[word] - u(1)
                        marked ^= u(words[word] == 0) << bit
                        cells[n_cells], amounts[n_cells] = cell, histogram[cell]
                        n_cells += u(1)
                        histogram[cell] = 0
            if cells[0] >> shift == cells[n_cells - u(1)] >> shift:
                columns[drawn], columns[n_constant] = columns[n_constant], column
                n_constant += 1
                continue
            n_open -= 1
            columns[drawn], columns[n_open] = columns[n_open], column

            first_known = u(0)
            if is_nominal[column]:
                _line_up_labels(cells, amounts, signed(n_cells), class_bits, commonest)
            else:
                while cells[first_known] >> shift == 0:
                    first_known += u(1)
            # Missing values are tried on the left, then on the right.
            for side in range(2 if first_known else 1):
                for label in range(n_classes):
                    left[label] = 0.0
                left_weight = left_squares = products = 0.0
                for at in range(first_known * u(side), n_cells - u(1)):
                    own, amount = cells[at] & class_mask, amounts[at]
                    left_squares += (2 * left[own] + amount) * amount
                    products += counts[node, own] * amount
                    left[own] += amount
                    left_weight += amount
                    right_weight = total - left_weight
                    purity = left_squares * total + (squares - 2 * products) * left_weight
                    is_better = purity > record * left_weight * right_weight
                    is_better &= (cells[at] >> shift != cells[at + u(1)] >> shift) & (
                        at >= first_known
                    )
                    if is_better & (min(left_weight, right_weight) >= least):
                        record = purity / (left_weight * right_weight) * (1 + 1e-12)
                        best_column, best_cut = signed(column), u(at)
                        missing_side = side if first_known else signed(right_weight > left_weight)
            if best_column == signed(column):
                if not is_nominal[column]:
                    best_cells[0], best_cells[1] = cells[best_cut], cells[best_cut + u(1)]
                    continue
                n_best = n_cells
                for at in range(n_cells):
                    best_cells[at] = cells[at]
        if best_column < 0:
            nodes[node, STOP] = NO_SPLIT
            continue

        if n_slots + most_bins > len(slots):
            slots = np.concatenate((slots, slots))
        column, first_slot = u(best_column), n_slots
        highest_left = best_cells[0] >> shift
        if is_nominal[column]:
            for at in range(n_best):
                sides[best_cells[at] >> shift] = 2 + (at > best_cut)
            missing_side = sides[0] - 2 if sides[0] > 1 else missing_side
            for own_bin in range(n_bins[column]):
                if own_bin and sides[own_bin] > 1:
                    slots[n_slots, 0], slots[n_slots, 1] = node, own_bin
                    slots[n_slots, 2] = sides[own_bin] - 2
                    n_slots += 1
                sides[own_bin] &= 1
        else:
            for side in range(2):
                slots[n_slots, 0], slots[n_slots, 1] = node, best_cells[side] >> shift
                slots[n_slots, 2] = side
                n_slots += 1
        nodes[node, COLUMN], nodes[node, FIRST_CHILD] = column, n_nodes
        nodes[node, FALLBACK], nodes[node, SIZE] = missing_side, n_slots - first_slot

        middle, n_right, by_label = start, u(0), is_nominal[column]
        for at in range(start, end):
            item, weight = items[at], weights[at]
            own_bin = bins[column, item >> u(32)]
            goes = u(sides[own_bin]) if by_label else u(own_bin > highest_left)
            goes |= u(own_bin == 0) & u(missing_side)
            items[middle] = spare_items[n_right] = item
            weights[middle] = spare_weights[n_right] = weight
            middle, n_right = middle + u(1) - goes, n_right + goes
            counts[u(n_nodes) + goes, item & u(LABEL)] += weight
        for at in range(n_right):
            items[middle + at], weights[middle + at] = spare_items[at], spare_weights[at]
        for side in range(2):
            stack[height, 0], stack[height, 3], stack[height, 4] = n_nodes, depth + 1, n_constant
            stack[height, 1], stack[height, 2] = (middle, end) if side else (start, middle)
            height, n_nodes = height + 1, n_nodes + 1
    return n_nodes, slots[:n_slots]
