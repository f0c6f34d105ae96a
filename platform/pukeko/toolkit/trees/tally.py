"""Counting a frontier's rows by value and class: all that a search for splits needs to see."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pukeko.core.monitor import check_cancelled
from pukeko.data.arrays import Flags, Floats, Ints
from pukeko.toolkit.kernels import kernel, trailing_zeros, unsigned as u

if TYPE_CHECKING:
    from pukeko.toolkit.trees.frontier import Frontier

# A column with no more (rank, class) pairs than this is counted in a histogram, whose filled
# places 64 words of 64 bits can mark. Any other is kept sorted within each node.
HISTOGRAM_SIZE = 64 * 64
# Cells are handed over in batches of about this many, which stay in the processor's cache.
BATCH = 2**15


class Cells(NamedTuple):
    """For each of some (column, node) pairs, a run of (rank, class, weight) in order of rank.

    Missing values have rank 0, so they come first. A rank and class may appear more than once.
    For a numeric target the "classes" are the three sums of `Tree.counts`.
    """

    columns: Ints
    nodes: Ints
    starts: Ints
    ranks: Ints
    labels: Ints
    weights: Floats


def bits_for(n_classes: int) -> int:
    return max(n_classes - 1, 1).bit_length()


def tally(frontier: "Frontier", wanted: Flags | None = None) -> Iterator[Cells]:
    """Yield cells for the (columns, nodes) that are `wanted`: by default, all that may vary.

    Each batch overwrites the one before.
    """
    data = frontier.data
    pairs = (frontier.may_vary if wanted is None else wanted).ravel().nonzero()[0]
    n_classes = frontier.counts.shape[1]
    room = BATCH + int(frontier.sizes.max()) * (n_classes if len(frontier.targets) else 1)
    runs = np.empty((3, min(len(pairs), BATCH) + 1), np.int64)
    ranks, labels, weights = np.empty(room, np.uint32), np.empty(room, np.uint32), np.empty(room)
    while len(pairs):
        check_cancelled()
        n = _tally(
            pairs[:BATCH],
            frontier.may_vary,
            data.ranks,
            data.n_values,
            bits_for(n_classes),
            frontier.starts,
            frontier.rows,
            frontier.labels,
            frontier.weights,
            frontier.targets,
            frontier.list_of_column,
            frontier.sorted_lists,
            runs,
            ranks,
            labels,
            weights,
        )
        yield Cells(runs[0, :n], runs[1, :n], runs[2, : n + 1], ranks, labels, weights)
        pairs = pairs[n:]


@kernel
def _tally(
    pairs: Ints,
    may_vary: Flags,
    all_ranks: Ints,
    n_values: Ints,
    class_bits: int,
    starts: Ints,
    rows: Ints,
    labels: Ints,
    weights: Floats,
    targets: Floats,
    list_of_column: Ints,
    sorted_lists: Ints,
    runs: Ints,
    cell_ranks: Ints,
    cell_labels: Ints,
    cell_weights: Floats,
) -> int:
    """Fill one batch, and return how many of `pairs` it holds."""
    histogram, words = np.zeros(HISTOGRAM_SIZE), np.zeros(64, np.uint64)
    lanes = np.zeros((min(HISTOGRAM_SIZE, (n_values.max() + 1) << class_bits), 4))
    shift, class_mask = u(class_bits), u((1 << class_bits) - 1)
    n_nodes = len(starts) - 1
    column = pairs[0] // n_nodes
    n_pairs, n_cells = 0, u(0)
    while n_pairs < len(pairs) and n_cells < BATCH:
        while pairs[n_pairs] >= (column + 1) * n_nodes:
            column += 1
        node, first_cell = pairs[n_pairs] - column * n_nodes, n_cells
        runs[0, n_pairs], runs[1, n_pairs], runs[2, n_pairs] = column, node, n_cells
        start, end = u(starts[node]), u(starts[node + 1])
        size = u((n_values[column] + 1) << class_bits)
        if list_of_column[column] >= 0 and len(targets):
            for item in sorted_lists[list_of_column[column], start:end]:
                entry = start + (item & u(0xFFFFFFFF))
                weight = weights[entry]
                for power in range(3):
                    cell_ranks[n_cells], cell_labels[n_cells] = item >> u(32), power
                    cell_weights[n_cells] = weight
                    weight *= targets[rows[entry]]
                    n_cells += u(1)
        elif list_of_column[column] >= 0:
            which = u(list_of_column[column])
            for at in range(start, end):
                item = sorted_lists[which, at]
                entry = start + (item & u(0xFFFFFFFF))
                cell_ranks[n_cells] = item >> u(32)
                cell_labels[n_cells] = labels[entry]
                cell_weights[n_cells] = weights[entry]
                n_cells += u(1)
        elif end - start > u(2) * size and not len(targets):
            # An addition waits for the last one to the same place, so four lanes take turns.
            own_ranks, entry = all_ranks[u(column)], start
            while entry + u(4) <= end:
                for lane in range(u(4)):
                    own = entry + u(lane)
                    lanes[u(own_ranks[rows[own]]) << shift | labels[own], lane] += weights[own]
                entry += u(4)
            for last in range(entry, end):
                lanes[u(own_ranks[rows[last]]) << shift | labels[last], 0] += weights[last]
            for cell in range(size):
                weight = (lanes[cell, 0] + lanes[cell, 1]) + (lanes[cell, 2] + lanes[cell, 3])
                lanes[cell, 0] = lanes[cell, 1] = lanes[cell, 2] = lanes[cell, 3] = 0
                cell_ranks[n_cells] = u(cell) >> shift
                cell_labels[n_cells] = u(cell) & class_mask
                cell_weights[n_cells] = weight
                n_cells += u(weight != 0)
        elif size <= 64 and not len(targets):
            # The marks fit in a register.
            marked = u(0)
            for entry in range(start, end):
                cell = u(all_ranks[u(column), rows[entry]]) << shift | labels[entry]
                histogram[cell] += weights[entry]
                marked |= u(1) << cell
            while marked:
                cell = u(trailing_zeros(marked))
                marked &= marked - u(1)
                cell_ranks[n_cells], cell_labels[n_cells] = cell >> shift, cell & class_mask
                cell_weights[n_cells], histogram[cell] = histogram[cell], 0
                n_cells += u(1)
        else:
            marked = u(0)
            for entry in range(start, end):
                cell = u(all_ranks[u(column), rows[entry]]) << shift | labels[entry]
                histogram[cell] += weights[entry]
                words[cell >> u(6)] |= u(1) << (cell & u(63))
                marked |= u(1) << (cell >> u(6))
                if len(targets):
                    target = targets[rows[entry]]
                    histogram[cell + u(1)] += weights[entry] * target
                    histogram[cell + u(2)] += weights[entry] * target * target
                    words[cell >> u(6)] |= u(6) << (cell & u(63))
            while marked:
                word = u(trailing_zeros(marked))
                cell = word << u(6) | u(trailing_zeros(words[word]))
                words[word] &= words[word] - u(1)
                marked ^= u(words[word] == 0) << word
                cell_ranks[n_cells] = cell >> shift
                cell_labels[n_cells] = cell & class_mask
                cell_weights[n_cells] = histogram[cell]
                n_cells += u(1)
                histogram[cell] = 0
        if n_cells > first_cell:
            may_vary[column, node] = cell_ranks[first_cell] != cell_ranks[n_cells - u(1)]
        n_pairs += 1
    runs[2, n_pairs] = n_cells
    return n_pairs
