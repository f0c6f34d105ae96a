from dataclasses import replace
from typing import Annotated

import numpy as np

from pukeko import Encoder, Kind, Param, Table, with_parameters
from pukeko.toolkit.trees.counts import TOLERANCE
from pukeko.toolkit.trees.entropy import information
from pukeko.toolkit.trees.frontier import Division, Frontier
from pukeko.toolkit.trees.growth import grow
from pukeko.toolkit.trees.model import TreeClassifier
from pukeko.toolkit.trees.ranked import Ranked
from pukeko.toolkit.trees.splits import SPREAD, Splits
from pukeko.toolkit.trees.tree import Tree


@with_parameters
class ID3(TreeClassifier):
    """Split on the column of greatest information gain, a branch per label, until none gains.

    A missing value counts as the commonest label.

    Quinlan, J. R. (1986). Induction of decision trees. Machine Learning 1, 81-106.
    """

    min_parent = 0.0

    max_depth: Annotated[int | None, Param("Levels below the root.", min=0)] = None

    def _grow(self, table: Table) -> Tree:
        unordered = table.with_inputs(column.changed(kind=Kind.NOMINAL) for column in table.inputs)
        encoder = Encoder.learn(unordered, one_hot=False, scale=False)
        data = Ranked(encoder.apply(unordered))
        tree = grow(Frontier.root(data), self)
        # In scoring too, a missing value goes with the commonest label.
        commonest = np.array(
            [np.searchsorted(data.values_of(at), f) for at, f in enumerate(encoder.fills.values())]
        )
        fallbacks = tree.splits.of_own_test(commonest[tree.splits.tests.columns], SPREAD)
        return replace(tree, splits=replace(tree.splits, fallbacks=fallbacks))

    def divide(self, frontier: Frontier) -> Division:
        gains = np.nan_to_num(information(frontier, least_branch=0).gain)
        best = gains.max(axis=0)
        nodes = best > TOLERANCE
        # Rounding must not decide between equal gains: the first column wins.
        columns = (gains[:, nodes] > best[nodes] - 1e-12).argmax(axis=0)
        tests = frontier.data.full_tests(columns, np.empty(len(columns)), {"gain": best[nodes]})
        return Division(frontier, Splits.one_each(nodes, tests))
