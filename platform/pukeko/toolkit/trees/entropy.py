"""The information that each column's best test gives at each node."""

import functools
import math
from dataclasses import dataclass

import numpy as np

from pukeko.data.arrays import Flags, Floats, Ints
from pukeko.toolkit.kernels import kernel, unsigned as u
from pukeko.toolkit.trees.frontier import Frontier
from pukeko.toolkit.trees.ranked import Ranked
from pukeko.toolkit.trees.tally import tally

# Weights and gains this close are equal, so that of two equal cuts the lower one is taken.
TOLERANCE = 1e-6
TABULATED = 2**16
# A little off round numbers, so that rounding cannot decide a tie in decimal data.
TIE_PRECISION, TIE_SPACING = 1.0001e-5, 0.5001
LN_2 = math.log(2)
GAIN, SPLIT_INFORMATION, N_CUTS, RANK_BELOW, RANK_ABOVE = range(5)


@dataclass(frozen=True)
class Information:
    """Arrays of shape (columns, nodes). Where a column has no allowed test, its gain is NaN."""

    # In bits, scaled by the share of rows whose value is known.
    gain: Floats
    # The entropy of the branches' sizes, with missing values as one more branch.
    split_information: Floats
    # For an ordered column: how many cuts were allowed, and the ranks around the best one.
    n_cuts: Floats
    rank_below: Floats
    rank_above: Floats


def information(
    frontier: Frontier,
    least_branch: float,
    side_share: float = 0,
    most_side: float = 0,
    near_ties: Floats | None = None,
) -> Information:
    """Score a branch per label for nominal columns, and the best single cut for the others.

    Two branches must weigh `least_branch`. Each side of a cut must also hold `side_share` of
    the known weight, though that never asks for more than `most_side`. With `near_ties`,
    from the function of that name, no cut falls between values that are all but equal.
    """
    data = frontier.data
    near_ties = np.zeros(len(data.ranks)) if near_ties is None else near_ties
    columns = data.is_nominal, data.values, data.offsets, near_ties
    found = np.zeros((5, len(data.ranks), len(frontier)))
    found[GAIN] = np.nan
    limits = float(least_branch), float(side_share), float(most_side)
    for cells in tally(frontier):
        _score(*cells, frontier.counts, *columns, *limits, _x_log_x_table(), found)
    return Information(*found)


def near_ties(data: Ranked) -> Floats:
    """For each column, the widest gap that may be rounding noise; 0 if it has none so narrow.

    Values tie if they agree to five digits and lie closer than half the column's median gap.
    Neither test depends on the units, and the second keeps apart evenly spaced large numbers.
    """
    widest, halves = np.zeros(len(data.ranks)), data.values / 2
    # Each column's values start with a NaN, so no gap between two columns is close.
    gaps = np.diff(halves, append=np.nan)
    close = np.where(gaps < TIE_PRECISION * np.abs(halves), gaps, np.inf)
    narrowest = np.minimum.reduceat(close, data.offsets[:-1])
    for column in np.flatnonzero((narrowest < np.inf) & ~data.is_nominal):
        limit = TIE_SPACING * np.median(
            gaps[data.offsets[column] + 1 : data.offsets[column + 1] - 1]
        )
        widest[column] = 2 * limit * (narrowest[column] < limit)
    return widest


@functools.cache
def _x_log_x_table() -> Floats:
    whole = np.arange(TABULATED, dtype=np.float64)
    return whole * np.log(np.maximum(whole, 1))


@kernel
def _x_log_x(weight: float, table: Floats) -> float:
    if weight < TOLERANCE:
        return 0.0
    if weight < TABULATED and np.float64(np.uint32(weight)) == weight:
        return table[np.uint32(weight)]
    return weight * math.log(weight)


@kernel
def _score(
    columns: Ints,
    nodes: Ints,
    starts: Ints,
    ranks: Ints,
    labels: Ints,
    weights: Floats,
    counts: Floats,
    is_nominal: Flags,
    values: Floats,
    offsets: Ints,
    near_ties: Floats,
    least_branch: float,
    side_share: float,
    most_side: float,
    table: Floats,
    found: Floats,
) -> None:
    """Entropies here are in nats times weight, until they are stored."""
    n_classes = counts.shape[1]
    known, side, rarity = np.empty(n_classes), np.zeros(n_classes), np.empty(n_classes)
    present = np.empty(n_classes, np.uint64)
    for pair in range(len(columns)):
        column, node = columns[pair], nodes[pair]
        start, end = u(starts[pair]), u(starts[pair + 1])
        if ranks[start] == ranks[end - u(1)]:
            continue
        total = 0.0
        for label in range(n_classes):
            known[label], side[label] = counts[node, label], 0.0
            total += counts[node, label]
        missing = 0.0
        while ranks[start] == 0:
            known[labels[start]] -= weights[start]
            missing += weights[start]
            start += u(1)
        n_known = total - missing
        before = _x_log_x(n_known, table)
        n_present = u(0)
        for label in range(n_classes):
            rarity[label] = 0.0
            if counts[node, label] > 0:
                present[n_present] = label
                n_present += u(1)
                before -= _x_log_x(known[label], table)
                rarity[label] = n_known / max(known[label], 1e-12)

        gain = sizes = left = 0.0
        if is_nominal[column]:
            gain, n_large = before, 0
            for cell in range(start, end):
                side[labels[cell]] += weights[cell]
                left += weights[cell]
                if cell + u(1) == end or ranks[cell + u(1)] != ranks[cell]:
                    for at in range(n_present):
                        gain += _x_log_x(side[present[at]], table)
                        side[present[at]] = 0.0
                    sizes += _x_log_x(left, table)
                    n_large += left > least_branch - TOLERANCE
                    left = 0.0
            if n_large < 2:
                continue
            gain -= sizes
        else:
            least = min(side_share * n_known, most_side)
            if side_share * n_known < least_branch + TOLERANCE:
                least = least_branch
            least -= TOLERANCE
            margin = TOLERANCE * total * LN_2
            squares = best_left = 0.0
            n_cuts, best = 0, end
            widest_tie, offset = near_ties[column], u(offsets[column])
            for cell in range(start, end - u(1)):
                own, weight = labels[cell], weights[cell]
                squares += (2 * side[own] + weight) * weight * rarity[own]
                side[own] += weight
                left += weight
                right = n_known - left
                is_cut = (ranks[cell] != ranks[cell + u(1)]) & (min(left, right) > least)
                if widest_tie:
                    value = values[offset + ranks[cell]]
                    gap = values[offset + ranks[cell + u(1)]] - value
                    is_cut &= gap >= min(widest_tie, TIE_PRECISION * abs(value))
                n_cuts += is_cut
                # The gain never exceeds the cut's chi-square, which needs no logarithms.
                if is_cut & ((squares - left * left) * n_known > (gain + margin) * left * right):
                    candidate = before - _x_log_x(left, table) - _x_log_x(right, table)
                    for at in range(n_present):
                        below = side[present[at]]
                        candidate += _x_log_x(below, table)
                        candidate += _x_log_x(known[present[at]] - below, table)
                    if candidate > gain + margin:
                        gain, best, best_left = candidate, u(cell), left
            if best == end:
                continue
            sizes = _x_log_x(best_left, table) + _x_log_x(n_known - best_left, table)
            found[N_CUTS, column, node] = n_cuts
            found[RANK_BELOW, column, node] = ranks[best]
            found[RANK_ABOVE, column, node] = ranks[best + u(1)]
        spread = _x_log_x(total, table) - sizes - _x_log_x(missing, table)
        found[GAIN, column, node] = gain / total / LN_2
        found[SPLIT_INFORMATION, column, node] = spread / total / LN_2
