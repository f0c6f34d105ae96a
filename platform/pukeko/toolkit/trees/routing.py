"""Sending rows down splits. Growth, prediction and every view of a tree go through here."""

import numpy as np

from pukeko.data.arrays import Flags, Floats, Ints
from pukeko.toolkit.kernels import kernel
from pukeko.toolkit.trees.splits import Splits

# Rows advance a level at a time in groups of this many, so that their memory reads overlap.
WAVE = 256
LEAF, THRESHOLD, LOOKUP, OTHER = range(4)


class Router:
    """Splits laid out for the kernel. Nodes numbered beyond them are leaves."""

    def __init__(self, splits: Splits, first_children: Ints, n_nodes: int) -> None:
        tests, n = splits.tests, len(splits)
        plain = (tests.sizes == 2) & ~tests.by_label & (tests.branches[tests.starts[:-1]] == 0)
        plain &= tests.branches[tests.starts[1:] - 1] == 1
        # Where no label is left out, a code is its own position among the keys.
        last_keys = tests.keys[tests.starts[1:] - 1]
        gapless = tests.by_label & (last_keys == tests.sizes - 1)
        forms = np.select([plain, gapless], [THRESHOLD, LOOKUP], OTHER)
        # One line a node: its form, its column, its first child and its first key.
        steps = np.zeros((n_nodes, 4), np.uint32)
        steps[:n, 0] = splits.of_own_test(forms, LEAF)
        steps[:n, 1] = splits.of_own_test(tests.columns, 0)
        steps[:n, 2] = first_children[:n]
        steps[:n, 3] = splits.of_own_test(tests.starts[:-1], 0)
        self._arrays = (
            steps,
            splits.of_own_test(np.where(gapless, last_keys, tests.keys[tests.starts[:-1]]), 0),
            splits.first_tests,
            splits.fallbacks,
            tests.columns,
            tests.by_label,
            tests.starts,
            tests.keys,
            tests.branches,
        )

    def descend(self, matrix: Floats, rows: Ints, nodes: Ints) -> None:
        """Move each of `nodes` down to its row's leaf, or to where the row must be spread.

        `matrix` has shape (columns, rows); `rows` and `nodes` are uint32.
        """
        _descend(matrix, rows, nodes, *self._arrays)


@kernel
def _descend(
    matrix: Floats,
    rows: Ints,
    nodes: Ints,
    steps: Ints,
    cuts: Floats,
    first_tests: Ints,
    fallbacks: Ints,
    columns: Ints,
    by_label: Flags,
    starts: Ints,
    keys: Floats,
    branches: Ints,
) -> None:
    moving = np.empty(WAVE, np.uint32)
    for first in range(0, len(rows), WAVE):
        n_moving = np.uint64(0)
        for entry in range(first, min(first + WAVE, len(rows))):
            moving[n_moving] = entry
            n_moving += np.uint64(steps[nodes[entry], 0] != LEAF)
        while n_moving:
            n_left = np.uint64(0)
            for at in range(n_moving):
                entry = moving[at]
                node, row = nodes[entry], rows[entry]
                value = matrix[steps[node, 1], row]
                if steps[node, 0] == THRESHOLD and value == value:
                    branch = np.int64(value > cuts[node])
                elif steps[node, 0] == LOOKUP and 0 <= value <= cuts[node]:
                    branch = np.int64(branches[steps[node, 3] + np.uint32(value)])
                else:
                    branch = np.int64(fallbacks[node])
                    for test in range(first_tests[node], first_tests[node + 1]):
                        value = matrix[columns[test], row]
                        if value != value:
                            continue
                        slot, last = starts[test], starts[test + 1] - 1
                        while slot < last:
                            middle = (slot + last) >> 1
                            below = keys[middle] < value
                            slot = middle + 1 if below else slot
                            last = last if below else middle
                        if not by_label[test] or keys[slot] == value:
                            branch = np.int64(branches[slot])
                            break
                    if branch < 0:
                        continue
                child = np.uint32(steps[node, 2] + branch)
                nodes[entry] = child
                moving[n_left] = entry
                n_left += np.uint64(steps[child, 0] != LEAF)
            n_moving = n_left
