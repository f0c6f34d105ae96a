"""Trees that choose each split among a few random columns."""

import math
from typing import Annotated

import numpy as np

from pukeko.core.parameters import Param, with_parameters
from pukeko.data.arrays import Floats
from pukeko.roles.learner import Learner
from pukeko.toolkit.trees import random_growth as growth
from pukeko.toolkit.trees.binned import Binned
from pukeko.toolkit.trees.tally import bits_for
from pukeko.toolkit.trees.tree import Tree


@with_parameters
class RandomTrees(Learner):
    columns: Annotated[
        int | None, Param("Columns drawn at each node. None is the square root of all.", min=1)
    ] = None
    min_leaf: Annotated[float, Param("The least weight in a leaf.", above=0)] = 1
    max_depth: Annotated[int | None, Param("Levels below the root.", min=0)] = None

    def _random_tree(self, data: Binned, weights: Floats, rng: np.random.Generator) -> Tree:
        """Grow one tree on the rows that have some weight."""
        table, rows = data.table, np.flatnonzero(weights)
        n_classes, n_drawn = len(table.classes), self.columns or math.isqrt(len(data.bins))
        room = min(2 * len(rows), 2 * int(weights.sum() / self.min_leaf) + 2)
        nodes, counts = np.zeros((room, growth.N_FIELDS), np.int32), np.zeros((room, n_classes))
        items = rows.astype(np.uint64) << np.uint64(32) | table.y[rows].astype(np.uint64)
        n_nodes, slots = growth.grow(
            *(data.bins, data.n_bins, data.is_nominal, bits_for(n_classes), items, weights[rows]),
            *(n_drawn, self.min_leaf - 1e-6, 2**31 if self.max_depth is None else self.max_depth),
            *(int(rng.integers(1, 2**62)), nodes, counts),
        )
        column, first_child, fallback, size, stop = nodes[:n_nodes].T
        splits = data.splits(column, size, slots, fallback, stop)
        return Tree(splits, counts).relinked(splits, first_child, counts)
