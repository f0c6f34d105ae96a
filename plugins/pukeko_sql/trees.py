"""A tree as SQL expressions.

Parsers limit nesting. So one CASE follows the deepest way down a tree, and only the other branches
nest. Where rows are spread that cannot be done, and the upper part is flattened into whole paths.
"""

import functools
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from pukeko import Field, Floats
from pukeko.toolkit.trees.conditions import Condition, conditions
from pukeko.toolkit.trees.outline import walk
from pukeko.toolkit.trees.splits import SPREAD
from pukeko.toolkit.trees.tree import Tree
from pukeko_sql import words

MOST_NESTED = 5


class TreeSql:
    def __init__(
        self, tree: Tree, fields: Sequence[Field], subjects: Mapping[str, words.Subject]
    ) -> None:
        self.tree, self._fields, self._subjects = tree, fields, subjects
        self._heights = np.zeros(len(self.tree), np.intp)
        for level in reversed(self.tree.levels[1:]):
            np.maximum.at(self._heights, self.tree.parents[level], self._heights[level] + 1)
        self._is_high = self._heights > MOST_NESTED
        # The roots of the nested branches, in reading order.
        self._tops = [
            node
            for node, _ in walk(self.tree)
            if not self._is_high[node] and (not node or self._is_high[self.tree.parents[node]])
        ]
        self._asked: dict[int, list[dict[int, Condition]]] = {}

    def reaches(self, node: int) -> str:
        """True for the rows that come to a node whole."""
        return " AND ".join(map(self._takes, self.tree.path(node)[1:])) or "1 = 1"

    def node(self, write: Callable[[int], str] = str) -> str:
        """A row's leaf, or the node at which it is spread."""
        if not self.tree.spreads:
            return self._chained(0, write)
        if not self._is_high[0]:
            return self._nested(0)
        cases = [(self.reaches(top), self._nested(top)) for top in self._tops]
        high = np.flatnonzero(self._is_high)[::-1].tolist()
        cases += [(self.reaches(node), str(node)) for node in high]
        return words.case(cases[:-1], cases[-1][1])

    def blended(self, by_node: Floats) -> str:
        """The mean of `by_node` over the leaves that a row is spread to."""
        if not self.tree.spreads:
            return self.node(lambda leaf: words.number(by_node[leaf]))
        is_live = self.tree.summed_up(by_node != 0) > 0

        def value(node: int) -> str:
            if self.tree.is_leaf[node]:
                return words.number(by_node[node])
            children = [child for child in self.tree.children(node) if is_live[child]]
            leaves = [child for child in children if self.tree.is_leaf[child]]
            terms = [
                self._scaled([child], value(child)) for child in children if child not in leaves
            ]
            if leaves:
                mean = float(by_node[leaves] @ self.tree.spread_shares[leaves])
                cases = [(self._takes(leaf), words.number(by_node[leaf])) for leaf in leaves]
                if len(leaves) < len(self.tree.children(node)):
                    cases.append((self._takes_none(leaves), "0e0"))
                terms.append(words.case(cases, words.number(mean)))
            return words.added(terms)

        tops = [top for top in self._tops if is_live[top]]
        return words.added([self._scaled(self.tree.path(top)[1:], value(top)) for top in tops])

    def _scaled(self, path: list[int], value: str) -> str:
        """Multiply by the part of a row that goes down a path. Most rows skip the work."""
        parts = [
            f"CASE WHEN {self._takes(child)} THEN 1e0 "
            f"ELSE {words.number(self.tree.spread_shares[child])} END"
            for child in path
        ]
        product = " * ".join([*parts, f"(\n{words.indented(value)}\n)"])
        return words.case([(self._takes_none([child]), "0e0") for child in path], product)

    def _takes_none(self, children: list[int]) -> str:
        """True for the rows that go whole to a sibling of these."""
        branches = {self.tree.branch_of(child) for child in children}
        asked = self._tests(self.tree.parents[children[0]])[0]
        others = [condition for branch, condition in asked.items() if branch not in branches]
        return self._subjects[others[0].field.name].any_holds(others) if others else "1 = 0"

    def _tests(self, node: int) -> list[dict[int, Condition]]:
        if node not in self._asked:
            tests, fields = self.tree.splits.tests, self._fields
            self._asked[node] = [conditions(tests, t, fields) for t in self.tree.tests_of(node)]
        return self._asked[node]

    def _takes(self, child: int) -> str:
        """True for the rows of its parent that go to a node whole."""
        node, branch = self.tree.parents[child], self.tree.branch_of(child)
        tests, fallback = self._tests(node), self.tree.splits.fallbacks[node]
        if len(tests) == 1 and branch != fallback:
            return self._holds(tests[0][branch])
        cases = [f"WHEN {self._holds(c)} THEN {b}" for test in tests for b, c in test.items()]
        return f"CASE {' '.join(cases)} ELSE {fallback} END = {branch}"

    def _holds(self, condition: Condition) -> str:
        return self._subjects[condition.field.name].holds(condition)

    @functools.cached_property
    def _nestings(self) -> list[int]:
        """How deeply the CASE of each node nests."""
        nestings = [0] * len(self.tree)
        for node in np.flatnonzero(~self.tree.is_leaf)[::-1].tolist():
            *others, most = sorted(nestings[child] for child in self.tree.children(node))
            nestings[node] = max(most, max(others, default=0) + 1)
        return nestings

    def _chained(self, node: int, write: Callable[[int], str]) -> str:
        cases = []
        while children := self.tree.children(node):
            fallback = children[self.tree.splits.fallbacks[node]]
            node = max(children, key=lambda child: (self._nestings[child], child == fallback))
            cases += [(self._takes(c), self._chained(c, write)) for c in children if c != node]
        return words.case(cases, write(node))

    def _nested(self, node: int) -> str:
        children, fallback = self.tree.children(node), self.tree.splits.fallbacks[node]
        if not children:
            return str(node)
        last = None if fallback == SPREAD else children[fallback]
        cases = [(self._takes(child), self._nested(child)) for child in children if child != last]
        return words.case(cases, str(node) if last is None else self._nested(last))
