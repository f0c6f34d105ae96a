"""CHAID's choice: the column whose merged groups differ most significantly."""

import math
from dataclasses import dataclass

import numpy as np

from pukeko import Flags, Floats, Ints
from pukeko.toolkit import significance
from pukeko.toolkit.trees.counts import TOLERANCE, Impurity
from pukeko.toolkit.trees.frontier import Division, Frontier
from pukeko.toolkit.trees.grower import LOG_P, Grower, Rules, first_best
from pukeko.toolkit.trees.ranked import MISSING_RANK, Ranked
from pukeko.toolkit.trees.splits import SPREAD, Splits
from pukeko.toolkit.trees.tables import Tables
from pukeko_chaid.bonferroni import log_multipliers


@dataclass(frozen=True)
class Merging:
    test: int
    # None for the exhaustive form.
    alpha_merge: float | None
    alpha_split: float
    bonferroni: bool


class ChaidGrower(Grower):
    def __init__(self, data: Ranked, impurity: Impurity, rules: Rules, merging: Merging) -> None:
        super().__init__(data, impurity, rules)
        self.merging = merging

    def propose(self, frontier: Frontier) -> Splits:
        merging, tables = self.merging, Tables.of(frontier, frontier.may_vary, missing=True)
        firsts, sizes = tables.starts[:-1], np.diff(tables.starts)
        is_ordered = ~self.data.is_nominal[tables.columns]
        has_missing = tables.ranks[firsts] == MISSING_RANK
        leaders, results = significance.merge_groups(
            *(tables.counts, tables.starts, is_ordered, has_missing),
            *(merging.test, merging.alpha_merge, self.rules.min_child - TOLERANCE),
        )
        branches, n_groups = _branches(tables, leaders)
        log_p = results.log_p
        if merging.bonferroni:
            exhaustive = merging.alpha_merge is None
            log_p = log_p + log_multipliers(sizes, n_groups, is_ordered, has_missing, exhaustive)
        merits = np.where((n_groups > 1) & (results.statistic > 0), -log_p, -np.inf)
        columns, nodes = first_best(tables.spread_out(merits, frontier.may_vary.shape, -np.inf))
        chosen = tables.find(columns, nodes)
        figures = self._figures(results._replace(log_p=np.minimum(log_p, 0)), chosen)
        fallbacks = np.full(len(frontier), SPREAD)
        fallbacks[nodes] = np.where(has_missing[chosen], branches[firsts[chosen]], SPREAD)
        return Splits.of(len(frontier), nodes, tables.tests(chosen, branches, figures), fallbacks)

    def insignificant(self, proposal: Splits) -> Flags:
        return proposal.own_figures(LOG_P) > math.log(self.merging.alpha_split)

    def figures_by_hand(self, division: Division) -> dict[str, Floats]:
        lines = division.known_counts
        results = significance.tested(lines, np.array([0, len(lines)]), self.merging.test)
        return self._figures(results, np.arange(1))

    def _figures(self, results: significance.Results, chosen: Ints) -> dict[str, Floats]:
        name = "F" if self.merging.test == significance.F_TEST else "chi-square"
        return {key: part[chosen] for key, part in zip([name, "df", "df within", LOG_P], results)}


def _branches(tables: Tables, leaders: Ints) -> tuple[Ints, Ints]:
    """Number each table's groups by their first known label, and count them."""
    n_lines = len(leaders)
    owners = np.repeat(np.arange(len(tables)), np.diff(tables.starts))
    places = np.where(tables.ranks == MISSING_RANK, n_lines, np.arange(n_lines))
    first_places = np.full(n_lines, n_lines)
    np.minimum.at(first_places, leaders, places)
    groups = np.flatnonzero(leaders == np.arange(n_lines))
    groups = groups[np.lexsort((first_places[groups], owners[groups]))]
    n_groups = np.bincount(owners[groups], minlength=len(tables))
    numbers = np.empty(n_lines, np.int64)
    numbers[groups] = np.arange(len(groups)) - (np.cumsum(n_groups) - n_groups)[owners[groups]]
    return numbers[leaders], n_groups
