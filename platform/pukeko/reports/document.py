"""The parts that every report is made of, whatever it is rendered as."""

import math
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    """Prose, which may be wrapped."""

    text: str


@dataclass(frozen=True)
class Lines:
    """Lines whose layout matters."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Grid:
    """A table of text. `align` has `<` or `>` for each column; the last stands for the rest."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str = "<>"

    def alignment(self, column: int) -> str:
        return self.align[min(column, len(self.align) - 1)]


type Block = Heading | Paragraph | Lines | Grid


def amount(value: float) -> str:
    """Write a count or a total, with decimals only if it has them."""
    if math.isnan(value):
        return "-"
    return figure(value) if 0 < abs(value) < 0.01 else f"{value:,.2f}".rstrip("0").rstrip(".")


def figure(value: float) -> str:
    """Write a measurement to four decimals, or to four digits where that says more."""
    if math.isnan(value):
        return "-"
    if 0 < abs(value) < 1e-3 or abs(value) >= 1e12:
        return f"{value:.4g}"
    return f"{value:,.{4 if abs(value) < 1000 else 1}f}"


def percent(share: float, decimals: int = 2) -> str:
    return "-" if math.isnan(share) else f"{share:.{decimals}%}"
