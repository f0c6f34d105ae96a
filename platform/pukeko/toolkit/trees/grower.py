"""What CHAID, CART and QUEST share in growing: stopping rules, surrogates and fallbacks."""

from dataclasses import dataclass, replace

import numpy as np

from pukeko.data.arrays import Flags, Floats, Ints
from pukeko.toolkit.trees.counts import Impurity, weights_of
from pukeko.toolkit.trees.frontier import Division, Frontier
from pukeko.toolkit.trees.ranked import Ranked
from pukeko.toolkit.trees.splits import SPREAD, Splits, Stop
from pukeko.toolkit.trees.surrogates import surrogates_of

IMPROVEMENT, LOG_P = "improvement", "log p"


@dataclass(frozen=True)
class Rules:
    max_depth: int | None
    min_parent: float
    min_child: float
    min_improvement: float
    surrogates: int


class Grower:
    """Implement `propose`."""

    def __init__(self, data: Ranked, impurity: Impurity, rules: Rules) -> None:
        self.data, self.impurity, self.rules = data, impurity, rules
        self.max_depth = rules.max_depth
        self.min_parent = max(rules.min_parent, 2 * rules.min_child)

    def propose(self, frontier: Frontier) -> Splits:
        """Each node's best test on a column that `may_vary`, however weak it is."""
        raise NotImplementedError

    def insignificant(self, proposal: Splits) -> Flags:
        return np.zeros(len(proposal), np.bool_)

    def figures_by_hand(self, division: Division) -> dict[str, Floats]:
        """The algorithm's own figures for a test that a person defined at one node."""
        return {}

    def divide(self, frontier: Frontier) -> Division:
        proposal = self.propose(frontier)
        proposal = proposal.stopped(self.insignificant(proposal), Stop.NOT_SIGNIFICANT)
        return self.completed(frontier, proposal, self.rules.min_improvement)

    def completed(self, frontier: Frontier, splits: Splits, min_improvement: float = 0) -> Division:
        """Stop the nodes that improve too little, and say where the others' missing values go."""

        def stopping_the_weak(splits: Splits) -> Splits:
            is_weak = splits.own_figures(IMPROVEMENT) < min_improvement
            return splits.stopped(is_weak, Stop.SMALL_IMPROVEMENT)

        draft = Division(frontier, stopping_the_weak(splits))
        splits = stopping_the_weak(self.with_improvements(draft))
        splits = replace(splits, fallbacks=self._fallbacks(draft))
        if self.rules.surrogates and splits.n_tests.any():
            nodes, surrogates = surrogates_of(draft, self.rules.surrogates)
            kept = np.flatnonzero(splits.n_tests[nodes])
            splits = splits.with_surrogates(nodes[kept], surrogates.take(kept))
        return Division(frontier, splits, draft)

    def with_improvements(self, division: Division) -> Splits:
        splits = division.splits
        if IMPROVEMENT in splits.tests.figures:
            return splits
        found = self.impurity.improvements(division.known_counts, division.parents, len(splits))
        figures = splits.tests.figures | {IMPROVEMENT: found[splits.n_tests > 0]}
        return replace(splits, tests=replace(splits.tests, figures=figures))

    def _fallbacks(self, draft: Division) -> Ints:
        """The largest branch, unless the algorithm has placed missing values itself."""
        weights = weights_of(draft.known_counts, self.data.centre).round(6)
        by_size = np.append(np.lexsort((-weights, draft.parents)), 0)
        largest = by_size[draft.first_children[:-1]] - draft.first_children[:-1]
        given = draft.splits.fallbacks
        return np.where((given == SPREAD) & (draft.splits.n_branches > 0), largest, given)


def first_best(merits: Floats) -> tuple[Ints, Ints]:
    """Choose each node's column from (columns, nodes) merits, which are -inf for no test.

    Rounding does not decide a tie: the first column wins. Returns (columns, nodes).
    """
    best = merits.max(axis=0, initial=-np.inf)
    nodes = np.flatnonzero(best > -np.inf)
    if not len(nodes):
        return nodes, nodes
    return (merits[:, nodes] >= best[nodes] - 1e-9 * np.abs(best[nodes])).argmax(axis=0), nodes
