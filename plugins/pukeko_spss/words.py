"""Names and values in SPSS syntax. Nothing of the user's reaches it but through these."""

import math
import re

from pukeko import Field, Kind, printable
from pukeko.toolkit.trees.conditions import Condition

RESERVED = frozenset("ALL AND BY EQ GE GT LE LT NE NOT OR TO WITH".split())
# SPSS counts seconds from the start of the Gregorian calendar.
SECONDS_BEFORE_1970 = 12_219_379_200
# Names are limited to 64 bytes and lines to 256.
NAME_BYTES, PIECE = 58, 24


def valid_name(text: str) -> str:
    name = re.sub(r"[^\w.@#$]", "_", text).encode()[:NAME_BYTES].decode(errors="ignore")
    name = name.rstrip(".")
    return name if name[:1].isalpha() and name.upper() not in RESERVED else f"v{name}"


def value(code: float | str) -> str:
    if not isinstance(code, str):
        return repr(float(code)).removesuffix(".0")
    pieces = [code[at : at + PIECE] for at in range(0, len(code), PIECE)] or [""]
    return " +\n    ".join(map(_string, pieces))


def _string(text: str) -> str:
    if printable(text) != text:
        return f"x'{text.encode().hex()}'"
    return "'" + text.replace("'", "''") + "'"


def codes_of(field: Field) -> tuple[float | str, ...]:
    """Labels that are all plain numbers come from a numeric variable."""
    if field.codebook.codes or not all(
        re.fullmatch(r"-?(0|[1-9]\d{0,14})(\.\d+)?", w) for w in field.labels
    ):
        return field.codes
    return tuple(map(float, field.labels))


def holds(condition: Condition, name: str) -> str:
    """True where the value is known and meets the condition; else false or missing."""
    field = condition.field
    if field.kind.has_labels:
        code_of = dict(zip(field.labels, codes_of(field)))
        values = [value(code_of[label]) for label in condition.labels]
        return f"{name} = {values[0]}" if len(values) == 1 else any_of(name, values)
    shift = SECONDS_BEFORE_1970 * (field.kind is Kind.DATE)
    bounds = [(">", condition.above), ("<=", condition.at_most)]
    parts = [f"{name} {sign} {value(x + shift)}" for sign, x in bounds if math.isfinite(x)]
    return "\n    AND ".join(parts) or f"NOT MISSING({name})"


def any_of(name: str, values: list[str]) -> str:
    separator = ", " if sum(map(len, values)) + 2 * len(values) < 60 else ",\n    "
    return f"ANY({separator.join([name, *values])})"
