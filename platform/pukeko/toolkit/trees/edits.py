"""The steps of growing a tree by hand. They are data, written like specs: `grow(node=2)`."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Annotated, Any

import numpy as np

from pukeko.core.errors import SpecError, listed, suggestion
from pukeko.core.parameters import Param, checked_arguments, with_parameters
from pukeko.core.spec import Call, parse, written
from pukeko.data.arrays import Ints
from pukeko.data.labels import position
from pukeko.toolkit.trees.counts import counts_of, weights_of
from pukeko.toolkit.trees.frontier import Division, Frontier
from pukeko.toolkit.trees.grower import Grower
from pukeko.toolkit.trees.growth import Growth, stops_of
from pukeko.toolkit.trees.hand_tests import defined_split
from pukeko.toolkit.trees.runs import starts_of
from pukeko.toolkit.trees.splits import Splits, Stop, Tests
from pukeko.toolkit.trees.surrogates import surrogates_of
from pukeko.toolkit.trees.tree import Tree

Node = Annotated[int | list[int], Param("Its number, or the branches from the root to it.", min=0)]


class Workpiece:
    """A tree, with the rows and the algorithm that it grows from."""

    def __init__(
        self, tree: Tree, grower: Grower, prune: Callable[[Tree], Tree] | None, *, binary: bool
    ) -> None:
        self.tree, self.grower, self.prune, self.binary = tree, grower, prune, binary
        self.data = grower.data

    def column(self, name: str) -> int:
        return position(name, [column.name for column in self.data.table.inputs], "input")

    def frontier(self, nodes: Ints) -> Frontier:
        """Gather the rows of nodes of one depth."""
        tree = self.tree
        places = tree.ancestors_among(nodes)[tree.resting_nodes(self.data.matrix)]
        rows = np.flatnonzero(places >= 0)
        rows = rows[np.argsort(places[rows], kind="stable")]
        starts = starts_of(np.bincount(places[rows], minlength=len(nodes)))
        return Frontier.of(self.data, tree.depths[nodes[0]], tree.counts[nodes], starts, rows)

    def frontier_at(self, node: int) -> Frontier:
        if not self.tree.weights[node]:
            raise SpecError(f"No row reaches node {node}. Choose another.")
        return self.frontier(np.array([node]))

    def all_surrogates(self, node: int) -> tuple[Splits, Tests]:
        """A node's split without surrogates, and all those that it could have, best first."""
        if not self.binary:
            raise SpecError("Only cart and quest have surrogates. Here, missing is a category.")
        if self.tree.is_leaf[node]:
            raise SpecError(f"Node {node} is a leaf, so it has no surrogates. Split it first.")
        splits = self.tree.splits.take(np.array([node]))
        own = splits.tests.take(np.arange(1))
        draft = Division(self.frontier_at(node), Splits.of(1, np.zeros(1, np.intp), own))
        alone = replace(splits, n_tests=np.ones(1), tests=own)
        return alone, surrogates_of(draft, len(self.data.ranks))[1]


class Edit:
    def applied(self, work: Workpiece) -> Tree:
        raise NotImplementedError


@with_parameters
class Grow(Edit):
    """Let the algorithm grow every leaf at or below a node."""

    node: Node = 0
    levels: Annotated[int | None, Param("By how many levels at most.", min=1)] = None

    def applied(self, work: Workpiece) -> Tree:
        tree, grower = work.tree, work.grower
        below = tree.ancestors_among(np.array([tree.checked_node(self.node)])) == 0
        is_open = stops_of(tree.counts, tree.centre, tree.depths, grower) == Stop.BY_HAND
        leaves = np.flatnonzero(below & tree.is_leaf & is_open)
        growth = Growth(tree, grower)
        for depth in np.unique(tree.depths[leaves]):
            nodes = leaves[tree.depths[leaves] == depth]
            growth.attach(nodes, grower.divide(work.frontier(nodes)), self.levels or math.inf)
        return growth.finished()


@with_parameters
class Split(Edit):
    """Split a node on a column: as the algorithm would, or at `cuts`, or into `groups`."""

    node: Node = 0
    column: Annotated[str, Param("The predictor.")]
    cuts: Annotated[list[float | str] | None, Param("The highest value of each branch.")] = None
    groups: Annotated[list[list[Any]] | None, Param("The labels of each branch.")] = None
    missing: Annotated[int | None, Param("The branch for missing values.", min=0)] = None

    def applied(self, work: Workpiece) -> Tree:
        node, column = work.tree.checked_node(self.node), work.column(self.column)
        frontier = work.frontier_at(node).limited_to(column)
        if self.cuts is None and self.groups is None:
            splits = work.grower.propose(frontier)
            if self.missing is not None or not splits.n_tests[0]:
                raise SpecError(
                    f"{self.column!r} gives no split of node {node} that keeps to min_child and "
                    "to the edit. Give its cuts or groups, or choose another column."
                )
        else:
            splits = self._defined(work, frontier, column)
        growth = Growth(work.tree, work.grower)
        growth.attach(np.array([node]), work.grower.completed(frontier, splits), levels=1)
        return growth.finished()

    def _defined(self, work: Workpiece, frontier: Frontier, column: int) -> Splits:
        field = work.data.table.inputs[column].field
        splits = defined_split(field, column, self.cuts, self.groups, self.missing)
        if work.binary and (splits.n_branches[0] > 2 or self.missing is not None):
            raise SpecError(
                "A split of cart or quest has two branches, and missing values follow its "
                "surrogates. Give one cut or two groups, or use chaid."
            )
        draft = Division(frontier, splits)
        if len(empty := np.flatnonzero(weights_of(draft.known_counts, work.tree.centre) == 0)):
            raise SpecError(
                f"No row of the node would take branch {empty[0]} on {field.name!r}. Move the "
                "cut, or put those labels in another group."
            )
        return replace(
            splits, tests=replace(splits.tests, figures=work.grower.figures_by_hand(draft))
        )


@with_parameters
class Surrogates(Edit):
    """Choose the columns that stand in for a node's own, in order."""

    node: Node = 0
    columns: Annotated[list[str], Param("The first that has a value decides.")]

    def applied(self, work: Workpiece) -> Tree:
        tree, table = work.tree, work.data.table
        node = tree.checked_node(self.node)
        alone, possible = work.all_surrogates(node)
        offered = possible.columns.tolist()
        for name in self.columns:
            if work.column(name) not in offered:
                names = listed(table.inputs[column].name for column in offered) or "none"
                raise SpecError(f"{name!r} is no surrogate at node {node}, which has {names}.")
        chosen = np.array([offered.index(work.column(name)) for name in self.columns], np.intp)
        changed = alone.with_surrogates(np.zeros(len(chosen), np.intp), possible.take(chosen))
        source = np.where(np.arange(len(tree)) == node, len(tree), np.arange(len(tree)))
        tree = replace(tree, splits=Splits.joined([tree.splits, changed]).take(source))
        by_leaf = counts_of(table, tree.centre, tree.resting_nodes(work.data.matrix), len(tree))
        return replace(tree, counts=tree.summed_up(by_leaf))


@with_parameters
class Remove(Edit):
    """Remove all that is below a node."""

    node: Node = 0

    def applied(self, work: Workpiece) -> Tree:
        tree = work.tree
        node = tree.checked_node(self.node)
        if tree.is_leaf[node]:
            raise SpecError(f"Node {node} is a leaf, with nothing below it. Name its parent.")
        return tree.cut(np.arange(len(tree)) == node, Stop.BY_HAND)


@with_parameters
class RemoveLevel(Edit):
    """Remove the deepest level."""

    def applied(self, work: Workpiece) -> Tree:
        if not work.tree.depth:
            raise SpecError("The tree is only its root, so it has no level to remove.")
        return work.tree.cut(work.tree.depths == work.tree.depth - 1, Stop.BY_HAND)


@with_parameters
class Prune(Edit):
    """Prune by cost and complexity."""

    def applied(self, work: Workpiece) -> Tree:
        if work.prune is None:
            raise SpecError("Only cart and quest prune. Remove a branch, or lower alpha_split.")
        return work.prune(work.tree)


EDITS: dict[str, type[Edit]] = {
    "grow": Grow,
    "split": Split,
    "surrogates": Surrogates,
    "remove": Remove,
    "remove_level": RemoveLevel,
    "prune": Prune,
}


def edits_from(items: Sequence[Any]) -> list[Edit]:
    """Read edits that a spec has parsed, or that are still text."""
    edits = []
    for item in items:
        call = parse(item) if isinstance(item, str) else item
        if not isinstance(call, Call):
            raise SpecError(f"An edit looks like grow(node=2), not {written(item)}.")
        if call.name not in EDITS:
            raise SpecError(
                f"There is no edit called {call.name!r}. {suggestion(call.name, EDITS)}"
            )
        edits.append(EDITS[call.name](**checked_arguments(call, EDITS[call.name])))
    return edits
