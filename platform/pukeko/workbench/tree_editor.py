"""Growing a tree by hand."""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pukeko.core.errors import SpecError
from pukeko.core.spec import Call, parse
from pukeko.data.table import Table
from pukeko.toolkit.trees.conditions import Condition, Wording, conditions
from pukeko.toolkit.trees.edits import edits_from
from pukeko.toolkit.trees.frontier import Division
from pukeko.toolkit.trees.grower import IMPROVEMENT, LOG_P
from pukeko.toolkit.trees.guided import GuidedTree
from pukeko.toolkit.trees.tree import Tree
from pukeko.toolkit.trees.view import figures_text
from pukeko.workbench.reading import Data, as_table
from pukeko.workbench.showing import show
from pukeko.workbench.training import model_from, suited_to, train


@dataclass(frozen=True)
class Candidate:
    """A way to split a node, or to stand in for its split."""

    column: str
    branches: list[Condition]
    figures: dict[str, float]

    def __repr__(self) -> str:
        branches = "; ".join(branch.text("") for branch in self.branches)
        return f"{self.column}: {figures_text(self.figures)} ({branches})"


class Candidates(list[Candidate]):
    def __repr__(self) -> str:
        return "\n".join(map(repr, self))


class TreeEditor:
    """Edits a CHAID, CART or QUEST tree, from its bare root or from the edits in its spec.

    Nodes go by the numbers that printing the editor shows, which an edit may change. Each edit
    is kept in `spec`, which rebuilds the tree anywhere.
    """

    def __init__(self, data: Data, model: Any = "cart") -> None:
        wanted = model_from(model)
        if not isinstance(wanted, GuidedTree):
            raise SpecError(f"{wanted} cannot be grown by hand. Use chaid, cart or quest.")
        edits = [parse(edit) if isinstance(edit, str) else edit for edit in wanted.edits or ()]
        if getattr(wanted, "prune", False):
            edits += [Call("grow")] * (wanted.edits is None) + [Call("prune")]
            wanted.set_params(prune=False)
        self.table = suited_to([wanted], as_table(data)).labelled()
        self._root = train(self.table, wanted.set_params(edits=[]))
        self._work = self._root.workpiece(self.table, [])
        self._edits: list[Any] = []
        self._trees: list[Tree] = [self._work.tree]
        for edit in edits:
            self.apply(edit)

    @property
    def tree(self) -> Tree:
        return self._work.tree

    @property
    def model(self) -> Any:
        """The tree as it stands, as a fitted model."""
        model = copy.copy(self._root).set_params(edits=list(self._edits))
        model.adopt(self.tree, self.table)
        return model

    @property
    def edits(self) -> list[Any]:
        return list(self._edits)

    @property
    def spec(self) -> str:
        return str(copy.copy(self._root).set_params(edits=self._edits))

    def __repr__(self) -> str:
        return str(show(self.model, "tree"))

    def apply(self, edit: Any) -> None:
        """Make an edit that is written as in a spec. One that does not apply changes nothing."""
        *earlier, step = edits_from([*self._edits, edit])
        self._work.tree = self._root.edited(self._work, earlier, step)
        self._edits.append(edit)
        self._trees.append(self.tree)

    def undo(self) -> None:
        if not self._edits:
            raise SpecError("There is no edit to undo.")
        del self._edits[-1], self._trees[-1]
        self._work.tree = self._trees[-1]

    def grow(self, node: int = 0, levels: int | None = None) -> None:
        """Grow every leaf at or below a node, to the end or by some levels."""
        self._edit("grow", node, levels=levels)

    def prune(self) -> None:
        self._edit("prune")

    def split(
        self,
        node: int,
        column: str,
        *,
        cuts: Sequence[Any] | None = None,
        groups: Sequence[Sequence[Any]] | None = None,
        missing: int | None = None,
    ) -> None:
        """Force a predictor, and with `cuts` or `groups` of labels, define its split."""
        self._edit("split", node, column=column, cuts=cuts, groups=groups, missing=missing)

    def choose_surrogates(self, node: int, columns: Sequence[str]) -> None:
        self._edit("surrogates", node, columns=columns)

    def remove(self, node: int) -> None:
        """Remove the branch below a node."""
        self._edit("remove", node)

    def remove_level(self) -> None:
        self._edit("remove_level")

    def competitors(self, node: int) -> list[Candidate]:
        """Each column's best split of a node, best first."""
        grower, fields = self._work.grower, self.table.schema.inputs
        frontier, found = self._work.frontier_at(self.tree.checked_node(node)), []
        for column, field in enumerate(fields):
            division = Division(frontier, grower.propose(frontier.limited_to(column)))
            if len(division.parents):
                splits = grower.with_improvements(division)
                branches = Wording(replace(self.tree, splits=splits), fields, [column]).branches(0)
                found.append(Candidate(field.name, branches, splits.tests.figures_of(0)))
        return Candidates(sorted(found, key=_weakness))

    def surrogates(self, node: int) -> list[Candidate]:
        """All the columns that could stand in for a node's own, best first."""
        _, tests = self._work.all_surrogates(self.tree.checked_node(node))
        fields, found = self.table.schema.inputs, []
        for test, column in enumerate(tests.columns):
            branches = [asked for _, asked in sorted(conditions(tests, test, fields).items())]
            found.append(Candidate(fields[column].name, branches, tests.figures_of(test)))
        return found

    def rows(self, node: int) -> Table:
        rows = self._work.frontier(np.array([self.tree.checked_node(node)])).rows
        return self.table.take(rows)

    def _edit(self, name: str, node: int = 0, **more: Any) -> None:
        # A path still means the same node where other rows number the tree otherwise.
        path = [self.tree.branch_of(n) for n in self.tree.path(self.tree.checked_node(node))[1:]]
        arguments = {"node": path or None, **more}
        self.apply(Call(name, {k: _plain(v) for k, v in arguments.items() if v is not None}))


def _weakness(candidate: Candidate) -> tuple[float, float]:
    figures = candidate.figures
    return figures.get(LOG_P, -math.inf), -round(figures[IMPROVEMENT], 12)


def _plain(value: Any) -> Any:
    """Copy a value as a spec would hold it."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple | set):
        return [_plain(item) for item in value]
    return value if isinstance(value, int | float) else str(value)
