"""How rows are spread over the bins of a column, and how far that has moved."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtri

from pukeko.core.storable import storable
from pukeko.data.arrays import Floats, Ints, shares
from pukeko.data.column import Column
from pukeko.data.conform import conformed_column
from pukeko.data.schema import Field
from pukeko.toolkit.binning import bin_labels, bins_of, midpoints, quantile_cuts
from pukeko.toolkit.quantiles import Distribution

N_BINS, MOST_LABELS = 10, 30


@storable("spread")
@dataclass(frozen=True)
class Spread:
    """The bins are those of the values, then the rarer labels, new labels and missing values."""

    field: Field
    cuts: Floats
    # For each label, its bin.
    label_bins: Ints
    counts: Floats
    # The median, or the commonest label's code.
    usual: float

    @classmethod
    def of(cls, column: Column, weights: Floats) -> "Spread":
        own, has_labels = Distribution.of(column, weights), column.kind.has_labels
        cuts, label_bins = np.empty(0), np.empty(0, np.intp)
        if has_labels:
            held = own.values.astype(np.intp)
            kept = np.sort(held[np.argsort(-own.weights, kind="stable")[:MOST_LABELS]])
            label_bins = np.full(len(column.labels), len(kept) + 1)
            label_bins[held], label_bins[kept] = len(kept), np.arange(len(kept))
            n_bins, usual = len(kept), held[own.weights.argmax()] if own else -1
        else:
            cuts = _cuts(own)
            n_bins, usual = len(cuts) + 1, own.quantiles(0.5)[0] if own else np.nan
        empty = cls(column.field, cuts, label_bins, np.zeros(n_bins + 3), float(usual))
        return replace(empty, counts=empty.counted(column, weights))

    def counted(self, column: Column, weights: Floats) -> Floats:
        """Other rows' weights in the same bins."""
        matched, size = conformed_column(column, self.field), len(self.counts)
        if not self.field.kind.has_labels:
            return np.bincount(bins_of(matched, self.cuts) % size, weights, size)
        bins = np.append(self.label_bins, size - 2)[matched.values]
        return np.bincount(np.where(column.missing, size - 1, bins), weights, size)

    def is_new(self, code: int) -> bool:
        return code < 0 or self.label_bins[code] == len(self.counts) - 2

    def names(self) -> Sequence[str]:
        own = bin_labels(self.cuts, self.field.kind)
        if self.field.kind.has_labels:
            pairs = zip(self.field.labels, self.label_bins)
            own = [label for label, at in pairs if at < len(self.counts) - 3]
        return [*own, "(rarer labels)", "(new labels)", "(missing)"]


def _cuts(own: Distribution) -> Floats:
    if len(own) == 1:
        return np.append(np.nextafter(own.values, -np.inf), own.values)
    if len(own) <= N_BINS:
        return midpoints(own.values[:-1], own.values[1:])
    return quantile_cuts(own.values, own.weights, N_BINS)


def stability_parts(before: Floats, now: Floats) -> Floats:
    """Each bin's part of the population stability index. An empty one counts as half a row."""
    was, is_now = shares(before), shares(now)
    one = np.where(was > 0, was, np.minimum(0.5 / before.sum(), is_now))
    other = np.where(is_now > 0, is_now, np.minimum(0.5 / now.sum(), was))
    return (other - one) * np.log(np.where(one > 0, other, 1) / np.where(one > 0, one, 1))


def by_chance(before: Floats, now: Floats) -> float:
    """The index that two samples of one population pass only one time in twenty."""
    degrees = max(np.count_nonzero(before + now) - 1, 1)
    return float(chdtri(degrees, 0.05) * (1 / before.sum() + 1 / now.sum()))
