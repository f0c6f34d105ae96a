"""Counting a frontier's rows by value and class: all that a search for splits needs to see."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numba
import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from pukeko.core.monitor import check_cancelled
from pukeko.data.arrays import Floats, Ints
from pukeko.toolkit.kernels import kernel

if TYPE_CHECKING:
    from pukeko.toolkit.trees.frontier import Frontier

# A column with no more (rank, class) pairs than this is counted in a histogram, whose filled
# places 64 words of 64 bits can mark. Any other is kept sorted within each node.
HISTOGRAM_SIZE = 64 * 64
# Cells are handed over in batches of about this many, which stay in the processor's cache.
BATCH = 2**15

if numba.config.DISABLE_JIT:

    def trailing_zeros(word: int) -> int:  # noqa: F811
        return (int(word) & -int(word)).bit_length() - 1


class Cells(NamedTuple):
    """For each of some (column, node) pairs, a run of (rank, class, weight) in order of rank.

    Missing values have rank 0, so they come first. A rank and class may appear more than once.
    """

    columns: Ints
    nodes: Ints
    starts: Ints
    ranks: Ints
    labels: Ints
    weights: Floats


def bits_for(n_classes: int) -> int:
    return max(n_classes - 1, 1).bit_length()


def tally(frontier: "Frontier") -> Iterator[Cells]:
    """Yield the cells of every column at every node. Each batch overwrites the one before."""
    data, n_nodes = frontier.data, len(frontier)
    n_pairs = n_nodes * len(data.ranks)
    room = BATCH + int(np.diff(frontier.starts).max())
    pairs = np.empty((3, min(n_pairs, BATCH) + 1), np.int64)
    ranks, labels, weights = np.empty(room, np.uint32), np.empty(room, np.uint32), np.empty(room)
    done = 0
    while done < n_pairs:
        check_cancelled()
        n = _tally(
            done,
            data.ranks,
            data.n_values,
            bits_for(data.n_classes),
            frontier.starts,
            frontier.rows,
            frontier.labels,
            frontier.weights,
            frontier.list_of_column,
            frontier.sorted_lists,
            pairs,
            ranks,
            labels,
            weights,
        )
        yield Cells(pairs[0, :n], pairs[1, :n], pairs[2, : n + 1], ranks, labels, weights)
        done += n


@kernel
def _tally(
    first_pair: int,
    all_ranks: Ints,
    n_values: Ints,
    class_bits: int,
    starts: Ints,
    rows: Ints,
    labels: Ints,
    weights: Floats,
    list_of_column: Ints,
    sorted_lists: Ints,
    pairs: Ints,
    cell_ranks: Ints,
    cell_labels: Ints,
    cell_weights: Floats,
) -> int:
    """Fill one batch, starting at `first_pair`, and return how many pairs it holds."""
    # Unsigned indices spare numba its check for negative ones, in every inner loop.
    u = np.uint64
    histogram, words = np.zeros(HISTOGRAM_SIZE), np.zeros(64, np.uint64)
    shift, class_mask = u(class_bits), u((1 << class_bits) - 1)
    n_nodes = len(starts) - 1
    column, node = divmod(first_pair, n_nodes)
    n_pairs, n_cells = 0, u(0)
    while column < len(all_ranks) and n_cells < BATCH and n_pairs < pairs.shape[1] - 1:
        pairs[0, n_pairs], pairs[1, n_pairs], pairs[2, n_pairs] = column, node, n_cells
        start, end = u(starts[node]), u(starts[node + 1])
        size = u((n_values[column] + 1) << class_bits)
        if list_of_column[column] >= 0:
            which = u(list_of_column[column])
            for at in range(start, end):
                item = sorted_lists[which, at]
                entry = start + (item & u(0xFFFFFFFF))
                cell_ranks[n_cells] = item >> u(32)
                cell_labels[n_cells] = labels[entry]
                cell_weights[n_cells] = weights[entry]
                n_cells += u(1)
        elif end - start > size:
            for entry in range(start, end):
                cell = u(all_ranks[u(column), rows[entry]]) << shift | labels[entry]
                histogram[cell] += weights[entry]
            for cell in range(size):
                cell_ranks[n_cells] = u(cell) >> shift
                cell_labels[n_cells] = u(cell) & class_mask
                cell_weights[n_cells] = histogram[cell]
                n_cells += u(histogram[cell] != 0)
                histogram[cell] = 0
        else:
            marked = u(0)
            for entry in range(start, end):
                cell = u(all_ranks[u(column), rows[entry]]) << shift | labels[entry]
                histogram[cell] += weights[entry]
                words[cell >> u(6)] |= u(1) << (cell & u(63))
                marked |= u(1) << (cell >> u(6))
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
        n_pairs += 1
        node += 1
        if node == n_nodes:
            column, node = column + 1, 0
    pairs[2, n_pairs] = n_cells
    return n_pairs
