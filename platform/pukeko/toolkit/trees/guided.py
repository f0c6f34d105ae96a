"""The bases of CHAID, CART and QUEST: trees with stopping rules, which a person may guide."""

import contextlib
import functools
from collections.abc import Callable, Sequence
from typing import Annotated, Any, ClassVar, Literal

import numpy as np

from pukeko.core.errors import PukekoError, SpecError, listed
from pukeko.core.parameters import Param, with_parameters
from pukeko.core.threads import parallel_map
from pukeko.data.arrays import Floats, Ints, ratio, shares, totals
from pukeko.data.costs import Costs, CostsByClass, by_class, least_cost_scores, regrets
from pukeko.data.table import Table
from pukeko.roles.classifier import Prediction
from pukeko.roles.splits import inner_folds
from pukeko.toolkit.trees import cost_complexity
from pukeko.toolkit.trees.counts import Impurity, counts_of, means_of, squares_of
from pukeko.toolkit.trees.edits import Edit, Grow, Prune, Workpiece, edits_from
from pukeko.toolkit.trees.frontier import Frontier
from pukeko.toolkit.trees.grower import Grower, Rules
from pukeko.toolkit.trees.growth import grow, sapling
from pukeko.toolkit.trees.model import TreeClassifier, TreeModel, TreeRegressor
from pukeko.toolkit.trees.ranked import Ranked
from pukeko.toolkit.trees.tree import Tree

MaxDepth = Annotated[int | None, Param("Levels below the root.", min=0)]


@with_parameters
class GuidedTree(TreeModel):
    """Implement `_grower`."""

    # Without `min_improvement`, the least is this share of the root's impurity.
    usual_improvement: ClassVar[float] = 0.0

    max_depth: MaxDepth = None
    min_parent: Annotated[
        float | None,
        Param("The fewest rows in a node that is split. None is 2 x min_child.", min=0),
    ] = None
    min_child: Annotated[
        float | None, Param("The fewest rows in a branch. None suits it to the table.", above=0)
    ] = None
    min_improvement: Annotated[
        float | None,
        Param("The least fall in impurity, weighted by the node's share of the rows.", min=0),
    ] = None
    edits: Annotated[
        list[Any] | None,
        Param('Steps by hand, from the bare root: [split(column="age", cuts=[30]), grow(node=1)].'),
    ] = None

    def _grower(self, data: Ranked, impurity: Impurity, rules: Rules) -> Grower:
        raise NotImplementedError

    def _emphasis(self, root: Floats) -> Floats | None:
        """What each class's weight is multiplied by in the search for splits."""
        return None

    def check_parameters(self) -> None:
        super().check_parameters()
        edits_from(self.edits or ())

    def steps(self) -> list[Edit]:
        return [Grow()] if self.edits is None else edits_from(self.edits)

    def _grow(self, table: Table) -> Tree:
        return self.workpiece(table, self.steps()).tree

    def workpiece(self, table: Table, steps: Sequence[Edit], *, strict: bool = True) -> Workpiece:
        """Take the steps from the bare root. Unless `strict`, skip those that do not apply."""
        data = Ranked(table)
        [counts] = counts_of(table, data.centre, np.zeros(len(table), np.intp), 1)
        impurity = Impurity.of(counts, data.centre, self._emphasis(counts))
        grower = self._grower(data, impurity, self._rules(table, impurity))
        root, whole = Frontier.root(data), bool(steps) and vars(steps[0]) == vars(Grow())
        tree = grow(root, grower) if whole else sapling(root, grower)
        work = Workpiece(tree, grower, None, binary=isinstance(self, BinaryTree))
        for index in range(whole, len(steps)):
            with contextlib.nullcontext() if strict else contextlib.suppress(PukekoError):
                work.tree = self.edited(work, steps[:index], steps[index])
        return work

    def edited(self, work: Workpiece, earlier: Sequence[Edit], step: Edit) -> Tree:
        return step.applied(work)

    def _rules(self, table: Table, impurity: Impurity) -> Rules:
        min_child = self.min_child
        if min_child is None:
            n_classes = max(np.count_nonzero(table.class_weights()) if table.classes else 2, 2)
            min_child = max(round(0.8 * table.weights.sum() ** 0.5 / n_classes), 2)
            min_child = min(min_child, (self.min_parent or np.inf) / 2)
        usual = self.usual_improvement * impurity.at_root
        return Rules(
            self.max_depth,
            self.min_parent or 0,
            min_child,
            usual if self.min_improvement is None else self.min_improvement,
            getattr(self, "surrogates", 0),
        )

    def _risks(self, tree: Tree, rows: Table) -> tuple[Floats, Callable[[Ints, Ints], Floats]]:
        """Each node's training risk as a leaf, and the loss of some of `rows` at some nodes."""
        raise NotImplementedError


@with_parameters
class BinaryTree(GuidedTree):
    surrogates: Annotated[
        int, Param("How many columns may stand in for a split's own, where it is missing.", min=0)
    ] = 5
    prune: Annotated[bool, Param("Whether to prune by cost and complexity.")] = False
    prune_folds: Annotated[
        int, Param("Folds that estimate the risk. 1 takes the training risk, as SPSS does.", min=1)
    ] = 10
    prune_se: Annotated[
        float, Param("Keep the smallest tree within this many standard errors of the best.", min=0)
    ] = 1.0

    def steps(self) -> list[Edit]:
        return [*super().steps(), *[Prune()] * self.prune]

    def edited(self, work: Workpiece, earlier: Sequence[Edit], step: Edit) -> Tree:
        work.prune = functools.partial(self._pruned, work.data.table, earlier)
        return super().edited(work, earlier, step)

    def _pruned(self, table: Table, steps: Sequence[Edit], tree: Tree) -> Tree:
        if not tree.depth:
            return tree
        # The folds' trees are all that the steps could give, before any pruning.
        steps = [step for step in steps if not isinstance(step, Prune)]

        def trial(tree: Tree, rows: Table) -> cost_complexity.Trial:
            risks, losses = self._risks(tree, rows)
            return cost_complexity.Trial(tree, risks, rows, losses)

        def trial_on(fold: Any) -> cost_complexity.Trial:
            grown = self.workpiece(fold.training_rows(table), steps, strict=False).tree
            return trial(grown, fold.test_rows(table))

        whole = trial(tree, table)
        folds = inner_folds(table, self.prune_folds) if self.prune_folds > 1 else []
        trials = parallel_map(trial_on, folds) or [whole]
        return cost_complexity.pruned(tree, whole.risks, trials, self.prune_se)


@with_parameters
class GuidedClassifier(GuidedTree, TreeClassifier):
    priors: Annotated[
        dict[Any, float] | Literal["equal"] | None,
        Param("The classes' shares in the population, by name. None takes the table's.", above=0),
    ] = None
    costs: CostsByClass = None
    profits: Annotated[
        dict[Any, float] | None, Param("What a row of each class earns, for the gains view.")
    ] = None

    def check_table(self, table: Table) -> None:
        super().check_table(table)
        table.spend_costs(self.costs)
        by_class(self.profits or {}, table.classes, 0)
        self._prior_factors(table)

    def _fit(self, table: Table) -> None:
        self.costs_: Costs = table.spend_costs(self.costs)[0]
        self.cost_matrix_ = self.costs_.matrix(table.classes)
        self.prior_factors_ = self._prior_factors(table)
        if self.priors is not None:
            # The priors say what the true shares are, whatever resampling came before.
            self.correction_ = None
        super()._fit(table)

    def _prior_factors(self, table: Table) -> Floats:
        """What turns the rows' class shares into the priors."""
        seen = shares(table.class_weights())
        if self.priors is None:
            return np.ones(len(seen))
        priors = by_class(self.priors, table.classes, 0) if isinstance(self.priors, dict) else 1.0
        if lacking := np.compress((seen > 0) & (priors == 0), table.classes).tolist():
            raise SpecError(f"The priors leave out {listed(lacking)}. Give one for each class.")
        return ratio(shares(priors * (seen > 0)), seen, 1.0)

    def _true_factors(self) -> Floats:
        undone = self.correction_ is not None and self.costs_
        return self.prior_factors_ * (self.correction_ if undone else 1)

    def _emphasis(self, root: Floats) -> Floats:
        """Breiman's altered priors: a class counts by what it costs to get it wrong."""
        return self._true_factors() * regrets(self.cost_matrix_)

    def _node_scores(self, tree: Tree) -> Floats:
        return shares(tree.counts * self.prior_factors_)

    def _decided(self, scores: Floats) -> Prediction:
        plain = super()._decided(scores)
        if not self.costs_:
            return plain
        scores = least_cost_scores(plain.probabilities, self.cost_matrix_)
        return Prediction(scores, plain.probabilities, is_parted=True)

    def _risks(self, tree: Tree, rows: Table) -> tuple[Floats, Callable[[Ints, Ints], Floats]]:
        decisions = self._decided(self._node_scores(tree)).decisions
        costs = self.cost_matrix_ * self._true_factors()[:, None]
        risks = totals(tree.counts * costs.T[decisions]) / tree.weights[0]
        return risks, lambda tested, nodes: costs[rows.y[tested], decisions[nodes]]


@with_parameters
class GuidedRegressor(GuidedTree, TreeRegressor):
    def _risks(self, tree: Tree, rows: Table) -> tuple[Floats, Callable[[Ints, Ints], Floats]]:
        means = tree.inherited(means_of(tree.counts, tree.centre or 0.0))
        risks = squares_of(tree.counts) / tree.weights[0]
        return risks, lambda tested, nodes: (rows.y[tested] - means[nodes]) ** 2
