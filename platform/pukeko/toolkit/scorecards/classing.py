"""Choosing the bins of a column by what they say of one class."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np
from scipy.special import chdtri

from pukeko.core.errors import CapabilityError, SpecError
from pukeko.core.monitor import note
from pukeko.core.parameters import Param, with_parameters
from pukeko.data.arrays import Floats, Ints, totals
from pukeko.data.column import Column
from pukeko.data.labels import position
from pukeko.data.schema import Kind
from pukeko.data.table import Table
from pukeko.roles.column_filter import NUMBERS, named_inputs
from pukeko.roles.learner import Learner
from pukeko.toolkit.binning import cross_counts, quantile_ends, value_counts
from pukeko.toolkit.expressions import coded_constant
from pukeko.toolkit.scorecards.evidence import Evidence
from pukeko.toolkit.scorecards.merging import merged

FINE_BINS, DAY = 100, 86_400
# A label of fewer rows has no bad rate to speak of, so all such labels stay together.
RARE = 8
LABELLED = (Kind.NOMINAL, Kind.ORDINAL)
Trend = Literal["auto", "monotone", "rising", "falling", "turning", "free"]


def bad_class(table: Table) -> int:
    """The positive class, or else the rarest. All others count as good."""
    if not table.classes:
        raise CapabilityError("Weights of evidence need a target of classes.")
    if table.positive is not None:
        return table.classes.index(table.positive)
    sizes = table.class_weights()
    return int(np.lexsort((np.array(table.classes), sizes, sizes == 0))[0])


@with_parameters
class Classing(Learner):
    """The options of binning, for any component that weighs evidence."""

    trend: Annotated[
        Trend | dict[str, Trend],
        Param("Of the bad rate, also by column. auto is monotone, unless the data clearly turn."),
    ] = "auto"
    min_share: Annotated[float, Param("The least share of rows in a bin.", min=0, max=0.5)] = 0.02
    min_rows: Annotated[float, Param("The fewest rows in a bin, or a tenth of all.", min=0)] = 30
    max_bins: Annotated[int, Param("The most bins, but for special ones.", min=1, max=100)] = 15
    alpha: Annotated[
        float, Param("The level at which a cut must be significant.", above=0, max=1)
    ] = 0.25
    special: Annotated[
        list[float] | dict[str, list[float]] | None,
        Param("Codes that each get a bin, in all numeric columns or by column."),
    ] = None
    cuts: Annotated[
        dict[str, list[float | str]] | None, Param("By column: cuts that stay as they are set.")
    ] = None
    groups: Annotated[
        dict[str, list[list[Any]]] | None,
        Param("By column: labels that share a bin. Its other labels get one each."),
    ] = None
    smoothing: Annotated[float, Param("Added to each bin's counts.", min=0)] = 0.0

    def columns_named(self) -> list[str]:
        settings = (self.trend, self.special, self.cuts, self.groups)
        by_hand = [name for own in settings if isinstance(own, dict) for name in own]
        return [*super().columns_named(), *by_hand]

    def evidence_of(self, column: Column, table: Table) -> Evidence:
        sides = np.eye(2)[1 * (np.arange(len(table.classes)) == bad_class(table))]
        cuts: Floats = np.empty(0)
        special, label_bins = cuts, cuts.astype(np.intp)
        if column.kind.has_labels:
            counts = cross_counts(column.values, len(column.labels), table) @ sides
            label_bins = self._label_bins(column, counts, table)
            n_bins = label_bins.max(initial=-1) + 2
        else:
            values, counts = value_counts(column, table)
            codes = self._setting(self.special, column, table, NUMBERS) or ()
            special = np.unique(np.array(codes, np.float64))
            if not isinstance(self.special, dict):
                special = special[np.isin(special, values)]
            is_usual = ~np.isin(values, special)
            cuts = self._cuts(column, values[is_usual], counts[is_usual] @ sides, table)
            n_bins = len(cuts) + len(special) + 2
        found = Evidence(column.field, cuts, special, label_bins, np.empty(0), self.smoothing)
        counts = cross_counts(found.bins(column) % n_bins, n_bins, table)
        return replace(found, counts=counts @ sides)

    def _setting(self, given: Any, column: Column, table: Table, kinds: Any = tuple(Kind)) -> Any:
        if not isinstance(given, dict):
            return given
        by_name = {named_inputs(table, name, kinds)[0].name: own for name, own in given.items()}
        return by_name.get(column.name)

    def check_table(self, table: Table) -> None:
        super().check_table(table)
        bad_class(table)
        for given, kinds in (
            (self.cuts, NUMBERS),
            (self.special, NUMBERS),
            (self.groups, LABELLED),
        ):
            if isinstance(given, dict):
                named_inputs(table, list(given), kinds)

    def _cuts(self, column: Column, values: Floats, counts: Floats, table: Table) -> Floats:
        if (given := self._setting(self.cuts, column, table)) is not None:
            return np.unique([float(coded_constant(column, cut, "<=")) for cut in given])
        cuts = _fine_cuts(values, totals(counts), DAY if column.kind is Kind.DATE else 1)
        if len(cuts):
            counts = np.add.reduceat(counts, np.append(0, np.searchsorted(values, cuts, "right")))
        trend = self._setting(self.trend, column, table) or "auto"
        return cuts[self._starts(counts, trend, table) - 1]

    def _label_bins(self, column: Column, counts: Floats, table: Table) -> Ints:
        sizes, bins = totals(counts), np.full(len(counts), -1)
        held = np.flatnonzero(sizes)
        if (given := self._setting(self.groups, column, table)) is not None:
            return _by_hand(column, given, held)
        if column.kind is Kind.ORDINAL:
            trend = self._setting(self.trend, column, table) or "auto"
            starts = held[self._starts(counts[held], trend, table)]
            return np.searchsorted(starts, np.arange(len(counts)), "right")
        is_rare = sizes[held] < min(RARE, self._least(table))
        pooled = np.where(is_rare[:, None], counts[held[is_rare]].sum(axis=0), counts[held])
        _, ranks = np.unique((pooled[:, 1] / totals(pooled)).round(12), return_inverse=True)
        by_rank = np.column_stack([np.bincount(ranks, own) for own in counts[held].T])
        bins[held] = np.searchsorted(self._starts(by_rank, "rising", table), ranks, "right")
        return bins

    def _least(self, table: Table) -> float:
        total = float(table.weights.sum())
        return max(self.min_share * total, min(self.min_rows, total / 10))

    def _starts(self, counts: Floats, trend: str, table: Table) -> Ints:
        fine: Ints = np.arange(len(counts))
        if len(counts) > FINE_BINS:
            fine = np.append(0, np.flatnonzero(quantile_ends(totals(counts), FINE_BINS))[:-1] + 1)
            counts = np.add.reduceat(counts, fine)
        price = float(chdtri(1, self.alpha))
        return fine[merged(counts, trend, self._least(table), price, self.max_bins)]


def _by_hand(column: Column, groups: list[list[Any]], held: Ints) -> Ints:
    bins = np.full(len(column.labels), -1)
    for at, group in enumerate(filter(None, groups)):
        for label in group:
            code = position(label, column.labels, f"label of {column.name!r}")
            if bins[code] not in (-1, at):
                raise SpecError(f"{label!r} is in two groups of {column.name!r}.")
            bins[code] = at
    others = held[bins[held] < 0]
    bins[others] = bins.max(initial=-1) + 1 + np.arange(len(others))
    return bins


def _fine_cuts(values: Floats, weights: Floats, unit: int) -> Floats:
    """Cuts near the quantiles, each at the roundest number there, since people will read them."""
    if len(values) < 2:
        return np.empty(0)
    ends: Ints = np.arange(len(values) - 1)
    running, leeway = np.cumsum(weights), 0.0
    if len(values) > FINE_BINS:
        ends = np.flatnonzero(quantile_ends(weights, FINE_BINS)[:-1])
        leeway = running[-1] / FINE_BINS / 4
    lows = values[np.searchsorted(running, running[ends] - leeway)]
    highs = values[
        np.searchsorted(running, running[ends] + leeway, "right").clip(max=len(values) - 1)
    ]
    cuts = unit * np.array(list(map(_roundest, (lows / unit).tolist(), (highs / unit).tolist())))
    places, firsts = np.unique(np.searchsorted(values, cuts, "right"), return_index=True)
    return cuts[firsts[(places > 0) & (places < len(values))]]


def _roundest(low: float, high: float) -> float:
    """A number of few digits, from `low` up to but not including `high`."""
    if low.is_integer() and high == low + 1:
        return low
    middle = low / 2 + high / 2
    for digits in range(1, 16):
        for near in (middle, low):
            if low <= (rounded := float(f"{near:.{digits}g}")) < high:
                return rounded + 0.0
    return low


def note_unused_codes(special: Any, evidence: Iterable[Evidence]) -> None:
    """A filter before, such as one that clips, may have taken a code away."""
    found = {code for own in evidence for code in own.special.tolist()}
    if not isinstance(special, dict) and (unused := sorted(set(special or ()) - found)):
        note(f"No column holds the special code {', '.join(f'{code:g}' for code in unused)}.")
