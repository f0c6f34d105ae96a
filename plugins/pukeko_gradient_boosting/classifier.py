import functools
from collections.abc import Collection
from typing import Annotated, Any, ClassVar

import numpy as np

from pukeko import (
    Classifier,
    Floats,
    Param,
    Table,
    counted,
    parallel_map,
    progress,
    shares,
    softmax,
    with_parameters,
)
from pukeko.toolkit.formulas.terms import Leaves, Value, Values
from pukeko.toolkit.trees.binned import Binned
from pukeko.toolkit.trees.forest import Forest
from pukeko.toolkit.trees.runs import starts_of
from pukeko.toolkit.trees.splits import Stop
from pukeko_gradient_boosting.growth import grow

MOST_BINS = 255
# Without it, a pure leaf would divide by a curvature of nearly 0.
LEAST_RIDGE = 1e-3
# A tree draws at least this many columns, or it could not find what they do together.
FEWEST_DRAWN = 4


@with_parameters
class GradientBoosting(Classifier):
    """Add up small trees on the log odds, each a Newton step on the log loss.

    Numbers are cut into 255 bins. A nominal column keeps its 255 commonest labels, and the others
    count as missing.

    Friedman, J. (2001). Greedy function approximation. Annals of Statistics 29, 1189-1232.
    """

    example: ClassVar = {"n": 30, "learning_rate": 0.3}

    n: Annotated[
        int, Param("Rounds, of a tree for each class or one for two.", min=1, max=100_000)
    ] = 200
    learning_rate: Annotated[float, Param("What each tree is scaled by.", above=0, max=1)] = 0.05
    leaves: Annotated[int, Param("The most leaves of a tree.", min=2, max=1000)] = 20
    min_leaf: Annotated[
        float | None, Param("The least weight in a leaf. None suits it to the table.", above=0)
    ] = None
    columns: Annotated[float, Param("The share of columns in each tree.", above=0, max=1)] = 0.5
    ridge: Annotated[float, Param("The penalty on each leaf's squared value.", min=0)] = 10.0

    def _fit(self, table: Table) -> None:
        data, rng, sizes = Binned(table, MOST_BINS), table.rng(), table.class_weights()
        # Of two classes, the first keeps a logit of 0.
        first = int(len(sizes) == 2)
        logits = np.repeat(np.log(sizes / sizes[0])[:, None], len(table), axis=1)
        self.start_ = logits[first:, 0].copy()
        least = (self.min_leaf or max(round(sizes.sum() ** 0.5 / len(sizes)), 1)) * (1 - 1e-9)
        n_drawn = min(max(round(self.columns * len(data.bins)), FEWEST_DRAWN), len(data.bins))

        def grow_for(chances: Floats, job: tuple[int, Any]) -> Any:
            index, columns = job
            own, terms = chances[index], np.empty((len(table), 3))
            np.multiply(own - (table.y == index), table.weights, out=terms[:, 0])
            np.multiply(own * (1 - own), table.weights, out=terms[:, 1])
            terms[:, 2] = table.weights
            return grow(
                *(data.bins, data.n_bins, data.is_nominal, columns, terms, self.leaves, least),
                *(max(float(self.ridge), LEAST_RIDGE), float(self.learning_rate), logits[index]),
            )

        trees = []
        with progress("Boosting", self.n) as advance:
            for _ in range(self.n):
                odds = np.exp(logits - logits.max(axis=0))
                jobs = [
                    (index, np.sort(rng.permutation(len(data.bins))[:n_drawn]))
                    for index in range(first, len(sizes))
                ]
                trees += parallel_map(functools.partial(grow_for, odds / odds.sum(axis=0)), jobs)
                advance(1)
        self._keep(data, trees)

    def _keep(self, data: Binned, trees: list[Any]) -> None:
        nodes, slots, values, gains = map(np.concatenate, zip(*trees))
        sizes, n_slots = np.array([(len(tree[0]), len(tree[1])) for tree in trees]).T
        slots[:, 0] += np.repeat(starts_of(sizes)[:-1], n_slots)
        column, size, fallback = nodes.T
        splits = data.splits(column, size, slots, fallback, np.full(len(nodes), Stop.NO_SPLIT))
        self.forest_ = Forest(splits, sizes, values[:, None])
        self.feature_importances_ = shares(np.bincount(column * (size > 0), gains, len(data.bins)))

    def _scores(self, table: Table) -> Floats:
        logits = self.start_ + self.forest_.sums(table, len(self.start_))
        return softmax(logits if len(self.start_) > 1 else np.pad(logits, ((0, 0), (1, 0))))

    def logit_formulas(self, columns: Values) -> list[list[Value]]:
        fields, width = self.schema_.inputs, len(self.start_)
        trees = [Leaves(tree, fields, columns, own[:, 0]) for tree, own in self.forest_.trees()]
        logits = [[start, *trees[at::width]] for at, start in enumerate(self.start_.tolist())]
        return logits if width > 1 else [[], *logits]

    def _columns_read(self) -> Collection[str]:
        return [self.schema_.inputs[column].name for column in self.forest_.columns_tested]

    def _check_state(self) -> None:
        self.forest_.check(len(self.schema_.inputs), len(self.start_))

    def _summary(self) -> list[str]:
        trees = counted(len(self.forest_.sizes), "tree")
        return [f"{trees}, of {self.forest_.mean_leaves:,.0f} leaves on average."]
