"""The base of every tree plugin: all that follows from having a tree."""

from collections.abc import Collection, Iterator

import numpy as np

from pukeko.core.errors import counted
from pukeko.core.monitor import check_cancelled
from pukeko.data.arrays import Floats, first_largest, shares
from pukeko.data.table import Table
from pukeko.roles.classifier import Classifier
from pukeko.toolkit.trees.outline import outline
from pukeko.toolkit.trees.tree import Tree

# Rows are scored in blocks of about this many cells, which stay in the processor's cache.
BLOCK_CELLS = 2**17
SUMMARY_NODES = 200


class TreeClassifier(Classifier):
    """Implement `_grow`."""

    tree_: Tree
    # Shape (nodes, classes): what each node predicts.
    node_scores_: Floats

    def _grow(self, table: Table) -> Tree:
        raise NotImplementedError

    def _node_scores(self, tree: Tree) -> Floats:
        return shares(tree.counts)

    def _fit(self, table: Table) -> None:
        self.tree_ = self._grow(table)
        self.node_scores_ = self.tree_.inherited(self._node_scores(self.tree_))

    def _scores(self, table: Table) -> Floats:
        scores = np.empty((len(table), self.node_scores_.shape[1]))
        for rows, matrix in blocks(table, self.tree_):
            scores[rows] = self.tree_.blend(matrix, self.node_scores_)
        return scores

    def _columns_read(self) -> Collection[str]:
        return [self.schema_.inputs[column].name for column in self.tree_.columns_tested]

    def _summary(self) -> list[str]:
        tree, classes = self.tree_, self.schema_.classes
        decisions = first_largest(self.node_scores_)
        sizes = tree.summed_up(np.ones(len(tree)))

        def ending(node: int) -> str:
            weight = tree.weights[node]
            wrong = round(weight - tree.counts[node, decisions[node]], 2)
            text = f": {classes[decisions[node]]} ({round(weight, 2):.12g}"
            text += f"/{wrong:.12g})" if wrong > 0 else ")"
            return text if tree.is_leaf[node] else f"{text}, and {sizes[node]:,.0f} leaves below"

        shown = max(1, sum(level.stop <= SUMMARY_NODES for level in tree.levels) - 1)
        n_leaves = int(tree.is_leaf.sum())
        return [
            *outline(tree, self.schema_.inputs, ending, shown),
            "",
            f"{n_leaves:,} {'leaf' if n_leaves == 1 else 'leaves'}, {counted(len(tree), 'node')}, "
            f"depth {tree.depth}. Each leaf shows (rows/wrong) in training.",
        ]

    def _check_state(self) -> None:
        shape = len(self.tree_), len(self.schema_.classes)
        sound = self.tree_.is_sound(len(self.schema_.inputs))
        if not sound or not self.tree_.counts.shape == self.node_scores_.shape == shape:
            raise ValueError("the tree does not hold together")


def blocks(table: Table, tree: Tree) -> Iterator[tuple[slice, Floats]]:
    """Yield runs of rows as (columns, rows) floats. Only the columns that are tested are filled."""
    tested = {column: table.inputs[column].numbers for column in tree.columns_tested.tolist()}
    step = max(1024, BLOCK_CELLS // max(len(tested), 1))
    matrix = np.empty((len(table.inputs), 0))
    for start in range(0, len(table), step):
        check_cancelled()
        rows = slice(start, min(start + step, len(table)))
        if matrix.shape[1] != rows.stop - start:
            matrix = np.empty((len(table.inputs), rows.stop - start))
        for column, values in tested.items():
            matrix[column] = values[rows]
        yield rows, matrix
