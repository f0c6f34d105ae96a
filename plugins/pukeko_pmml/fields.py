"""Formulas as PMML's derived fields."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element

from pukeko import Field, Kind
from pukeko.toolkit.formulas.terms import (
    COMPARISONS,
    CONDITIONS,
    Bins,
    Call,
    Lookup,
    Named,
    Source,
    Term,
    Value,
    has_gaps,
    mapped,
)
from pukeko.toolkit.trees.exporting import Names
from pukeko_pmml.elements import element, kind, text

FUNCTIONS = {
    "<": "lessThan",
    "<=": "lessOrEqual",
    ">": "greaterThan",
    ">=": "greaterOrEqual",
    "==": "equal",
    "!=": "notEqual",
    "missing": "isMissing",
    "power": "pow",
}


class NoEquivalent(Exception):
    """PMML has no exact form of a term."""


@dataclass(frozen=True, eq=False)
class Given(Term):
    """A field that the model's own element gives."""

    name: str
    has_gaps = False


class Fields:
    """Each term that is computed becomes one field, after those that it uses."""

    def __init__(self, names: Names) -> None:
        self.names = names
        # Each one's name, whether it holds labels, and its expression.
        self.made: list[tuple[str, bool, Element]] = []
        self._named: dict[Term, str] = {}

    def take(self) -> list[tuple[str, bool, Element]]:
        made, self.made = self.made, []
        return made

    def of_column(self, field: Field, value: Value) -> str:
        """The field that holds a column's labels or numbers."""
        if not field.kind.has_labels:
            return self.name_of(value)
        labels = mapped(value, field.labels)
        if isinstance(labels, Lookup) and labels.operands == (*labels.field.labels, None):
            return labels.field.name
        return self._add(f"_{field.name}", True, self.expression(labels))

    def name_of(self, value: Value) -> str:
        if isinstance(value, Source):
            if value.field.kind is Kind.DATE:
                raise NoEquivalent(f"The date column {value.field.name!r}")
            return value.field.name
        if isinstance(value, Given):
            return value.name
        if value not in self._named:
            wanted = value.name if isinstance(value, Named) else "_value"
            self._named[value] = self._add(wanted, False, self.expression(value))
        return self._named[value]

    def _add(self, wanted: str, is_label: bool, expression: Element) -> str:
        self.made.append((self.names.new(wanted), is_label, expression))
        return self.made[-1][0]

    def _operand(self, value: Value) -> Element:
        if isinstance(value, Term) and not (isinstance(value, Call) and value.name in CONDITIONS):
            return element("FieldRef", field=self.name_of(value))
        return self.expression(value)

    def expression(self, value: Value) -> Element:
        match value:
            case None:
                return element("Constant", dataType="double", missing="true")
            case Named():
                return self.expression(value.of)
            case Source() | Given():
                return self._operand(value)
            case Lookup():
                return _looked_up(value)
            case Bins():
                return self._binned(value)
            case Call():
                return self._called(value)
            case str():
                return element("Constant", value, dataType="string")
        return element("Constant", repr(float(value)), dataType="double")

    def _binned(self, bins: Bins) -> Element:
        if any(isinstance(own, Term) for own in bins.values):
            raise NoEquivalent
        ends = itertools.pairwise([None, *bins.cuts, None])
        spans: list[Any] = [("closedClosed", code, code, own) for code, own in bins.special.items()]
        spans += [("openClosed", *both, own) for both, own in zip(ends, bins.values)]
        made = (
            element(
                "DiscretizeBin",
                [element("Interval", closure=closure, leftMargin=low, rightMargin=high)],
                binValue=own,
            )
            for closure, low, high, own in spans
            if own is not None
        )
        return element(
            "Discretize",
            made,
            field=self.name_of(bins.of),
            mapMissingTo=bins.otherwise,
            dataType=_type_of(bins.values),
        )

    def _called(self, term: Call) -> Element:
        name, parts = term.name, list(map(self._operand, term.arguments))
        if name == "fill":
            return _apply("if", _apply("isMissing", parts[0]), parts[1], parts[0])
        if name == "case":
            made = parts[-1]
            for condition, value in reversed(list(zip(parts[:-1:2], parts[1::2]))):
                made = _apply("if", condition, value, made)
            return made
        if name == "+":
            # "sum" would skip a missing value.
            while len(parts) > 1:
                pairs = itertools.batched(parts, 2, strict=False)
                parts = [_apply("+", *pair) if pair[1:] else pair[0] for pair in pairs]
            return parts[0]
        made = _apply(FUNCTIONS.get(name, name), *parts)
        for part, value in zip(parts, term.arguments) if name in COMPARISONS else ():
            if has_gaps(value):
                never = element("Constant", "false", dataType="boolean")
                made = _apply("if", _apply("isMissing", part), never, made)
        return made


def derived(made: Iterable[tuple[str, bool, Element]]) -> list[Element]:
    return [element("DerivedField", [own], name=name, **kind(label)) for name, label, own in made]


def _apply(function: str, *operands: Element) -> Element:
    return element("Apply", operands, function=function)


def _type_of(values: Iterable[Value]) -> str:
    return "string" if any(isinstance(own, str) for own in values) else "double"


def _looked_up(lookup: Lookup) -> Element:
    rows = (
        element("row", [element("label", label), element("value", text(own))])
        for label, own in zip(lookup.field.labels, lookup.values)
        if own is not None
    )
    pair = element("FieldColumnPair", field=lookup.field.name, column="label")
    # A label whose value is missing has no row. Then so is that of anything else.
    return element(
        "MapValues",
        [pair, element("InlineTable", rows)],
        outputColumn="value",
        dataType=_type_of(lookup.operands),
        mapMissingTo=lookup.otherwise,
        defaultValue=lookup.otherwise,
    )
