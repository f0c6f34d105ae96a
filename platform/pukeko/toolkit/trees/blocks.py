"""Rows to be scored, as floats, a block at a time."""

import threading
from collections.abc import Callable

import numpy as np

from pukeko.core.threads import parallel_map
from pukeko.data.arrays import Floats, Ints
from pukeko.data.table import Table

# A block should stay in the processor's cache, yet bring many rows to each node.
BLOCK_CELLS, FEWEST_ROWS = 2**19, 2**12


def in_blocks[Result](
    table: Table, columns: Ints, work: Callable[[slice, Floats], Result], size: int = 1
) -> list[Result]:
    """Call `work` on runs of rows with their (inputs, rows) matrix, filled only in `columns`.

    `size` multiplies the usual length of a run.
    """
    values = {column: table.inputs[column].values for column in columns.tolist()}
    step = max(FEWEST_ROWS, size * BLOCK_CELLS // max(len(values), 1))
    reused = threading.local()

    def run(start: int) -> Result:
        rows = slice(start, min(start + step, len(table)))
        shape = len(table.inputs), rows.stop - start
        if not hasattr(reused, "matrix") or reused.matrix.shape != shape:
            reused.matrix = np.empty(shape)
        for column, own in values.items():
            reused.matrix[column] = own[rows]
            if own.dtype.kind == "i" and own[rows].min() < 0:
                reused.matrix[column, own[rows] < 0] = np.nan
        return work(rows, reused.matrix)

    return parallel_map(run, range(0, len(table), step))
