"""Surrogate splits: tests on other columns that best imitate a two-way split."""

import numpy as np

from pukeko.data.arrays import Floats, Ints, ratio, row_maxima, totals
from pukeko.toolkit.kernels import kernel, unsigned as u
from pukeko.toolkit.trees.counts import TOLERANCE
from pukeko.toolkit.trees.frontier import Division
from pukeko.toolkit.trees.ranked import MISSING_RANK
from pukeko.toolkit.trees.splits import Tests
from pukeko.toolkit.trees.tables import Tables
from pukeko.toolkit.trees.tally import tally

# A cut must send this much weight each way, so that one odd row makes no surrogate.
LEAST_SIDE = 2
AGREED, RANK_BELOW, RANK_ABOVE, IS_REVERSED = range(4)


def surrogates_of(division: Division, most: int) -> tuple[Ints, Tests]:
    """Give each node's best surrogates, best first, and the node of each.

    One counts only if it agrees with the split more often than its larger branch would. A row
    that it cannot place counts as disagreeing.
    """
    frontier, splits = division.by_branch(), division.splits
    data, sides = frontier.data, frontier.counts
    wanted = frontier.may_vary & (splits.n_branches > 0)
    wanted[splits.of_own_test(splits.tests.columns, 0), np.arange(len(frontier))] = False
    found = np.zeros((4, *wanted.shape))
    for cells in tally(frontier, wanted & ~data.is_nominal[:, None]):
        _best_cuts(*cells, sides, found)
    tables = Tables.of(frontier, wanted & data.is_nominal[:, None])
    owners = np.repeat(np.arange(len(tables)), np.diff(tables.starts))
    found[AGREED, tables.columns, tables.nodes] = np.bincount(
        owners, row_maxima(tables.counts), len(tables)
    )

    larger, total = row_maxima(sides), totals(sides)
    best = np.argsort(-found[AGREED].round(6), axis=0, kind="stable")[:most]
    nodes, places = np.nonzero(
        larger[:, None] + TOLERANCE < np.take_along_axis(found[AGREED], best, 0).T
    )
    columns = best[places, nodes]
    agreed, below, above, is_reversed = found[:, columns, nodes]
    figures = {
        "agreement": agreed / total[nodes],
        "association": ratio(agreed - larger[nodes], (total - larger)[nodes]),
    }

    by_label = data.is_nominal[columns]
    leaning = np.diff(tables.counts)[:, 0] + np.sign(np.diff(sides))[tables.nodes[owners], 0] * 1e-9
    chosen = tables.find(columns[by_label], nodes[by_label])
    label_tests = tables.tests(chosen, leaning > 0, {k: v[by_label] for k, v in figures.items()})
    cut = ~by_label
    cuts = data.midpoints(columns[cut], below[cut].astype(np.intp), above[cut].astype(np.intp))
    cut_tests = Tests.thresholds(columns[cut], cuts, {k: v[cut] for k, v in figures.items()})
    cut_tests.branches[:] ^= np.repeat(is_reversed[cut] > 0, 2)
    order = np.argsort(np.append(np.flatnonzero(by_label), np.flatnonzero(cut)))
    return nodes, Tests.joined([label_tests, cut_tests]).take(order)


@kernel
def _best_cuts(
    columns: Ints,
    nodes: Ints,
    starts: Ints,
    ranks: Ints,
    branches: Ints,
    weights: Floats,
    sides: Floats,
    found: Floats,
) -> None:
    """The lead of branch 0 among the rows below a cut is all that agreement depends on."""
    for pair in range(len(columns)):
        column, node = columns[pair], nodes[pair]
        start, end = u(starts[pair]), u(starts[pair + 1])
        first, second = sides[node, 0], sides[node, 1]
        while start < end and ranks[start] == MISSING_RANK:
            first -= weights[start] * (branches[start] == 0)
            second -= weights[start] * (branches[start] == 1)
            start += u(1)
        most = first + second - LEAST_SIDE + TOLERANCE
        record = max(sides[node, 0], sides[node, 1])
        # Leads beyond these bounds beat the record, as they stand or with the branches reversed.
        high, low = record - second + TOLERANCE, first - record - TOLERANCE
        lead = below = 0.0
        last_rank = np.uint32(MISSING_RANK)
        for cell in range(start, end):
            weight, rank = weights[cell], ranks[cell]
            if not weight:
                continue
            beats = (lead > high) | (lead < low)
            if beats & (rank != last_rank) and LEAST_SIDE - TOLERANCE < below < most:
                record = max(second + lead, first - lead)
                found[AGREED, column, node], found[IS_REVERSED, column, node] = record, lead < low
                found[RANK_BELOW, column, node], found[RANK_ABOVE, column, node] = last_rank, rank
                high, low = record - second + TOLERANCE, first - record - TOLERANCE
            lead += weight - 2 * weight * branches[cell]
            below += weight
            last_rank = rank
