from collections.abc import Collection
from typing import Annotated, ClassVar

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from pukeko import Classifier, Floats, Param, Table, counted, shares, softmax, with_parameters
from pukeko.toolkit.trees.forest import Forest
from pukeko.toolkit.trees.random_trees import Binned
from pukeko_gradient_boosting.conversion import converted

MOST_BINS = 255


@with_parameters
class GradientBoosting(Classifier):
    """Add up small trees on the log odds, fitted by scikit-learn's histogram boosting.

    A nominal column keeps its 255 commonest labels, and the others count as missing.
    """

    excused_checks: ClassVar = {
        "check_sample_weight_equivalence_on_dense_data": "A leaf's size is counted in rows."
    }

    n: Annotated[int, Param("Rounds, of a tree for each class or one for two.", min=1)] = 200
    learning_rate: Annotated[float, Param("What each tree is scaled by.", above=0, max=1)] = 0.05
    leaves: Annotated[int, Param("The most leaves of a tree.", min=2)] = 20
    min_leaf: Annotated[
        int | None, Param("The fewest rows in a leaf. None suits it to the table.", min=1)
    ] = None
    columns: Annotated[float, Param("The share of columns tried at a node.", above=0, max=1)] = 0.3
    ridge: Annotated[float, Param("The penalty on each leaf's squared value.", min=0)] = 10.0

    def _fit(self, table: Table) -> None:
        data = Binned(table, MOST_BINS)
        # The library puts categories first, and would number them afresh if they had gaps.
        order = np.argsort(~data.is_nominal, kind="stable")
        points = np.where(data.bins[order] == 0, np.nan, data.bins[order] - 1.0).T
        points[:, data.n_bins[order] == 1] = 0
        usual = round(len(table) ** 0.5 / len(table.classes))
        booster = HistGradientBoostingClassifier(
            learning_rate=self.learning_rate,
            max_iter=self.n,
            max_leaf_nodes=self.leaves,
            min_samples_leaf=self.min_leaf or max(usual, 1),
            l2_regularization=self.ridge,
            max_features=float(self.columns),
            categorical_features=data.is_nominal[order],
            early_stopping=False,
            random_state=table.seed % 2**32,
        ).fit(points, table.y, None if (table.weights == 1).all() else table.weights)
        self.start_, self.forest_, gains = converted(booster, data, order)
        self.feature_importances_ = shares(gains)

    def _scores(self, table: Table) -> Floats:
        logits = self.start_ + self.forest_.sums(table, len(self.start_))
        return softmax(logits if len(self.start_) > 1 else np.pad(logits, ((0, 0), (1, 0))))

    def _columns_read(self) -> Collection[str]:
        return [self.schema_.inputs[column].name for column in self.forest_.columns_tested]

    def _check_state(self) -> None:
        self.forest_.check(len(self.schema_.inputs), len(self.start_))

    def _summary(self) -> list[str]:
        forest: Forest = self.forest_
        trees = counted(len(forest.sizes), "tree")
        return [f"{trees}, of {forest.mean_leaves:,.0f} leaves on average."]
