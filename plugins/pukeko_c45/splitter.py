"""C4.5's choice among the columns' best tests."""

import numpy as np

from pukeko import Flags, Floats, Ints
from pukeko.toolkit.kernels import kernel
from pukeko.toolkit.trees.counts import TOLERANCE
from pukeko.toolkit.trees.entropy import information, near_ties
from pukeko.toolkit.trees.frontier import Division, Frontier
from pukeko.toolkit.trees.ranked import Ranked
from pukeko.toolkit.trees.splits import Splits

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
        best, ratios = np.full(len(frontier), -1), np.zeros(len(frontier))
        _choose(
            *(found.gain, found.split_information, found.n_cuts, frontier.counts),
            *(data.is_nominal, self.sets_average, best, ratios),
        )
        nodes = best >= 0
        columns = best[nodes]
        cuts = _thresholds(best, found.rank_below, found.rank_above, data.values, data.offsets)
        tests = data.full_tests(columns, cuts[nodes], {"gain ratio": ratios[nodes]})
        return Division(frontier, Splits.one_each(nodes, tests))


@kernel
def _thresholds(best: Ints, below: Floats, above: Floats, values: Floats, offsets: Ints) -> Floats:
    """The largest training value, of any node, that is not above each cut's midpoint."""
    cuts = np.full(len(best), np.nan)
    for node in range(len(best)):
        column = best[node]
        if column >= 0 and above[column, node]:
            at = offsets[column] + int(below[column, node])
            end = offsets[column] + int(above[column, node])
            low, high = values[at], values[end]
            # A value that is the midpoint on paper may be a few roundings above it in binary.
            middle = low / 2 + high / 2 + 4 * np.spacing(max(abs(low), abs(high)))
            while end - at > 1:
                probe = (at + end) // 2
                at, end = (probe, end) if values[probe] <= middle else (at, probe)
            cuts[node] = values[at]
    return cuts


@kernel
def _choose(
    gains: Floats,
    split_information: Floats,
    n_cuts: Floats,
    counts: Floats,
    is_nominal: Flags,
    sets_average: Flags,
    best: Ints,
    ratios: Floats,
) -> None:
    """Take the best gain ratio among tests of at least average gain; of equals, the first."""
    for node in range(len(best)):
        weight, total, n_tests = 0.0, 0.0, 0
        for label in range(counts.shape[1]):
            weight += counts[node, label]
        for column in range(len(gains)):
            if gains[column, node] == gains[column, node] and not is_nominal[column]:
                # Choosing among many cuts is paid for, by the bits that it takes to name one.
                gain = gains[column, node] - np.log2(max(n_cuts[column, node], 1.0)) / weight
                gains[column, node] = gain if gain >= TOLERANCE else np.nan
            if sets_average[column] and gains[column, node] == gains[column, node]:
                total += gains[column, node]
                n_tests += 1
        for column in range(len(gains) if n_tests else 0):
            gain, spread = gains[column, node], split_information[column, node]
            if (
                spread
                and gain >= total / n_tests - GAIN_SLACK
                and gain / spread > ratios[node] + TOLERANCE
            ):
                ratios[node], best[node] = gain / spread, column
