"""What a branch asks of a row, in terms of the table's own names, labels and values."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from pukeko.data.frames import moment_text
from pukeko.data.schema import Field, Kind
from pukeko.toolkit.trees.splits import SPREAD, Tests
from pukeko.toolkit.trees.tree import Tree


@dataclass(frozen=True)
class Condition:
    """A known value that is one of `labels`, or for numbers is in (`above`, `at_most`]."""

    field: Field
    labels: tuple[str, ...] = ()
    above: float = -math.inf
    at_most: float = math.inf
    or_missing: bool = False

    def __and__(self, other: "Condition") -> "Condition":
        return Condition(
            self.field,
            tuple(label for label in self.labels if label in other.labels),
            max(self.above, other.above),
            min(self.at_most, other.at_most),
            self.or_missing and other.or_missing,
        )

    @property
    def is_only_missing(self) -> bool:
        return not self.labels if self.field.kind.has_labels else self.above >= self.at_most

    def text(self, name: str) -> str:
        """Spell it out, with `name` for the column."""
        if self.is_only_missing:
            return f"{name} is missing".strip()
        above, at_most = (value_text(self.field, bound) for bound in (self.above, self.at_most))
        if len(self.labels) == 1:
            known = f"{name} = {self.labels[0]}"
        elif self.labels:
            known = f"{name} in {{{', '.join(self.labels)}}}"
        elif self.above == -math.inf:
            known = f"{name} is known" if self.at_most == math.inf else f"{name} <= {at_most}"
        elif self.at_most == math.inf:
            known = f"{name} > {above}"
        else:
            known = f"{above} < {name} <= {at_most}" if name else f"> {above}, <= {at_most}"
        return known.strip() + " or missing" * self.or_missing

    def __str__(self) -> str:
        return self.text(self.field.name)


class Wording:
    """The conditions of a tree's branches, as people read them."""

    def __init__(self, tree: Tree, fields: Sequence[Field], incomplete: Collection[int]) -> None:
        self.tree, self.fields, self._incomplete = tree, fields, incomplete
        self._branches: dict[int, list[Condition]] = {}

    def branches(self, node: int) -> list[Condition]:
        """What each child asks. Missing values are named where they have a fixed place."""
        if node not in self._branches:
            splits = self.tree.splits
            test, fallback = splits.first_tests[node], splits.fallbacks[node]
            asked, column = conditions(splits.tests, test, self.fields), splits.tests.columns[test]
            if fallback != SPREAD and splits.n_tests[node] == 1 and column in self._incomplete:
                known = asked.get(fallback, Condition(self.fields[column], above=math.inf))
                asked[fallback] = replace(known, or_missing=True)
            self._branches[node] = [asked[branch] for branch in range(splits.n_branches[node])]
        return self._branches[node]

    def condition(self, node: int) -> Condition:
        """What a node other than the root asks, beyond what its parent does."""
        return self.branches(self.tree.parents[node])[self.tree.branch_of(node)]

    def rule(self, node: int) -> list[Condition]:
        """All that a node asks, with one condition for each column."""
        by_column: dict[str, Condition] = {}
        for condition in map(self.condition, self.tree.path(node)[1:]):
            name = condition.field.name
            by_column[name] = by_column.get(name, condition) & condition
        return list(by_column.values())


def conditions(tests: Tests, test: int, fields: Sequence[Field]) -> dict[int, Condition]:
    """The condition under which one test chooses each of its branches."""
    field = fields[tests.columns[test]]
    slots = slice(tests.starts[test], tests.starts[test + 1])
    keys, branches = tests.keys[slots].tolist(), tests.branches[slots].tolist()
    if field.kind.is_number:
        spans: dict[int, Condition] = {}
        # Both sides of a cut share a branch where only the missing values are set apart.
        for branch, above, at_most in zip(branches, [-math.inf, *keys], keys):
            spans[branch] = replace(
                spans.get(branch, Condition(field, above=above)), at_most=at_most
            )
        return spans
    labels: dict[int, list[str]] = {}
    first = 0
    for key, branch in zip(keys, branches):
        end = int(min(key, len(field.labels))) + 1
        chosen = field.labels[end - 1 if tests.by_label[test] else first : end]
        labels.setdefault(branch, []).extend(chosen)
        first = end
    return {branch: Condition(field, tuple(chosen)) for branch, chosen in labels.items()}


def value_text(field: Field, value: float) -> str:
    if field.kind is Kind.DATE and math.isfinite(value):
        return moment_text(value)
    return f"{value:.15g}"
