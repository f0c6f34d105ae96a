"""Lists of lists, held as one flat array and the start of each run."""

import numpy as np

from pukeko.data.arrays import Array, Ints
from pukeko.toolkit.kernels import kernel


def starts_of(lengths: Array) -> Ints:
    """Where each run starts, and at the end where the last one stops."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, dtype=np.int64, out=starts[1:])
    return starts


def spans(firsts: Array, lengths: Array) -> Ints:
    """Join `range(first, first + length)` for each pair."""
    starts = starts_of(lengths)
    return np.arange(starts[-1]) + (firsts - starts[:-1]).repeat(lengths)


@kernel
def level_order(first_children: Ints, n_children: Ints) -> Ints:
    """The nodes that can be reached from node 0, level by level."""
    order = np.zeros(len(n_children), np.int64)
    done, size = 0, 1
    while done < size:
        for branch in range(n_children[order[done]]):
            order[size] = first_children[order[done]] + branch
            size += 1
        done += 1
    return order[:size]
