"""The weighted distribution of a numeric column, from its own rows."""

from dataclasses import dataclass

import numpy as np

from pukeko.data.arrays import Floats
from pukeko.data.column import Column


@dataclass(frozen=True)
class Distribution:
    """The distinct values in ascending order, and their weights."""

    values: Floats
    weights: Floats

    @classmethod
    def of(cls, column: Column, weights: Floats) -> "Distribution":
        ranks, distinct = column.ranks()
        sums = np.bincount(ranks + 1, weights, len(distinct) + 1)[1:]
        return cls(distinct[sums > 0], sums[sums > 0])

    def __len__(self) -> int:
        return len(self.values)

    def quantiles(self, *shares: float) -> Floats:
        """A share that falls between two values takes their mean, as the usual median does."""
        running = np.cumsum(self.weights) / self.weights.sum()
        places = np.searchsorted(running, np.add.outer([-1e-12, 1e-12], shares))
        return self.values.take(places, mode="clip").mean(axis=0)

    def mid_ranks(self) -> Floats:
        """For each value, the share of the weight below it and half of its own."""
        return (np.cumsum(self.weights) - self.weights / 2) / self.weights.sum()
