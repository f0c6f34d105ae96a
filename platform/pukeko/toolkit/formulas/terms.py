"""The terms of a formula. Each gives a number for a row, or is missing.

A column of labels is a term of their codes. Terms are told apart by identity, so one that is used
twice can be computed once.
"""

import functools
import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pukeko.data.arrays import Floats
from pukeko.data.schema import Field
from pukeko.toolkit.trees.tree import Tree

# A term, a number, a label, or None for missing.
type Value = Any
type Values = Mapping[str, Value]

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
# They are true or false, and never missing. A comparison with a missing value is false.
CONDITIONS = (*COMPARISONS, "and", "or", "missing")
# Some databases take an underflow for an error.
LEAST_EXPONENT, TIE = -300.0, 1e-12


class Term:
    @property
    def operands(self) -> Sequence[Value]:
        return ()

    @functools.cached_property
    def has_gaps(self) -> bool:
        return any(map(has_gaps, self.operands))

    def __add__(self, other: Value) -> Value:
        return total([self, other])

    def __radd__(self, other: Value) -> Value:
        return total([other, self])

    def __sub__(self, other: Value) -> Value:
        return self if other == 0 else call("-", self, other)

    def __rsub__(self, other: Value) -> Value:
        return call("-", other, self)

    def __mul__(self, other: Value) -> Value:
        return self if other == 1 else call("*", self, other)

    __rmul__ = __mul__

    def __truediv__(self, other: Value) -> Value:
        return self if other == 1 else call("/", self, other)

    def __rtruediv__(self, other: Value) -> Value:
        return call("/", other, self)


@dataclass(frozen=True, eq=False)
class Source(Term):
    """A raw column of numbers, or of dates as seconds."""

    field: Field
    has_gaps = True


@dataclass(frozen=True, eq=False)
class Lookup(Term):
    """A constant for each label of a raw column, and one for anything else."""

    field: Field
    values: Sequence[Value]
    otherwise: Value = None

    @property
    def operands(self) -> Sequence[Value]:
        return (*self.values, self.otherwise)


@dataclass(frozen=True, eq=False)
class Bins(Term):
    """A value for each bin of a number, which at a cut falls below it."""

    of: Value
    cuts: Sequence[float]
    values: Sequence[Value]
    # For a missing number, and for some numbers that are in no bin.
    otherwise: Value = None
    special: Mapping[float, Value] = field(default_factory=dict)

    @property
    def operands(self) -> Sequence[Value]:
        return (self.of, *self.values, self.otherwise, *self.special.values())

    @functools.cached_property
    def has_gaps(self) -> bool:
        own = (*self.values, *self.special.values())
        return any(map(has_gaps, own)) or (self.otherwise is None and has_gaps(self.of))


@dataclass(frozen=True, eq=False)
class Leaves(Term):
    """The value of a row's leaf, or the mean over the leaves that it is spread to."""

    tree: Tree
    fields: Sequence[Field]
    columns: Values
    by_node: Floats
    has_gaps = False


@dataclass(frozen=True, eq=False)
class Named(Term):
    """A term that a reader will want to see, as a column of its own."""

    name: str
    of: Value
    # Others that explain it, though nothing is computed from them.
    beside: Sequence["Named"] = ()

    @property
    def operands(self) -> Sequence[Value]:
        return (self.of,)


@dataclass(frozen=True, eq=False)
class Call(Term):
    """A condition, + - * /, a function, "fill", or "case".

    "fill" is its first operand, or the second where that is missing. "case" takes conditions and
    values in turn, and then the value for when none holds.
    """

    name: str
    arguments: Sequence[Value]

    @property
    def operands(self) -> Sequence[Value]:
        return self.arguments

    @functools.cached_property
    def has_gaps(self) -> bool:
        every = all if self.name == "fill" else any
        return self.name not in CONDITIONS and every(map(has_gaps, self.arguments))


def has_gaps(value: Value) -> bool:
    return value.has_gaps if isinstance(value, Term) else value is None


def call(name: str, *arguments: Value) -> Value:
    return arguments[0] if name in ("and", "or") and len(arguments) == 1 else Call(name, arguments)


def case(choices: Iterable[tuple[Value, Value]], otherwise: Value = None) -> Value:
    arguments = list(itertools.chain(*choices))
    return Call("case", (*arguments, otherwise)) if arguments else otherwise


def total(values: Iterable[Value]) -> Value:
    parts = [value for value in values if value != 0]
    if not any(isinstance(part, Term) for part in parts):
        return float(sum(parts))
    return Call("+", parts) if len(parts) > 1 else parts[0]


def filled(value: Value, fill: float) -> Value:
    return call("fill", value, fill) if has_gaps(value) else value


def clipped(value: Value, low: float, high: float) -> Value:
    return case([(call("<", value, low), low), (call(">", value, high), high)], value)


def mapped(codes: Lookup | Bins, by_code: Sequence[Value], otherwise: Value = None) -> Value:
    """Give each label a constant."""

    def of(code: Value) -> Value:
        return otherwise if code is None else by_code[int(code)]

    found = replace(codes, values=list(map(of, codes.values)), otherwise=of(codes.otherwise))
    if isinstance(found, Bins):
        return replace(found, special={number: of(code) for number, code in found.special.items()})
    return found


def interpolated(value: Value, xs: Floats, ys: Floats) -> Value:
    """As `numpy.interp`, to the last bit, since a tree's threshold may be one of its results."""
    slopes = (np.diff(ys) / np.diff(xs)).tolist()
    lines = [(value - x) * slope + y for x, y, slope in zip(xs.tolist(), ys.tolist(), slopes)]
    return Bins(value, np.nextafter(xs, -np.inf).tolist(), [float(ys[0]), *lines, float(ys[-1])])


def of_largest(scores: Sequence[Value], values: Sequence[Value], tie: float = TIE) -> Value:
    """The value that goes with the first largest score. Rounding noise does not decide a tie."""
    leads = (
        call("and", *(call(">=", score, other - tie) for other in scores[at + 1 :]))
        for at, score in enumerate(scores[:-1])
    )
    return case(zip(leads, values), values[-1])


def shares_of(values: Sequence[Value]) -> list[Value]:
    whole = total(values)
    return [value / whole for value in values]


def expit_of(logit: Value) -> Value:
    return 1.0 / (1.0 + call("exp", 0.0 - clipped(logit, LEAST_EXPONENT, -LEAST_EXPONENT)))


def softmax_of(logits: Sequence[Value]) -> list[Value]:
    if len(logits) == 2:
        chance = expit_of(logits[1] - logits[0])
        return [1.0 - chance, chance]
    top = of_largest(logits, logits, 0.0)
    return shares_of([call("exp", clipped(logit - top, LEAST_EXPONENT, 0.0)) for logit in logits])
