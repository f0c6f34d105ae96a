from collections.abc import Collection
from typing import Annotated, Any, ClassVar

import numpy as np

from pukeko import (
    DRAWS_ROWS,
    Classifier,
    Floats,
    Ints,
    Param,
    Table,
    bootstrap_uses,
    counted,
    kin_of,
    parallel_map,
    progress,
    shares,
    unseen_rows,
    with_parameters,
)
from pukeko.toolkit.formulas.terms import Leaves, Value, Values, total
from pukeko.toolkit.ranking import held_out_figures, held_out_text
from pukeko.toolkit.trees.binned import Binned
from pukeko.toolkit.trees.forest import Forest, add_values
from pukeko.toolkit.trees.random_trees import RandomTrees
from pukeko.toolkit.trees.routing import descend
from pukeko.toolkit.trees.splits import Splits


@with_parameters
class RandomForest(RandomTrees, Classifier):
    """Average random trees, each grown on a bootstrap sample.

    Nominal columns split into subsets, and missing values go the way that suits them best.

    Breiman, L. (2001). Random forests. Machine Learning 45, 5-32.
    """

    example: ClassVar = {"n": 10}

    excused_checks = DRAWS_ROWS

    n: Annotated[int, Param("How many trees.", min=1, max=100_000)] = 100

    def _fit(self, table: Table) -> None:
        data, kin, matrix = Binned(table), kin_of(table), table.matrix().T
        with progress("Growing the forest", self.n) as advance:

            def grow(number: int) -> tuple[Splits, Floats, Floats, Ints, Ints]:
                rng = table.reseeded(number).rng()
                uses = bootstrap_uses(kin, rng)
                tree = self._random_tree(data, table.weights * uses, rng)
                rows = unseen_rows(table, kin, uses > 0).astype(np.uint32)
                leaves = np.zeros(len(rows), np.uint32)
                descend(tree.splits, tree.first_children, matrix, rows, leaves)
                advance(1)
                return tree.splits, shares(tree.counts), tree.credits(len(matrix)), rows, leaves

            trees, values, credits, rows, leaves = zip(*parallel_map(grow, range(self.n)))
        self.forest_ = Forest.of(trees, values)
        self.feature_importances_ = shares(np.sum(credits, axis=0))
        votes = np.zeros((len(table), len(table.classes)))
        for answers in zip(values, leaves, rows):
            add_values(*answers, votes, 0)
        self.out_of_bag_ = held_out_figures(votes, table)

    @property
    def oob_score_(self) -> float:
        return self.out_of_bag_["accuracy"]

    def _scores(self, table: Table) -> Floats:
        return self.forest_.sums(table, len(self.seen_classes_)) / self.n

    def score_formulas(self, columns: Values) -> list[Value]:
        fields, trees = self.schema_.inputs, list(self.forest_.trees())
        means = [
            total(Leaves(tree, fields, columns, values[:, at]) for tree, values in trees) / self.n
            for at in range(len(self.seen_classes_))
        ]
        return [1.0 - means[1], means[1]] if len(means) == 2 else means

    def effects(self, table: Table, of_class: int) -> Floats:
        """On the class's share of the vote. They add up to its distance from the training share."""
        return self.forest_.effects(table, of_class) / self.n

    def _columns_read(self) -> Collection[str]:
        return [self.schema_.inputs[column].name for column in self.forest_.columns_tested]

    def _check_state(self) -> None:
        self.forest_.check(len(self.schema_.inputs), len(self.seen_classes_))

    def details(self) -> dict[str, Any]:
        return {"out_of_bag": self.out_of_bag_}

    def _summary(self) -> list[str]:
        return [
            f"{counted(self.n, 'tree')}, of {self.forest_.mean_leaves:,.0f} leaves on average.",
            f"Out of bag: {held_out_text(self.out_of_bag_)}.",
        ]
