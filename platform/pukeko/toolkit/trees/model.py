"""The bases of every tree plugin: all that follows from having a tree."""

from collections.abc import Collection

import numpy as np

from pukeko.core.display import figure
from pukeko.core.errors import counted
from pukeko.data.arrays import Floats, shares
from pukeko.data.column import Column
from pukeko.data.labels import unused_name
from pukeko.data.schema import Field, Kind
from pukeko.data.table import Table
from pukeko.roles.classifier import Classifier, Prediction
from pukeko.roles.learner import Learner
from pukeko.roles.regressor import Regressor
from pukeko.toolkit.trees.blocks import in_blocks
from pukeko.toolkit.trees.conditions import Wording
from pukeko.toolkit.trees.counts import means_of
from pukeko.toolkit.trees.outline import outline
from pukeko.toolkit.trees.ranked import N_MOMENTS
from pukeko.toolkit.trees.tree import Tree

SUMMARY_NODES = 200


class TreeModel(Learner):
    """Implement `_grow`."""

    tree_: Tree
    # Shape (nodes, classes), or (nodes, 1) for a numeric target: what each node predicts.
    node_scores_: Floats
    # The tested columns, by position, that had missing values in training.
    incomplete_: list[int]

    def _grow(self, table: Table) -> Tree:
        raise NotImplementedError

    def _node_scores(self, tree: Tree) -> Floats:
        raise NotImplementedError

    def _endings(self) -> list[str]:
        """What the summary says of each node as a leaf."""
        raise NotImplementedError

    def _fit(self, table: Table) -> None:
        # A selector may leave no column. Every algorithm can make a leaf of a blank one.
        blank = Column.blank(Field(unused_name("", table.schema.names), Kind.NOMINAL), len(table))
        self.adopt(self._grow(table if table.inputs else table.with_inputs([blank])), table)

    def adopt(self, tree: Tree, table: Table) -> None:
        """Take on a tree that was grown on `table`."""
        self.tree_ = tree
        self.node_scores_ = tree.inherited(self._node_scores(tree))
        tested = tree.columns_tested.tolist()
        self.incomplete_ = [column for column in tested if table.inputs[column].missing.any()]

    def _scores(self, table: Table) -> Floats:
        scores = np.empty((len(table), self.node_scores_.shape[1]))

        def score(rows: slice, matrix: Floats) -> None:
            self.tree_.blend(matrix, self.node_scores_, scores[rows])

        in_blocks(table, self.tree_.columns_tested, score)
        return scores

    def wording(self) -> Wording:
        return Wording(self.tree_, self.schema_.inputs, self.incomplete_)

    @property
    def feature_importances_(self) -> Floats:
        """Each input's share of the fall in impurity."""
        self._check_fitted()
        return shares(self.tree_.credits(len(self.schema_.inputs)))

    def _columns_read(self) -> Collection[str]:
        return [self.schema_.inputs[column].name for column in self.tree_.columns_tested]

    def _summary(self) -> list[str]:
        tree, endings = self.tree_, self._endings()
        sizes = tree.summed_up(np.ones(len(tree)))

        def ending(node: int) -> str:
            below = "" if tree.is_leaf[node] else f", and {sizes[node]:,.0f} leaves below"
            return f": {endings[node]}{below}"

        shown = max(1, sum(level.stop <= SUMMARY_NODES for level in tree.levels) - 1)
        leaves = "1 leaf" if sizes[0] == 1 else f"{sizes[0]:,.0f} leaves"
        key = "(rows/wrong)" if tree.centre is None else "its mean and (rows)"
        return [
            *outline(self.wording(), ending, shown),
            "",
            f"{leaves}, {counted(len(tree), 'node')}, depth {tree.depth}. "
            f"Each leaf shows {key} in training.",
        ]

    def _check_state(self) -> None:
        tree, n_classes = self.tree_, len(self.schema_.classes)
        if not (
            tree.is_sound(len(self.schema_.inputs))
            and (tree.centre is None) == bool(n_classes)
            and tree.counts.shape == (len(tree), n_classes or N_MOMENTS)
            and self.node_scores_.shape == (len(tree), n_classes or 1)
        ):
            raise ValueError("the tree does not hold together")


class TreeClassifier(TreeModel, Classifier):
    takes_absent_classes = True

    def _node_scores(self, tree: Tree) -> Floats:
        return shares(tree.counts)

    def node_predictions(self) -> Prediction:
        return self._decided(self.node_scores_)

    def _endings(self) -> list[str]:
        tree, decisions = self.tree_, self.node_predictions().decisions
        wrong = (tree.weights - tree.counts[np.arange(len(tree)), decisions]).round(2)
        return [
            f"{self.schema_.classes[decision]} ({weight:.12g}{f'/{errors:.12g}' * (errors > 0)})"
            for decision, weight, errors in zip(decisions, tree.weights.round(2), wrong.tolist())
        ]


class TreeRegressor(TreeModel, Regressor):
    # The mean fourth power of the training errors, which the risk's standard error needs.
    fourth_moment_: float

    def _node_scores(self, tree: Tree) -> Floats:
        return means_of(tree.counts, tree.centre or 0.0)[:, None]

    def adopt(self, tree: Tree, table: Table) -> None:
        super().adopt(tree, table)
        squares = (table.y - self._estimates(table)) ** 2
        self.fourth_moment_ = float(np.average(squares**2, weights=table.weights))

    def _estimates(self, table: Table) -> Floats:
        return self._scores(table)[:, 0]

    def _endings(self) -> list[str]:
        means, weights = self.node_scores_[:, 0], self.tree_.weights.round(2)
        return [f"{figure(mean)} ({weight:.12g})" for mean, weight in zip(means, weights)]
