"""How strongly two columns go together, from their table of counts."""

import numpy as np
from scipy.special import xlogy

from pukeko.data.arrays import Floats, Ints, ratio, shares
from pukeko.data.column import Column
from pukeko.data.table import Table
from pukeko.toolkit.binning import bins_of, mdl_cuts


def states_of(column: Column, table: Table) -> Ints:
    """Number from 1 the labels that the rows have, or a number's MDL bins. Missing is 0."""
    codes = column.values
    if column.kind.is_number:
        codes = bins_of(column, mdl_cuts(column, table, among_values=True))
    is_held = np.bincount(codes + 1) > 0
    is_held[0] = False
    return np.cumsum(is_held)[codes + 1]


def joint_counts(one: Ints, other: Ints, weights: Floats) -> Floats:
    """Rows with a missing state are shared out in proportion to the others, as Weka does."""
    shape = one.max() + 1, other.max() + 1
    counts = np.bincount(one * shape[1] + other, weights, shape[0] * shape[1]).reshape(shape)
    known = counts[1:, 1:]
    return (
        known * (1 + ratio(counts[0, 0], known.sum()))
        + np.outer(shares(counts[1:].sum(axis=1)), counts[0, 1:])
        + np.outer(counts[1:, 0], shares(counts[:, 1:].sum(axis=0)))
    )


def entropy(counts: Floats) -> float:
    parts = shares(counts.ravel())
    return float(-xlogy(parts, parts).sum() / np.log(2))


def information_gain(counts: Floats) -> float:
    gain = entropy(counts.sum(axis=0)) + entropy(counts.sum(axis=1)) - entropy(counts)
    return gain if gain > 1e-12 else 0.0


def gain_ratio(counts: Floats) -> float:
    """Of the lines' variable."""
    return float(ratio(information_gain(counts), entropy(counts.sum(axis=1))))


def symmetric_uncertainty(counts: Floats) -> float:
    both = entropy(counts.sum(axis=0)) + entropy(counts.sum(axis=1))
    return float(ratio(2 * information_gain(counts), both))


def chi_square(counts: Floats) -> float:
    expected = np.outer(counts.sum(axis=1), shares(counts.sum(axis=0)))
    return float(ratio((counts - expected) ** 2, expected).sum().round(9))
