"""Training rows as ensembles of trees need them: each value replaced by its bin."""

import numpy as np

from pukeko.core.threads import map_columns
from pukeko.data.arrays import Floats, Ints
from pukeko.data.column import Column
from pukeko.data.schema import Kind
from pukeko.data.table import Table
from pukeko.toolkit.binning import quantile_ends
from pukeko.toolkit.trees.runs import starts_of
from pukeko.toolkit.trees.splits import SPREAD, Splits, Stop, Tests

MOST_BINS = 1023


class Binned:
    """Each value as one of up to `most` bins, from 1. Missing values and rare labels are bin 0."""

    def __init__(self, table: Table, most: int = MOST_BINS) -> None:
        self.table = table
        self.is_nominal = np.array([c.kind is Kind.NOMINAL for c in table.inputs], np.bool_)
        # Shape (columns, rows).
        self.bins = np.empty((len(table.inputs), len(table)), np.uint16)
        pairs = list(zip(table.inputs, self.bins))
        ranges = map_columns(lambda pair: self._bin(*pair, most), pairs, len(table))
        self.n_bins = np.array([bounds.shape[1] for bounds in ranges], np.int64)
        # A bin's lowest and highest value are at `offsets[column] + bin`.
        self.lowest, self.highest = np.hstack([np.empty((2, 0)), *ranges])
        self.offsets = starts_of(self.n_bins)

    def _bin(self, column: Column, bins: Ints, most: int) -> Floats:
        ranks, distinct = column.ranks()
        ranks = np.add(ranks, 1, dtype=np.intp)
        weights = np.bincount(ranks, self.table.weights, len(distinct) + 1)[1:]
        kept = firsts = lasts = (weights > 0).nonzero()[0]
        numbers = np.zeros(len(distinct) + 1, np.uint16)
        if len(kept) > most and column.kind is not Kind.NOMINAL:
            ends = quantile_ends(weights[kept], most)
            numbers[1:][kept] = 1 + ends.cumsum() - ends
            firsts, lasts = kept[np.concatenate([[True], ends[:-1]])], kept[ends]
        else:
            if len(kept) > most:
                kept = firsts = lasts = np.sort(np.argsort(-weights, kind="stable")[:most])
            numbers[1:][kept] = np.arange(1, len(kept) + 1)
        numbers.take(ranks, out=bins, mode="clip")
        bounds = np.full((2, len(lasts) + 1), np.nan)
        bounds[0, 1:], bounds[1, 1:] = distinct[firsts], distinct[lasts]
        return bounds

    def splits(self, column: Ints, size: Ints, slots: Ints, fallback: Ints, stop: Ints) -> Splits:
        """`slots` holds (node, bin, branch) for each label of a split, or each side of its cut."""
        is_split = size > 0
        owners, bins, branches = slots[np.argsort(slots[:, 0], kind="stable")].T
        places = self.offsets[column[owners]] + bins
        keys, by_label = self.highest[places], self.is_nominal[column[is_split]]
        cuts = starts_of(size[is_split])[:-1][~by_label]
        low, high = keys[cuts], self.lowest[places[cuts + 1]]
        middles = low / 2 + high / 2
        keys[cuts], keys[cuts + 1] = np.where(middles < high, middles, low), np.inf
        tests = Tests(column[is_split], by_label, size[is_split], keys, branches)
        stops = np.where(is_split, Stop.NOT, stop)
        return Splits(2 * is_split, is_split, np.where(is_split, fallback, SPREAD), stops, tests)
