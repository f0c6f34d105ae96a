"""How labels and column names are spelt, ordered and matched."""

import contextlib
import math
import unicodedata
from collections.abc import Container, Iterable, Sequence
from typing import Any

import numpy as np

from pukeko.core.errors import DataError, suggestion

# Beyond this, a float no longer holds every whole number.
LARGEST_EXACT = 2**53


def label_of(value: Any) -> str:
    """Spell a value as a label, so that 1 and 1.0 are the same one."""
    if (
        isinstance(value, float | np.floating)
        and value.is_integer()
        and abs(float(value)) < LARGEST_EXACT
    ):
        return str(int(value))
    return str(value)


def folded(text: str) -> str:
    """Drop the differences that people do not mean: case, Unicode form and stray spaces."""
    return unicodedata.normalize("NFC", " ".join(text.casefold().split()))


def number_in(label: str) -> float | None:
    with contextlib.suppress(ValueError):
        if "_" not in label and math.isfinite(number := float(label)):
            return number
    return None


def in_order(labels: Iterable[str]) -> list[str]:
    """Sort labels whose source gives no order: by value if all are numbers, else as text."""
    as_text = sorted(labels)
    if all(number_in(label) is not None for label in as_text):
        return sorted(as_text, key=float)
    return as_text


def positions(wanted: Sequence[str], known: Sequence[str]) -> list[int]:
    """Find each of `wanted` in `known`, or give -1.

    An exact match comes first, then the only match but for spelling (`Yes` and `yes`,
    `1.0` and `1`).
    """
    exact = {label: index for index, label in enumerate(known)}
    if all(label in exact for label in wanted):
        return [exact[label] for label in wanted]
    loose: dict[object, int] = {}
    for index, label in enumerate(known):
        key = _loosely(label)
        loose[key] = -1 if key in loose else index
    return [exact.get(label, loose.get(_loosely(label), -1)) for label in wanted]


def position(wanted: Any, known: Sequence[str], noun: str) -> int:
    """Find one name that the user gave, or say which is nearest."""
    name = label_of(wanted)
    [index] = positions([name], known)
    if index < 0:
        raise DataError(f"There is no {noun} called {name!r}. {suggestion(name, known)}")
    return index


def unused_name(name: str, taken: Container[str]) -> str:
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def _loosely(label: str) -> object:
    number = number_in(label)
    return folded(label) if number is None or abs(number) >= LARGEST_EXACT else number
