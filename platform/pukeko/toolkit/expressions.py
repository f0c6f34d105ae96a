"""Arithmetic on columns. An expression is read with `ast` and never evaluated by Python.

Truth is 1 and 0. Whatever depends on a missing value, or is not finite, is missing.
"""

import ast
import functools
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pukeko.core.errors import DataError, SpecError, listed, suggestion
from pukeko.data.arrays import Floats
from pukeko.data.cells.columns import retyped
from pukeko.data.column import Column
from pukeko.data.labels import label_of, positions
from pukeko.data.schema import Kind
from pukeko.data.table import Table

MAX_LENGTH, MAX_DEPTH = 10_000, 100
QUOTED = re.compile(r"""("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|`([^`]*)`""")
OPERATORS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Pow: "**",
    ast.Mod: "%",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.And: "and",
    ast.Or: "or",
    ast.Not: "not",
    ast.USub: "negative",
}
COMPARISONS: dict[str, Callable[..., Any]] = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": np.abs,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    "log10": np.log10,
    "log1p": np.log1p,
    "floor": np.floor,
    "ceil": np.ceil,
    "min": np.minimum,
    "max": np.maximum,
    "missing": np.isnan,
}
ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "**": np.power,
    "%": np.mod,
    "negative": np.negative,
    "not": np.logical_not,
}


@dataclass(frozen=True)
class Name:
    column: str


@dataclass(frozen=True)
class Operation:
    """An operator, a function or "if", on numbers, text, names and other operations."""

    name: str
    operands: tuple[Any, ...]


@functools.lru_cache(maxsize=256)
def parsed(text: str) -> Any:
    if len(text) > MAX_LENGTH:
        raise SpecError(f"The expression is longer than the limit of {MAX_LENGTH:,} characters.")
    source = QUOTED.sub(lambda found: found[1] or f"column({found[2]!r})", text)
    try:
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            return _term(ast.parse(f"({source}\n)", mode="eval").body, 0)
    except (SyntaxError, ValueError, RecursionError, MemoryError, OverflowError) as error:
        if isinstance(error, SpecError):
            raise
        raise SpecError(
            f"Cannot read the expression {text[:80]!r}. One looks like amount / duration. Put a "
            "name that has spaces or signs in `backticks`."
        ) from None


def _term(node: ast.expr, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise SpecError(f"The expression nests deeper than the limit of {MAX_DEPTH} levels.")

    def operation(name: str, *operands: ast.expr) -> Operation:
        return Operation(name, tuple(_term(operand, depth + 1) for operand in operands))

    match node:
        case ast.Constant(int() | float() as number):
            return float(number)
        case ast.Constant(str() as text):
            return text
        case ast.Name(name) | ast.Call(ast.Name("column"), [ast.Constant(str() as name)], []):
            return Name(name)
        case ast.UnaryOp(op, operand) if type(op) in OPERATORS:
            return operation(OPERATORS[type(op)], operand)
        case ast.BinOp(left, op, right) if type(op) in OPERATORS:
            return operation(OPERATORS[type(op)], left, right)
        case ast.BoolOp(op, operands):
            return operation(OPERATORS[type(op)], *operands)
        case ast.Compare(left, [ast.In() | ast.NotIn() as op], [ast.List(each) | ast.Tuple(each)]):
            anyone = Operation("or", (0.0, *(operation("==", left, one) for one in each)))
            return anyone if isinstance(op, ast.In) else Operation("not", (anyone,))
        case ast.Compare(left, ops, others) if all(type(op) in OPERATORS for op in ops):
            pairs = zip(ops, [left, *others], others)
            parts = tuple(operation(OPERATORS[type(op)], *sides) for op, *sides in pairs)
            return Operation("and", parts) if len(parts) > 1 else parts[0]
        case ast.IfExp(test, then, otherwise):
            return operation("if", test, then, otherwise)
        case ast.Call(ast.Name(name), operands, []):
            if name not in FUNCTIONS:
                raise SpecError(f"There is no function {name!r}. {suggestion(name, FUNCTIONS)}")
            if len(operands) != (wanted := FUNCTIONS[name].nin):  # type: ignore[attr-defined]
                raise SpecError(f"{name} takes {('one value', 'two values')[wanted - 1]}.")
            return operation(name, *operands)
    raise SpecError(
        f"An expression cannot hold {ast.unparse(node)[:80]!r}. It takes columns, numbers, "
        f"+ - * / ** %, comparisons, in, and, or, not, 'a if test else b', and {listed(FUNCTIONS)}."
    )


def names_in(term: Any) -> list[str]:
    if isinstance(term, Operation):
        return list(dict.fromkeys(name for part in term.operands for name in names_in(part)))
    return [term.column] if isinstance(term, Name) else []


def computed(text: str, table: Table) -> Floats:
    with np.errstate(all="ignore"):
        return np.broadcast_to(_numbers(parsed(text), table), len(table)).astype(np.float64)


def coded_constant(column: Column, constant: Any, comparison: str) -> float:
    """What a label or a date in an expression stands for among a column's numbers."""
    if column.kind is Kind.DATE and isinstance(constant, str):
        return float(
            retyped(Column.nominal(column.name, np.zeros(1), [constant]), Kind.DATE).values[0]
        )
    if not column.kind.has_labels:
        if isinstance(constant, str):
            raise DataError(f"{column.name!r} holds numbers, so it cannot be {constant!r}.")
        return constant
    if column.kind is Kind.NOMINAL and comparison not in ("==", "!="):
        raise DataError(f"The labels of {column.name!r} have no order, so use == or !=.")
    label = label_of(constant)
    [code] = positions([label], column.labels)
    if code < 0:
        advice = suggestion(label, column.labels)
        raise DataError(f"{column.name!r} has no label {label!r}. {advice}")
    return float(code)


def _column(name: Name, table: Table) -> Column:
    column = table[name.column]
    return retyped(column, Kind.NOMINAL) if column.kind is Kind.TEXT else column


def _numbers(term: Any, table: Table) -> Any:
    match term:
        case str():
            raise DataError(f"The text {term!r} can only be compared with a column.")
        case Name():
            if (column := _column(term, table)).kind.has_labels:
                raise DataError(
                    f"{column.name!r} holds labels, which can only be compared with a label."
                )
            return column.values
        case Operation("missing", (Name() as name,)):
            return table[name.column].missing.astype(np.float64)
        case Operation(name, operands):
            result = _result(name, _operands(name, operands, table))
            return np.where(np.isfinite(result), result, np.nan)
    return term


def _operands(name: str, operands: tuple[Any, ...], table: Table) -> list[Any]:
    for step in (1, -1) if name in COMPARISONS else ():
        one, other = operands[::step]
        if isinstance(one, Name) and isinstance(other, str | float):
            column = _column(one, table)
            return [column.numbers, coded_constant(column, other, name)][::step]
    return [_numbers(operand, table) for operand in operands]


def _result(name: str, values: list[Any]) -> Any:
    if name == "if":
        return np.where(np.isnan(values[0]), np.nan, np.where(*values))
    if name == "missing":
        return np.isnan(values[0])
    is_unknown = functools.reduce(np.logical_or, map(np.isnan, values))
    if name in ("and", "or"):
        # One false settles "and", and one true settles "or", whatever else is missing.
        settles = [np.abs(value) > 0 if name == "or" else np.equal(value, 0) for value in values]
        is_settled = functools.reduce(np.logical_or, settles)
        return np.where(is_settled, name == "or", np.where(is_unknown, np.nan, name == "and"))
    return np.where(is_unknown, np.nan, (ARITHMETIC | COMPARISONS | FUNCTIONS)[name](*values))
