"""A tree as a flat list of IF commands. One whose condition is missing does nothing."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pukeko import note
from pukeko.toolkit.trees.conditions import conditions
from pukeko.toolkit.trees.exporting import ExportedTree, Names
from pukeko.toolkit.trees.splits import SPREAD
from pukeko_spss import words
from pukeko_spss.words import value


def export(model: Any, *, mode: str | None = None, nodes: Sequence[int] = ()) -> str:
    syntax = _Syntax(ExportedTree(model, mode, nodes))
    commands = syntax.selecting() if nodes else syntax.assigning()
    return "".join(f"{command}.\n" for command in [*commands, "EXECUTE"])


class _Syntax:
    def __init__(self, view: ExportedTree) -> None:
        self.view, self.tree = view, view.tree
        given = view.model.schema_.names
        self.names = Names([name for name in given if words.valid_name(name) == name])
        self.variables = {}
        for name in view.last.columns_read():
            self.variables[name] = name if words.valid_name(name) == name else self._new(name)
            if self.variables[name] != name:
                note(f"{name!r} is no name for SPSS, so the syntax reads {self.variables[name]}.")

    def _new(self, name: str) -> str:
        return self.names.new(words.valid_name(name))

    def selecting(self) -> Iterator[str]:
        tree, chosen = self.tree, np.array(self.view.selected)
        highest = np.unique(chosen[tree.ancestors_among(chosen)[chosen]]).tolist()
        above = {node for last in highest for node in tree.path(last)[:-1]}
        yield from self._descent("#node", sorted(above))
        yield f"SELECT IF ({words.any_of('#node', list(map(str, highest)))})"

    def assigning(self) -> Iterator[str]:
        view, tree = self.view, self.tree
        node, prediction = self._new("node"), self._new("prediction")
        yield from self._descent(node, np.flatnonzero(~tree.is_leaf).tolist())
        if not view.classes:
            yield from self._by_leaf(node, prediction, view.predictions)
            return
        codes, probability = words.codes_of(view.target), self._new("probability")
        chances = [self._new(f"p_{label}") for label in view.classes]
        if isinstance(codes[0], str):
            yield f"STRING {prediction} (A{max(len(str(code).encode()) for code in codes) or 1})"
        if view.tree.spreads:
            yield from self._blending(chances)
            best = f"MAX(#s0 TO #s{len(codes) - 1})"
            for index in reversed(range(len(codes))):
                yield f"IF (#s{index} >= {best} - 1e-12) {prediction} = {value(codes[index])}"
                yield f"IF (#s{index} >= {best} - 1e-12) {probability} = {chances[index]}"
        else:
            yield from self._by_leaf(
                node, prediction, [codes[d] for d in view.prediction.decisions]
            )
            yield from self._by_leaf(node, probability, view.confidences)
            for name, by_node in zip(chances, view.prediction.probabilities.T):
                yield from self._by_leaf(node, name, by_node)
        yield from (f"FORMATS {name} (F8.6)" for name in [probability, *chances])

    def _asked(self, node: int) -> Iterator[tuple[str, int]]:
        """Each condition of a node's tests, in order of precedence, and the child that it picks."""
        for test in self.view.tree.tests_of(node):
            for branch, asked in conditions(self.tree.splits.tests, test, self.view.fields).items():
                name = self.variables[asked.field.name]
                yield words.holds(asked, name), self.tree.children(node)[branch]

    def _descent(self, variable: str, nodes: list[int]) -> Iterator[str]:
        yield f"COMPUTE {variable} = 0"
        for node in nodes:
            for condition, child in self._asked(node):
                yield f"IF ({variable} = {node} AND {condition}) {variable} = {child}"
            if (fallback := self.tree.splits.fallbacks[node]) != SPREAD:
                yield f"IF ({variable} = {node}) {variable} = {self.tree.children(node)[fallback]}"

    def _by_leaf(self, node: str, variable: str, by_node: Any) -> Iterator[str]:
        for leaf in np.flatnonzero(self.tree.is_leaf).tolist():
            yield f"IF ({node} = {leaf}) {variable} = {value(by_node[leaf])}"

    def _blending(self, chances: list[str]) -> Iterator[str]:
        """#wN is the part of a case that reaches node N, and #sK its score for class K."""
        tree, last = self.tree, self.view.last
        yield from (f"COMPUTE #s{index} = 0" for index in range(len(chances)))
        yield "COMPUTE #w0 = 1"
        for node in range(len(tree)):
            if tree.is_leaf[node]:
                for index in np.flatnonzero(last.node_scores_[node]):
                    score = value(last.node_scores_[node, index])
                    yield f"COMPUTE #s{index} = #s{index} + #w{node} * {score}"
                continue
            yield "COMPUTE #child = 0"
            yield from (f"IF ({condition}) #child = {to}" for condition, to in self._asked(node))
            for child in tree.children(node):
                share = f"(#child = {child}) + (#child = 0) * {value(tree.spread_shares[child])}"
                yield f"COMPUTE #w{child} = #w{node} * ({share})"
        factors = np.ones(len(chances)) if last.correction_ is None else last.correction_
        parts = [f"#s{index} * {value(factor)}" for index, factor in enumerate(factors)]
        yield f"COMPUTE #total = {' +\n    '.join(parts)}"
        yield from (f"COMPUTE {name} = {part} / #total" for name, part in zip(chances, parts))
