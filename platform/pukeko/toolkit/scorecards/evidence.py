"""One column's bins, and their weights of evidence."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pukeko.core.display import amount, percent
from pukeko.core.storable import storable
from pukeko.data.arrays import Floats, Ints, ratio, shares, totals
from pukeko.data.column import Column
from pukeko.data.schema import Field
from pukeko.toolkit.binning import bin_labels, bins_of
from pukeko.toolkit.formulas.terms import Bins, Value, mapped

MISSING = "(missing)"
HEADER = ["Rows", "Bad rate", "WoE"]
# Added to both counts of a bin that lacks a class, whose weight would else be infinite.
HALF_A_ROW = 0.5


@storable("evidence")
@dataclass(frozen=True)
class Evidence:
    """Bins come in order: those of the values, one for each special code, and the missing one."""

    field: Field
    cuts: Floats
    special: Floats
    # For each label, its bin. One that training did not have is in the last.
    label_bins: Ints
    # Shape (bins, 2): the weights of good and bad rows.
    counts: Floats
    smoothing: float = 0.0

    @functools.cached_property
    def _shares(self) -> Floats:
        counts, is_used = self.counts, totals(self.counts)[:, None] > 0
        smoothed = counts + self.smoothing * is_used
        smoothed += HALF_A_ROW * (is_used & (smoothed.min(axis=1, keepdims=True) == 0))
        return ratio(smoothed, counts.sum(axis=0) + self.smoothing * is_used.sum())

    @functools.cached_property
    def weights(self) -> Floats:
        """The log of each bin's share of the goods over its share of the bads; 0 if it is empty."""
        return np.log(ratio(self._shares[:, 0], self._shares[:, 1], 1.0))

    @property
    def information_value(self) -> float:
        return float((self._shares @ [1, -1]) @ self.weights)

    def bins(self, column: Column) -> Ints:
        """-1 stands for the last."""
        if self.field.kind.has_labels:
            return np.append(self.label_bins, -1)[column.values]
        bins = bins_of(column, self.cuts)
        for at, code in enumerate(self.special, start=len(self.cuts) + 1):
            bins[column.values == code] = at
        return bins

    def formula(self, value: Value, by_bin: Floats) -> Value:
        own = by_bin.tolist()
        if self.field.kind.has_labels:
            return mapped(value, by_bin[self.label_bins].tolist(), own[-1])
        special = dict(zip(self.special.tolist(), own[len(self.cuts) + 1 :]))
        return Bins(value, self.cuts.tolist(), own[: len(self.cuts) + 1], own[-1], special)

    def names(self) -> list[str]:
        if self.field.kind.has_labels:
            labels = np.array(self.field.labels, object)
            own = [", ".join(labels[self.label_bins == at]) for at in range(len(self.counts) - 1)]
            return [*own, MISSING]
        special = (f"= {code:.15g}" for code in self.special)
        return [*bin_labels(self.cuts, self.field.kind, digits=15), *special, MISSING]

    def lines(self) -> list[dict[str, Any]]:
        rates = np.where(totals(self.counts) > 0, shares(self.counts)[:, 1], np.nan)
        return [
            {"bin": name, "good": good, "bad": bad, "bad_rate": rate, "woe": weight}
            for name, (good, bad), rate, weight in zip(
                self.names(), self.counts.tolist(), rates.tolist(), self.weights.tolist()
            )
        ]

    def rows(self) -> list[Sequence[str]]:
        """Each bin's name, and its cells under `HEADER`."""
        return [
            (
                f"  {own['bin']}",
                amount(own["good"] + own["bad"]),
                percent(own["bad_rate"], 1),
                f"{own['woe']:z.4f}",
            )
            for own in self.lines()
        ]
