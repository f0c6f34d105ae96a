"""An expression as a formula. Where numpy would give no number, the formula does not try."""

from collections.abc import Mapping, Sequence
from typing import Any

from pukeko.core.errors import CapabilityError
from pukeko.data.column import Column
from pukeko.data.labels import position
from pukeko.data.schema import Field
from pukeko.toolkit.expressions import Name, Operation, coded_constant, parsed
from pukeko.toolkit.formulas.terms import (
    COMPARISONS,
    Value,
    Values,
    call,
    case,
    filled,
    has_gaps,
)

LARGEST_EXPONENT, LEAST_EXPONENT = 709.78, -708.0


def formula_of(text: str, fields: Sequence[Field], columns: Values) -> Value:
    names = [field.name for field in fields]

    def field_of(name: Name) -> Field:
        return fields[position(name.column, names, "column")]

    def value_of(term: Any) -> Value:
        if not isinstance(term, Operation):
            return columns[field_of(term).name] if isinstance(term, Name) else term
        operands = list(term.operands)
        for one, other in ((0, 1), (1, 0)) if term.name in COMPARISONS else ():
            if isinstance(operands[one], Name) and isinstance(operands[other], str | float):
                column = Column.blank(field_of(operands[one]), 1)
                operands[other] = coded_constant(column, operands[other], term.name)
        return _result(term.name, *map(value_of, operands))

    return value_of(parsed(text))


def _result(name: str, *values: Value) -> Value:
    x, y = values[0], values[-1]
    if name in ("and", "or"):
        test, neutral = ("==", 1.0) if name == "and" else ("!=", 0.0)
        is_settled = call("or", *(call(test, filled(value, neutral), 0.0) for value in values))
        return case([(is_settled, 1 - neutral), *_gaps(values)], neutral)
    if name in COMPARISONS or name == "not":
        holds = call("==", x, 0.0) if name == "not" else call(name, x, y)
        return case([*_gaps(values), (holds, 1.0)], 0.0)
    if name == "%" and not (isinstance(y, float) and y and y.is_integer()):
        raise CapabilityError("% can be exported exactly only with a whole number after it.")
    guarded: Mapping[str, Any] = {
        "missing": lambda: case([(call("missing", x), 1.0)], 0.0),
        "if": lambda: case([(call("!=", x, 0.0), values[1]), (call("==", x, 0.0), y)]),
        "negative": lambda: call("-", 0.0, x),
        "min": lambda: case([(call("<=", x, y), x), (call(">", x, y), y)]),
        "max": lambda: case([(call(">=", x, y), x), (call("<", x, y), y)]),
        "/": lambda: call("/", x, case([(call("!=", y, 0.0), y)])),
        "%": lambda: call("-", x, call("floor", call("/", x, y)) * y),
        "**": lambda: call("power", case([(_has_power(x, y), x)]), y),
        "sqrt": lambda: call("sqrt", case([(call(">=", x, 0.0), x)])),
        "log": lambda: call("ln", case([(call(">", x, 0.0), x)])),
        "log10": lambda: call("log10", case([(call(">", x, 0.0), x)])),
        "log1p": lambda: _result("log", call("+", 1.0, x)),
        "exp": lambda: case(
            [(call("<", x, LEAST_EXPONENT), 0.0), (call("<", x, LARGEST_EXPONENT), call("exp", x))]
        ),
    }
    return guarded[name]() if name in guarded else call(name, *values)


def _gaps(values: Sequence[Value]) -> list[tuple[Value, None]]:
    return [(call("missing", value), None) for value in values if has_gaps(value)]


def _has_power(base: Value, exponent: Value) -> Value:
    return call(
        "or",
        call(">", base, 0.0),
        call("and", call("==", base, 0.0), call(">=", exponent, 0.0)),
        call("and", call("<", base, 0.0), call("==", exponent, call("floor", exponent))),
    )
