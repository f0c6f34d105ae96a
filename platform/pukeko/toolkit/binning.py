"""Cutting numeric columns into bins, by quantiles or by what they say of the class."""

import itertools

import numpy as np

from pukeko.data.arrays import Flags, Floats, Ints, totals
from pukeko.data.column import Column
from pukeko.data.frames import moment_text
from pukeko.data.schema import Kind
from pukeko.data.table import Table

# Up to here, comparing each value with every cut beats a search, whose steps cannot be foreseen.
FEW_CUTS = 32


def midpoints(low: Floats, high: Floats) -> Floats:
    """Halfway from each low value to a higher one, rounded as it will be printed."""
    middles = np.array([float(f"{middle:.15g}") for middle in (low / 2 + high / 2).tolist()])
    return np.where((low <= middles) & (middles < high), middles, low)


def quantile_ends(weights: Floats, n_bins: int) -> Flags:
    """Mark the last of each quantile bin, among ascending values that have these weights."""
    middle_ranks = weights.cumsum() - weights / 2 + 0.5
    bins = np.floor(n_bins * middle_ranks / (weights.sum() + 1))
    return np.concatenate([bins[1:] > bins[:-1], [True]])


def quantile_cuts(values: Floats, weights: Floats, n_bins: int) -> Floats:
    ends = np.flatnonzero(quantile_ends(weights, n_bins)[:-1])
    return midpoints(values[ends], values[ends + 1])


def bin_labels(cuts: Floats, kind: Kind = Kind.NUMERIC, digits: int = 8) -> list[str]:
    """Name the bins, with more `digits` if it takes more to tell the cuts apart."""
    if not len(cuts):
        return ["all"]
    for n in (digits, 15, 17):
        written = [
            moment_text(cut) if kind is Kind.DATE and n == digits else f"{cut:.{n}g}"
            for cut in map(float, cuts)
        ]
        if len(set(written)) == len(cuts):
            break
    between = (f"({low}, {high}]" for low, high in itertools.pairwise(written))
    return [f"<= {written[0]}", *between, f"> {written[-1]}"]


def cross_counts(codes: Ints, n_codes: int, table: Table) -> Floats:
    """Shape (codes, classes): the weights of the rows whose code is not missing."""
    size = len(table.classes)
    cells = np.bincount(
        (codes.astype(np.intp) + 1) * size + table.y, table.weights, (n_codes + 1) * size
    )
    return cells.reshape(-1, size)[1:].astype(np.float64)


def value_counts(column: Column, table: Table) -> tuple[Floats, Floats]:
    """The distinct values that the table's own rows have, and their weights by class."""
    ranks, distinct = column.ranks()
    counts = cross_counts(ranks, len(distinct), table)
    is_present = totals(counts) > 0
    return distinct[is_present], counts[is_present]


def bins_of(column: Column, cuts: Floats) -> Ints:
    """Each row's bin, or -1 where it is missing. A value at a cut falls below it."""
    values = column.values
    if len(cuts) > FEW_CUTS:
        return np.where(np.isnan(values), -1, np.searchsorted(cuts, values))
    passed = (values > np.reshape(cuts, (-1, 1))).view(np.int8).sum(axis=0, dtype=np.int8)
    return (passed - np.isnan(values)).astype(np.intp)


def mdl_cuts(column: Column, table: Table, *, among_values: bool = False) -> Floats:
    """Cut in two for the most information, again and again, while that pays for describing it.

    A cut is described by its place among the rows, or more cheaply `among_values`.

    Fayyad, U. and Irani, K. (1993). Multi-interval discretization of continuous-valued attributes
    for classification learning. IJCAI, 1022-1027.
    """
    values, counts = value_counts(column, table)
    running = np.vstack([np.zeros(counts.shape[1]), np.cumsum(counts, axis=0)])
    # The best cut never parts two values that hold only the same class.
    holds = counts > 0
    is_boundary = (holds[1:] != holds[:-1]).any(axis=1) | (holds[1:].sum(axis=1) > 1)
    places = np.flatnonzero(is_boundary) + 1
    cuts, pending = [], [(0, len(values))]
    while pending:
        start, end = pending.pop()
        inside = places[np.searchsorted(places, start, "right") : np.searchsorted(places, end)]
        if not len(inside):
            continue
        whole, below = running[end] - running[start], running[inside] - running[start]
        best = (_bits(below) + _bits(whole - below)).round(9).argmin()
        parts = np.array([whole, below[best], whole - below[best]])
        bits, n_classes = _bits(parts), np.count_nonzero(parts > 1e-9, axis=1)
        price = np.log2(end - start - 1 if among_values else max(whole.sum() - 1, 1)) + np.log2(
            3.0 ** min(n_classes[0], 600) - 2
        )
        price += (n_classes * bits / totals(parts)) @ [-1, 1, 1]
        if bits @ [1, -1, -1] > max(price, 1e-9):
            cuts.append(inside[best])
            pending += [(start, inside[best]), (inside[best], end)]
    above = np.sort(np.array(cuts, np.intp))
    return midpoints(values[above - 1], values[above])


def n_log_n(counts: Floats) -> Floats:
    """0 at 0. scipy has it, but takes a tenth of a second to import."""
    return counts * np.log(counts + (counts == 0))


def _bits(counts: Floats) -> Floats:
    """Each line's entropy times its weight."""
    counts = np.maximum(counts, 0)
    return (n_log_n(totals(counts)) - totals(n_log_n(counts))) / np.log(2)
