"""What a branch asks of a row, in terms of the table's own names, labels and values."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pukeko.data.frames import moment_text
from pukeko.data.schema import Field, Kind
from pukeko.toolkit.trees.splits import Tests


@dataclass(frozen=True)
class Condition:
    """A known value that is one of `labels`, or for numbers is in (`above`, `at_most`]."""

    field: Field
    labels: tuple[str, ...] = ()
    above: float = -math.inf
    at_most: float = math.inf

    def __str__(self) -> str:
        name = self.field.name
        if self.field.kind.has_labels:
            if len(self.labels) == 1:
                return f"{name} = {self.labels[0]}"
            return f"{name} in {{{', '.join(self.labels)}}}"
        above, at_most = (value_text(self.field, bound) for bound in (self.above, self.at_most))
        if self.above == -math.inf:
            return f"{name} <= {at_most}"
        return f"{name} > {above}" if self.at_most == math.inf else f"{above} < {name} <= {at_most}"


def conditions(tests: Tests, test: int, fields: Sequence[Field]) -> dict[int, Condition]:
    """The condition under which one test chooses each of its branches."""
    field = fields[tests.columns[test]]
    slots = slice(tests.starts[test], tests.starts[test + 1])
    keys, branches = tests.keys[slots].tolist(), tests.branches[slots].tolist()
    if field.kind.is_number:
        return {
            branch: Condition(field, above=above, at_most=at_most)
            for branch, above, at_most in zip(branches, [-math.inf, *keys], keys)
        }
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
