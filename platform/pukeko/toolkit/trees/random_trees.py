"""Trees that choose each split among a few random columns."""

import math
from typing import Annotated

import numpy as np

from pukeko.core.parameters import Param, with_parameters
from pukeko.data.arrays import Floats, Ints
from pukeko.data.column import Column
from pukeko.data.schema import Kind
from pukeko.data.table import Table
from pukeko.roles.learner import Learner
from pukeko.toolkit.binning import quantile_ends
from pukeko.toolkit.trees import random_growth as growth
from pukeko.toolkit.trees.runs import starts_of
from pukeko.toolkit.trees.splits import SPREAD, Splits, Stop, Tests
from pukeko.toolkit.trees.tally import bits_for
from pukeko.toolkit.trees.tree import Tree

MOST_BINS = 1023


class Binned:
    """Each value as one of up to `most` bins, from 1. Missing values and rare labels are bin 0."""

    def __init__(self, table: Table, most: int = MOST_BINS) -> None:
        self.table = table
        self.is_nominal = np.array([c.kind is Kind.NOMINAL for c in table.inputs], np.bool_)
        # Shape (columns, rows).
        self.bins = np.empty((len(table.inputs), len(table)), np.uint16)
        ranges = [self._bin(column, own, most) for column, own in zip(table.inputs, self.bins)]
        self.n_bins = np.array([bounds.shape[1] for bounds in ranges], np.int64)
        # A bin's lowest and highest value are at `offsets[column] + bin`.
        self.lowest, self.highest = np.hstack([np.empty((2, 0)), *ranges])
        self.offsets = starts_of(self.n_bins)

    def _bin(self, column: Column, bins: Ints, most: int) -> Floats:
        ranks, distinct = column.ranks()
        ranks = ranks + 1
        weights = np.bincount(ranks, self.table.weights, len(distinct) + 1)[1:]
        kept = np.flatnonzero(weights)
        if column.kind is Kind.NOMINAL:
            kept = np.sort(np.argsort(-weights, kind="stable")[: min(len(kept), most)])
        ends = quantile_ends(weights[kept], most) if len(kept) > most else kept >= 0
        numbers = np.zeros(len(distinct) + 1, np.uint16)
        numbers[kept + 1] = 1 + np.cumsum(ends) - ends
        numbers.take(ranks, out=bins, mode="clip")
        bounds = distinct[kept][np.roll(ends, 1)], distinct[kept][ends]
        return np.column_stack([[np.nan, np.nan], bounds])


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
        splits = _splits(data, column, size, slots, fallback, stop)
        return Tree(splits, counts).relinked(splits, first_child, counts)


def _splits(
    data: Binned, column: Ints, size: Ints, slots: Ints, fallback: Ints, stop: Ints
) -> Splits:
    """`slots` holds (node, bin, branch) for each label of a split, or each side of its cut."""
    is_split = size > 0
    owners, bins, branches = slots[np.argsort(slots[:, 0], kind="stable")].T
    places = data.offsets[column[owners]] + bins
    keys, by_label = data.highest[places], data.is_nominal[column[is_split]]
    cuts = starts_of(size[is_split])[:-1][~by_label]
    low, high = keys[cuts], data.lowest[places[cuts + 1]]
    middles = low / 2 + high / 2
    keys[cuts], keys[cuts + 1] = np.where(middles < high, middles, low), np.inf
    tests = Tests(column[is_split], by_label, size[is_split], keys, branches)
    stops = np.where(is_split, Stop.NOT, stop)
    return Splits(2 * is_split, is_split, np.where(is_split, fallback, SPREAD), stops, tests)
