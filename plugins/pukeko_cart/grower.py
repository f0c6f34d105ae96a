"""CART's choice among the columns' best two-way splits."""

import numpy as np

from pukeko import Floats
from pukeko.toolkit.trees.counts import TOLERANCE, Impurity
from pukeko.toolkit.trees.frontier import Division, Frontier
from pukeko.toolkit.trees.grower import IMPROVEMENT, Grower, Rules, first_best
from pukeko.toolkit.trees.ranked import Ranked
from pukeko.toolkit.trees.splits import Splits, Tests
from pukeko.toolkit.trees.tables import Tables
from pukeko.toolkit.trees.tally import tally
from pukeko_cart.search import GAIN, best_cuts, best_subsets, gain_of


class CartGrower(Grower):
    def __init__(self, data: Ranked, impurity: Impurity, rules: Rules, *, twoing: bool) -> None:
        super().__init__(data, impurity, rules)
        factors = np.array([impurity.weight, impurity.mass, impurity.squared])
        self._criterion = factors, twoing

    def propose(self, frontier: Frontier) -> Splits:
        data, settings = self.data, (*self._criterion, self.rules.min_child - TOLERANCE)
        found = np.zeros((3, *frontier.may_vary.shape))
        for cells in tally(frontier, frontier.may_vary & ~data.is_nominal[:, None]):
            best_cuts(*cells, frontier.counts, *settings, found)
        tables = Tables.of(frontier, data.is_nominal[:, None])
        gains, branches = np.zeros(len(tables)), np.zeros(len(tables.ranks), np.int64)
        if len(tables):
            best_subsets(tables.counts, tables.starts, *settings, gains, branches)
        found[GAIN, tables.columns, tables.nodes] = gains

        columns, nodes = first_best(np.where(found[GAIN] > 0, found[GAIN], -np.inf))
        gains, below, above = found[:, columns, nodes]
        gains /= self.impurity.total_mass
        by_label, cut = data.is_nominal[columns], ~data.is_nominal[columns]
        chosen = tables.find(columns[by_label], nodes[by_label])
        cuts = data.midpoints(columns[cut], below[cut].astype(np.intp), above[cut].astype(np.intp))
        tests = [
            tables.tests(chosen, branches, {IMPROVEMENT: gains[by_label]}),
            Tests.thresholds(columns[cut], cuts, {IMPROVEMENT: gains[cut]}),
        ]
        return Splits.of(len(frontier), np.append(nodes[by_label], nodes[cut]), Tests.joined(tests))

    def figures_by_hand(self, division: Division) -> dict[str, Floats]:
        left, right = division.known_counts
        gain = gain_of(left, left + right, *self._criterion, 0.0)
        return {IMPROVEMENT: np.array([gain / self.impurity.total_mass])}
