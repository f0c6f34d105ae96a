"""Formulas as columns of a query. A term that is used twice gets a column in an earlier stage."""

import collections
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from pukeko import CapabilityError, Kind, note
from pukeko.toolkit.formulas.terms import (
    CONDITIONS,
    Bins,
    Call,
    Leaves,
    Lookup,
    Named,
    Source,
    Term,
    Value,
    mapped,
)
from pukeko.toolkit.trees.exporting import Names
from pukeko_sql import words
from pukeko_sql.trees import TreeSql

SECONDS = {
    "sqlite": "(strftime('%s', {0}) + strftime('%f', {0}) - strftime('%S', {0}))",
    "duckdb": "epoch(CAST({0} AS TIMESTAMP))",
    "postgresql": "EXTRACT(EPOCH FROM CAST({0} AS TIMESTAMP))",
}
SIGNS = {"==": "=", "!=": "<>", "and": "AND", "or": "OR"}
# SQLite's parser has a short stack, PostgreSQL cuts names at 63 bytes and rows at 1,664 columns,
# and no database compiles a query of many more nodes.
DEEPEST, LONGEST_NAME, MOST_COLUMNS, MOST_NODES = 6, 56, 1500, 2_000_000
# Past this many bins, they are searched in two steps.
LONGEST_RUN = 30


@dataclass(frozen=True)
class Sql:
    text: str
    # The last stage whose columns it uses, and how deeply it nests.
    stage: int = 0
    depth: int = 0


@dataclass
class Stages:
    names: Names
    dialect: str | None
    # Starts the name of each working column. A table may hold another model's results.
    tag: str
    # For each stage, its columns' expressions by name.
    columns: list[dict[str, str]] = field(default_factory=list)
    # What a reader will want to see, besides the outputs.
    shown: dict[str, str] = field(default_factory=dict)
    # Whether trees read the raw labels themselves, which adds no column.
    is_bare: bool = False

    def __post_init__(self) -> None:
        self._uses = collections.Counter[Term]()
        self._written: dict[Term, Sql] = {}
        self._labels: dict[Term, Value] = {}
        self._n_nodes = 0

    def add(self, outputs: Mapping[str, Value]) -> None:
        """Only the last stage has the outputs' names, so the table's own columns can hide none."""
        self._count(outputs.values())
        made = {words.name(name): self._sql(value).text for name, value in outputs.items()}
        self.columns.append(self.shown | made)
        if len(self.names) > MOST_COLUMNS:
            raise CapabilityError(f"The query would pass the limit of {MOST_COLUMNS:,} columns.")

    def working_name(self, wanted: str) -> str:
        short = f"_{self.tag}_{wanted}".encode()[:LONGEST_NAME].decode(errors="ignore")
        return words.name(self.names.new(short))

    def _count(self, values: Iterable[Value]) -> None:
        for term in (value for value in values if isinstance(value, Term)):
            self._uses[term] += 1
            if self._uses[term] == 1 or (isinstance(term, Call) and term.name in CONDITIONS):
                self._count(term.operands)
                self._n_nodes += len(term.tree) if isinstance(term, Leaves) else 0
        if self._n_nodes > MOST_NODES:
            raise CapabilityError(
                f"The trees pass the limit of {MOST_NODES:,} nodes in a query. Use fewer of them, "
                "or set max_depth or min_leaf."
            )

    def _sql(self, value: Value) -> Sql:
        if not isinstance(value, Term):
            return Sql(words.value(value))
        if value not in self._written:
            self._written[value] = sql = self._spelt(value)
            is_condition = isinstance(value, Call) and value.name in CONDITIONS
            is_shared = self._uses[value] > 1 or sql.depth > DEEPEST
            if isinstance(value, Named) or (is_shared and sql.depth and not is_condition):
                self._keep(value, value.name if isinstance(value, Named) else "value")
            if isinstance(value, Named):
                for own in (*value.beside, value):
                    shown = self._written[own] if own is value else self._sql(own.of)
                    self.shown[words.name(self.names.new(own.name))] = shown.text
        return self._written[value]

    def _keep(self, term: Term, wanted: str) -> Sql:
        sql = self._written[term]
        name = self.working_name(wanted)
        if sql.stage == len(self.columns):
            self.columns.append({})
        # PostgreSQL would keep constants as decimals, which are slow.
        is_cast = self.dialect == "postgresql" and not _gives_labels(term)
        self.columns[sql.stage][name] = _double(sql.text) if is_cast else sql.text
        self._written[term] = Sql(f"t.{name}", sql.stage + 1)
        return self._written[term]

    def _column(self, value: Value, wanted: str) -> Sql:
        """For what a CASE asks about again and again."""
        if isinstance(value, Source) and value.field.kind is Kind.NUMERIC:
            return Sql(words.Subject(value.field).column)
        sql = self._sql(value)
        return self._keep(value, wanted) if sql.depth else sql

    def _spelt(self, term: Term) -> Sql:
        match term:
            case Named():
                return self._sql(term.of)
            case Source() if term.field.kind is Kind.DATE:
                if self.dialect is None:
                    note("The query works on dates as SQLite does. For another, add --dialect.")
                seconds = SECONDS[self.dialect or "sqlite"]
                return Sql(_double(seconds.format(words.Subject(term.field).column)), depth=2)
            case Source():
                return Sql(_double(words.Subject(term.field).column))
            case Lookup():
                return Sql(_looked_up(term), depth=2)
            case Bins():
                return self._binned(term)
            case Leaves():
                return self._leaves(term)
        assert isinstance(term, Call)
        parts = list(map(self._sql, term.arguments))
        return _made_of(parts, _called(term.name, [part.text for part in parts]))

    def _binned(self, bins: Bins) -> Sql:
        of = self._column(bins.of, "value")
        values, otherwise = list(map(self._sql, bins.values)), self._sql(bins.otherwise)
        cases = [(f"{of.text} IS NULL", otherwise.text)]
        cases += [
            (f"{of.text} = {words.number(n)}", words.value(v)) for n, v in bins.special.items()
        ]
        below = [(f"{of.text} <= {words.number(c)}", own.text) for c, own in zip(bins.cuts, values)]
        if len(below) > LONGEST_RUN:
            step = math.isqrt(len(below))
            runs = [below[at : at + step] for at in range(0, len(below), step)]
            below = [(run[-1][0], words.case(run[:-1], run[-1][1])) for run in runs]
        return _made_of([of, otherwise, *values], words.case(cases + below, values[-1].text), 2)

    def _leaves(self, leaves: Leaves) -> Sql:
        subjects, parts = {}, []
        for own in (leaves.fields[at] for at in leaves.tree.columns_tested):
            value, subjects[own.name] = leaves.columns[own.name], words.Subject(own)
            if self.is_bare and isinstance(value, Source | Lookup):
                continue
            if own.kind.has_labels:
                value = self._labels.setdefault(value, mapped(value, own.labels))
            parts.append(self._column(value, own.name))
            subjects[own.name] = words.Subject(own, parts[-1].text)
        text = TreeSql(leaves.tree, leaves.fields, subjects).blended(leaves.by_node)
        if leaves.tree.spreads:
            return _made_of(parts, f"({text})", DEEPEST + 1)
        return _made_of(parts, text, DEEPEST)


def _made_of(parts: list[Sql], text: str, depth: int = 1) -> Sql:
    stage, deepest = (max((getattr(p, n) for p in parts), default=0) for n in ("stage", "depth"))
    return Sql(text, stage, deepest + depth)


def _gives_labels(term: Term) -> bool:
    """One that does has a label among its own choices."""
    return any(isinstance(own, str) for own in term.operands)


def _double(text: str) -> str:
    return f"CAST({text} AS DOUBLE PRECISION)"


def _looked_up(lookup: Lookup) -> str:
    by_value = collections.defaultdict(list)
    for label, value in zip(lookup.field.labels, lookup.values):
        if value != lookup.otherwise:
            by_value[value].append(label)
    subject = words.Subject(lookup.field)
    cases = [(subject.is_among(labels), words.value(own)) for own, labels in by_value.items()]
    return words.case(cases, words.value(lookup.otherwise))


def _called(name: str, parts: list[str]) -> str:
    match name:
        case "case":
            return words.case(list(zip(parts[:-1:2], parts[1::2])), parts[-1])
        case "missing":
            return f"({parts[0]} IS NULL)"
        case "fill":
            return f"COALESCE({', '.join(parts)})"
        case "+" if len(parts) > 2:
            return f"(\n{words.indented(words.added(parts))}\n)"
    if name.isalnum() and name not in SIGNS:
        return f"{name.upper()}({', '.join(parts)})"
    return f"({f' {SIGNS.get(name, name)} '.join(parts)})"
