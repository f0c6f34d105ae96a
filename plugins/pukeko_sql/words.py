"""Names and values in SQL. Nothing of the user's reaches a query but through these."""

import functools
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from pukeko import CapabilityError, Field, Kind, moment_text, number_in
from pukeko.toolkit.trees.conditions import Condition

QUOTED_OR_BREAK = re.compile(r""""[^"]*"|'[^']*'|\n""")
# DuckDB turns each longer IN list into a join, and hundreds of those never finish.
LONGEST_LIST, MOST_LISTS = 4, 200
# Terms of a sum are bracketed in runs of this many, since its depth counts against a limit.
RUN = 100
# A database may hold true and false as 1 and 0.
TRUTHS = {"True": "1", "False": "0"}


def _quoted(text: str, mark: str) -> str:
    if "\0" in text:
        raise CapabilityError(f"SQL cannot hold the NUL character in {text!r}.")
    return mark + text.replace(mark, mark * 2) + mark


def indented(sql: str) -> str:
    """Indent each line, though never within quotes, where a line break is part of a label."""
    return "  " + QUOTED_OR_BREAK.sub(lambda found: found[0] + "  " * (found[0] == "\n"), sql)


def name(text: str) -> str:
    return _quoted(text, '"')


def table_name(text: str) -> str:
    """A dot between plain words parts the schema from the table."""
    is_plain = re.fullmatch(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)+", text)
    return text if is_plain else name(text)


def label(text: str) -> str:
    return _quoted(text, "'")


def number(value: float) -> str:
    """With an exponent, since DuckDB would take plain digits as a decimal and round them."""
    digits = repr(float(value))
    return digits if "e" in digits else f"{digits.removesuffix('.0')}e0"


def value(constant: float | str | None) -> str:
    if constant is None:
        return "NULL"
    return label(constant) if isinstance(constant, str) else number(constant)


def case(cases: Sequence[tuple[str, str]], otherwise: str) -> str:
    lines = [f"WHEN {condition} THEN {own}" for condition, own in cases] + [f"ELSE {otherwise}"]
    return f"CASE\n{indented('\n'.join(lines))}\nEND" if cases else otherwise


def added(terms: list[str]) -> str:
    while len(terms) > RUN:
        terms = [f"({added(terms[at : at + RUN])})" for at in range(0, len(terms), RUN)]
    return "\n+ ".join(terms) or "0e0"


@dataclass(frozen=True)
class Subject:
    """A column that is asked about. One that the query made holds exact labels, and no dates."""

    field: Field
    made: str | None = None

    @property
    def column(self) -> str:
        # SQLite takes an unknown quoted name for text, unless it is qualified.
        return self.made or f"t.{name(self.field.name)}"

    @functools.cached_property
    def _ignores_case(self) -> bool:
        """As scoring does, wherever all databases would agree on how."""
        labels = self.field.labels
        return (
            not self.made
            and not TRUTHS.keys() >= set(labels)
            and all(own.isascii() and own == own.strip() for own in labels)
            and len({own.lower() for own in labels}) == len(labels)
            and any(number_in(own) is None and own.lower() != own.upper() for own in labels)
        )

    def holds(self, condition: Condition) -> str:
        """True where the value is known and meets the condition."""
        if self.field.kind.has_labels:
            return self.is_among(condition.labels)
        bounds = [(">", condition.above), ("<=", condition.at_most)]
        parts = [f"{self.column} {sign} {self._bound(x)}" for sign, x in bounds if math.isfinite(x)]
        return " AND ".join(parts) or f"{self.column} IS NOT NULL"

    def any_holds(self, conditions: Sequence[Condition]) -> str:
        if self.field.kind.has_labels:
            return self.is_among([word for each in conditions for word in each.labels])
        return " OR ".join(map(self.holds, conditions))

    def is_among(self, labels: Sequence[str]) -> str:
        column = self.column
        if self._ignores_case:
            column, labels = f"LOWER(TRIM({column}))", [own.lower() for own in labels]
        elif not self.made and TRUTHS.keys() >= set(self.field.labels):
            labels = [*labels, *(TRUTHS[word] for word in labels)]
        if self.made and 1 < len(labels) <= MOST_LISTS:
            # SQLite builds an index for each list, which in a forest takes gigabytes.
            return f"({' OR '.join(f'{column} = {label(own)}' for own in labels)})"
        if len(labels) == 1:
            return f"{column} = {label(labels[0])}"
        step = max(LONGEST_LIST, len(labels) // MOST_LISTS + 1)
        runs = [", ".join(map(label, labels[at : at + step])) for at in range(0, len(labels), step)]
        lists = [f"{column} IN ({run})" for run in runs]
        return lists[0] if len(lists) == 1 else f"({' OR '.join(lists)})"

    def _bound(self, bound: float) -> str:
        if self.made or self.field.kind is not Kind.DATE:
            return number(bound)
        # Where dates are text, a bare day would sort before its own midnight.
        moment = moment_text(bound)
        return label(moment if " " in moment else f"{moment} 00:00:00")
