"""QUEST's choice of a column for each node."""

import math
from dataclasses import replace

import numpy as np

from pukeko import Flags, Floats, Ints, totals
from pukeko.toolkit import significance
from pukeko.toolkit.trees.counts import TOLERANCE, Impurity
from pukeko.toolkit.trees.frontier import Division, Frontier
from pukeko.toolkit.trees.grower import LOG_P, Grower, Rules, first_best
from pukeko.toolkit.trees.ranked import Ranked
from pukeko.toolkit.trees.splits import Splits, Tests
from pukeko.toolkit.trees.tables import Tables
from pukeko.toolkit.trees.tally import tally
from pukeko_quest.anova import analyse
from pukeko_quest.discriminant import cut_columns, divide_labels

FIGURES = ("F", "chi-square", "Levene's F", "df", "df within", LOG_P)


class QuestGrower(Grower):
    def __init__(self, data: Ranked, impurity: Impurity, rules: Rules, alpha: float) -> None:
        super().__init__(data, impurity, rules)
        self.alpha, self.least = alpha, rules.min_child - TOLERANCE

    def propose(self, frontier: Frontier) -> Splits:
        data, settings = self.data, (self.impurity.mass, self.least)
        tables = Tables.of(frontier, data.is_nominal[:, None])
        columns, nodes, figures = self._chosen(frontier, tables)
        by_label, cut = data.is_nominal[columns], ~data.is_nominal[columns]

        chosen = tables.find(columns[by_label], nodes[by_label])
        branches, works = np.zeros(len(tables.ranks), np.int64), np.ones(len(frontier), np.bool_)
        if len(chosen):
            works[nodes[by_label]] = divide_labels(
                tables.counts, tables.starts, chosen, *settings, branches
            )
        wanted, cuts = np.zeros_like(frontier.may_vary), np.zeros(len(frontier))
        wanted[columns[cut], nodes[cut]] = True
        for cells in tally(frontier, wanted):
            cut_columns(*cells, data.values, data.offsets, *settings, cuts)
        tests = [
            tables.tests(chosen, branches, {k: v[by_label] for k, v in figures.items()}),
            Tests.thresholds(
                columns[cut], cuts[nodes[cut]], {k: v[cut] for k, v in figures.items()}
            ),
        ]
        nodes = np.append(nodes[by_label], nodes[cut])
        kept = np.flatnonzero(works[nodes] & ~np.isnan(cuts[nodes]))
        return Splits.of(len(frontier), nodes[kept], Tests.joined(tests).take(kept))

    def figures_by_hand(self, division: Division) -> dict[str, Floats]:
        """The test is of the column, wherever it is cut."""
        frontier = replace(division.frontier, may_vary=division.frontier.may_vary.copy())
        free = QuestGrower(self.data, self.impurity, replace(self.rules, min_child=0), self.alpha)
        _, nodes, figures = free._chosen(
            frontier, Tables.of(frontier, self.data.is_nominal[:, None])
        )
        return figures if len(nodes) else {}

    def _chosen(self, frontier: Frontier, tables: Tables) -> tuple[Ints, Ints, dict[str, Floats]]:
        """Give (columns, nodes) and the tests that chose them."""
        data = self.data
        found = np.full((len(FIGURES), *frontier.may_vary.shape), np.nan)
        f, chi_square, levene, df, df_within, log_p = found
        settings = data.values, data.offsets, data.n_classes, self.least, found
        for cells in tally(frontier, frontier.may_vary & ~data.is_nominal[:, None]):
            analyse(*cells, *settings, False)
        is_ordered = ~np.isnan(f)
        log_p[is_ordered] = significance.log_f_tails(*found[[0, 3, 4]][:, is_ordered])
        usable = self._can_split(tables)
        results = significance.tested(tables.counts, tables.starts, significance.PEARSON)
        for grid, values in zip((chi_square, df, df_within, log_p), results):
            grid[tables.columns[usable], tables.nodes[usable]] = values[usable]

        n_columns = len(data.ranks)
        doubtful = is_ordered & ~(log_p < math.log(self.alpha / n_columns)).any(axis=0)
        for cells in tally(frontier, doubtful):
            analyse(*cells, *settings, True)
        levene_log_p = np.zeros(f.shape)
        levene_log_p[doubtful] = significance.log_f_tails(*found[[2, 3, 4]][:, doubtful])
        limit = math.log(self.alpha / (n_columns + np.count_nonzero(~data.is_nominal)))
        by_variance = (levene_log_p < limit).any(axis=0)
        log_p[:, by_variance] = np.where(is_ordered, levene_log_p, np.nan)[:, by_variance]
        f[:, by_variance], levene[:, ~by_variance] = np.nan, np.nan
        columns, nodes = first_best(np.nan_to_num(-log_p, nan=-np.inf))
        return columns, nodes, dict(zip(FIGURES, found[:, columns, nodes]))

    def _can_split(self, tables: Tables) -> Flags:
        owners = np.repeat(np.arange(len(tables)), np.diff(tables.starts))
        weights, largest = totals(tables.counts), np.zeros(len(tables))
        np.maximum.at(largest, owners, weights)
        total = np.bincount(owners, weights, len(tables))
        return np.minimum(total - largest, total / 2) >= max(self.least, TOLERANCE)
