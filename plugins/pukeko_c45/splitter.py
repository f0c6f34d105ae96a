"""C4.5's choice among the columns' best tests."""

import numpy as np

from pukeko import Flags, Floats, Ints, ratio
from pukeko.toolkit.kernels import kernel
from pukeko.toolkit.trees.counts import TOLERANCE
from pukeko.toolkit.trees.entropy import information, near_ties
from pukeko.toolkit.trees.frontier import Division, Frontier
from pukeko.toolkit.trees.ranked import Ranked
from pukeko.toolkit.trees.splits import Splits, Tests

# Each side of a cut needs this share of the known weight per class, up to MOST_SIDE.
SIDE_SHARE, MOST_SIDE = 0.1, 25
# A nominal column with this many labels per row would gain much by chance alone.
MANY_LABELS = 0.3
GAIN_SLACK = 0.001


class GainRatioSplitter:
    def __init__(self, data: Ranked, min_leaf: float, max_depth: int | None) -> None:
        table = data.table
        self.max_depth = max_depth
        self.min_leaf = min_leaf
        self.min_parent = 2 * min_leaf
        seen = np.count_nonzero(table.class_weights())
        self.n_classes = data.n_classes if table.target.field.declared else seen
        many = data.is_nominal & (data.n_values > MANY_LABELS * table.weights.sum() - TOLERANCE)
        self.sets_average = ~many | many.all()
        self.near_ties = near_ties(data)

    def divide(self, frontier: Frontier) -> Division:
        data = frontier.data
        side_share = SIDE_SHARE / self.n_classes
        found = information(frontier, self.min_leaf, side_share, MOST_SIDE, self.near_ties)
        # Choosing among many cuts is paid for, by the bits that it takes to name one.
        gains = found.gain - np.log2(np.maximum(found.n_cuts, 1)) / frontier.counts.sum(axis=1)
        gains[(gains < TOLERANCE) & ~data.is_nominal[:, None]] = np.nan
        ratios = ratio(gains, found.split_information)
        best = np.full(len(frontier), -1)
        _choose(gains, ratios, self.sets_average, best)

        def chosen(nominal: bool) -> tuple[tuple[Ints, Ints], dict[str, Floats]]:
            nodes = np.flatnonzero((best >= 0) & (data.is_nominal[best] == nominal))
            return (best[nodes], nodes), {"gain ratio": ratios[best[nodes], nodes]}

        by_label, label_figures = chosen(nominal=True)
        by_cut, cut_figures = chosen(nominal=False)
        below, above = (r[by_cut].astype(np.int64) for r in (found.rank_below, found.rank_above))
        tests = [
            data.branch_per_label(by_label[0], label_figures),
            Tests.thresholds(by_cut[0], _thresholds(data, by_cut[0], below, above), cut_figures),
        ]
        nodes = np.append(by_label[1], by_cut[1])
        return Division(frontier, Splits.of(len(frontier), nodes, Tests.joined(tests)))


def _thresholds(data: Ranked, columns: Ints, below: Ints, above: Ints) -> Floats:
    """The largest training value, of any node, that is not above each cut's midpoint."""
    low, high = data.value_of(columns, below), data.value_of(columns, above)
    # A value that is the midpoint on paper may be a few roundings above it in binary.
    middles = low / 2 + high / 2 + 4 * np.spacing(np.maximum(abs(low), abs(high)))
    ranks = np.empty_like(below)
    for column in np.unique(columns):
        own = columns == column
        ranks[own] = np.searchsorted(data.values_of(column), middles[own], side="right")
    return data.value_of(columns, np.minimum(ranks, above - 1))


@kernel
def _choose(gains: Floats, ratios: Floats, sets_average: Flags, best: Ints) -> None:
    """Take the best gain ratio among tests of at least average gain; of equals, the first."""
    for node in range(len(best)):
        total, n_tests = 0.0, 0
        for column in range(len(gains)):
            if sets_average[column] and gains[column, node] == gains[column, node]:
                total += gains[column, node]
                n_tests += 1
        record = 0.0
        for column in range(len(gains) if n_tests else 0):
            gains_enough = gains[column, node] >= total / n_tests - GAIN_SLACK
            if gains_enough and ratios[column, node] > record + TOLERANCE:
                record, best[node] = ratios[column, node], column
