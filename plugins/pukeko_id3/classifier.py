from typing import Annotated

import numpy as np

from pukeko import Kind, Param, Table
from pukeko.toolkit.trees.entropy import information
from pukeko.toolkit.trees.frontier import Frontier
from pukeko.toolkit.trees.growth import TOLERANCE, grow
from pukeko.toolkit.trees.model import TreeClassifier
from pukeko.toolkit.trees.ranked import Ranked
from pukeko.toolkit.trees.splits import Splits
from pukeko.toolkit.trees.tree import Tree


class ID3(TreeClassifier):
    """Split on the column of greatest information gain, a branch per label, until none gains.

    Quinlan, J. R. (1986). Induction of decision trees. Machine Learning 1, 81-106.
    """

    min_parent = 0.0

    def __init__(
        self,
        *,
        max_depth: Annotated[int | None, Param("Levels below the root.", min=0)] = None,
    ) -> None:
        self.max_depth = max_depth

    def _grow(self, table: Table) -> Tree:
        unordered = table.with_inputs(column.changed(kind=Kind.NOMINAL) for column in table.inputs)
        return grow(Frontier.root(Ranked(unordered)), self)

    def split(self, frontier: Frontier) -> Splits:
        gains = np.nan_to_num(information(frontier, least_branch=0).gain)
        best = gains.max(axis=0)
        nodes = np.flatnonzero(best > TOLERANCE)
        # Rounding must not decide between equal gains: the first column wins.
        columns = (gains[:, nodes] > best[nodes] - 1e-12).argmax(axis=0)
        tests = frontier.data.branch_per_label(columns, {"gain": best[nodes]})
        return Splits.of(len(frontier), nodes, tests)
