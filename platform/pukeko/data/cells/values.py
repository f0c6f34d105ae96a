"""Cells that arrive as Python values, of which a column may mix several types."""

import json
import re
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pukeko.data.labels import LARGEST_EXACT, label_of

NUMBERS = (int, float)
LOOKS_NUMERIC = re.compile(r"\W*\d[\d\s.,']*\W*")


def cells_from(values: Sequence[Any]) -> Any:
    """Numbers if that is all that they are, and else text for the typing that CSV gets."""
    kinds = set(map(type, values)) - {type(None)}
    if kinds and kinds <= {*NUMBERS}:
        if kinds == {float} or max(map(abs, filter(None, values)), default=0) < LARGEST_EXACT:
            return pa.array(values, pa.float64())
    elif kinds <= {str}:
        return _nulled(values)
    n_numeric = sum(
        type(v) in NUMBERS or bool(type(v) is str and LOOKS_NUMERIC.fullmatch(v)) for v in values
    )
    is_numeric = 2 * n_numeric > sum(value not in (None, "") for value in values)
    return _nulled(
        [_markless(v) if is_numeric and type(v) is float else text_of(v) for v in values]
    )


def text_of(value: Any) -> str:
    match value:
        case None:
            return ""
        case timedelta():
            return label_of(value.total_seconds())
        case date():
            return value.isoformat()
        case list() | dict():
            return json.dumps(value, ensure_ascii=False)
        case bytes():
            return value.hex()
    return label_of(value)


def _markless(number: float) -> str:
    """A true number must not be taken as a hint of the decimal mark in the text around it."""
    if number.is_integer() or not (exact := Decimal(repr(number))).is_finite():
        return label_of(number)
    sign, digits, exponent = exact.as_tuple()
    return f"{'-' * sign}{''.join(map(str, digits))}e{exponent}"


def _nulled(words: Sequence[str | None]) -> Any:
    cells = pa.array(words, pa.string())
    return pc.if_else(pc.equal(cells, ""), None, cells)
