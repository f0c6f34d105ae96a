"""How numbers and users' text are written for people."""

import math
import re
from collections.abc import Iterable, Sequence

from rich.cells import cell_len, set_cell_size

# Control characters could drive a terminal, and direction overrides could disguise a line.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# Okabe and Ito's colours, which most colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#999999")


def printable(text: str) -> str:
    return UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def shortened(text: str, width: int) -> str:
    """Make text printable, and cut it to so many cells of a terminal."""
    text = printable(text)
    return text if cell_len(text) <= width else f"{set_cell_size(text, width - 1)}…"


def aligned(rows: Iterable[Sequence[str]], align: str = "<>") -> list[str]:
    """Lay cells out in columns. `align` has `<` or `>` for each; its last stands for the rest."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells)]

    def padded(cell: str, column: int) -> str:
        gap = " " * (widths[column] - cell_len(cell))
        return cell + gap if align[min(column, len(align) - 1)] == "<" else gap + cell

    return ["  ".join(map(padded, row, range(len(widths)))).rstrip() for row in cells]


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


def p_value(log_p: float) -> str:
    """Write a p-value from its logarithm, since it may be far too small for a float."""
    if not math.isfinite(log_p):
        return "-"
    if log_p > math.log(1e-4):
        return f"{math.exp(log_p):.4f}"
    exponent, fraction = divmod(log_p / math.log(10), 1)
    digits, _, carry = f"{10**fraction:.2e}".partition("e")
    return f"{digits}e{exponent + int(carry):.0f}"
