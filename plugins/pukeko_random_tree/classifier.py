from dataclasses import replace

import numpy as np

from pukeko import Table, with_parameters
from pukeko.toolkit.trees.binned import Binned
from pukeko.toolkit.trees.model import TreeClassifier
from pukeko.toolkit.trees.random_trees import RandomTrees
from pukeko.toolkit.trees.tree import Tree


@with_parameters
class RandomTree(RandomTrees, TreeClassifier):
    """Split in two by Gini's index, on the best of a few random columns, until leaves are pure."""

    def _grow(self, table: Table) -> Tree:
        tree = self._random_tree(Binned(table), np.array(table.weights), table.rng())
        tests = replace(
            tree.splits.tests, figures={"improvement": tree.improvements()[~tree.is_leaf]}
        )
        return replace(tree, splits=replace(tree.splits, tests=tests))
