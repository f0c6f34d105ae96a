"""What one more parent adds to the evidence for a column's table."""

import math

import numpy as np

from pukeko import Floats, Ints
from pukeko.toolkit.kernels import kernel, unsigned as u


@kernel
def _evidence(counts: Floats, n_states: int, smoothing: float) -> float:
    """The Bayesian-Dirichlet score's logarithm, or without smoothing the log likelihood."""
    total, prior = 0.0, smoothing * n_states
    of_cell, of_line = (math.lgamma(smoothing), math.lgamma(prior)) if smoothing else (0.0, 0.0)
    for start in range(0, len(counts), n_states):
        line = 0.0
        for count in counts[start : start + n_states]:
            if count > 0:
                line += count
                if smoothing:
                    total += math.lgamma(count + smoothing) - of_cell
                else:
                    total += count * math.log(count)
        if line > 0:
            total -= math.lgamma(line + prior) - of_line if smoothing else line * math.log(line)
    return total


@kernel
def gains(
    states: Ints,
    sizes: Ints,
    candidates: Ints,
    cells: Ints,
    shape: tuple[int, int],
    weights: Floats,
    smoothing: float,
) -> Floats:
    """Try each candidate on a table of (lines, states), in which each row has a cell or -1.

    The scores with and without it come from one count, so that they are of the same rows.
    """
    found, n_cells = np.empty(len(candidates)), shape[0] * shape[1]
    for at, candidate in enumerate(candidates):
        own, counts = states[candidate], np.zeros(sizes[candidate] * n_cells)
        for row in range(len(cells)):
            if (own[row] >= 0) & (cells[row] >= 0):
                counts[u(own[row] * n_cells + cells[row])] += weights[row]
        without = np.zeros(n_cells)
        for start in range(0, len(counts), n_cells):
            for cell in range(n_cells):
                without[cell] += counts[u(start + cell)]
        found[at] = _evidence(counts, shape[1], smoothing) - _evidence(without, shape[1], smoothing)
    return found
