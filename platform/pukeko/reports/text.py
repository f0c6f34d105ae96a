"""Documents as plain text."""

import textwrap
from collections.abc import Iterable

from rich.cells import cell_len

from pukeko.core.display import printable
from pukeko.reports.document import Block, Grid, Heading, Lines, Paragraph

WIDTH = 100


def as_text(blocks: Iterable[Block]) -> str:
    return "\n\n".join("\n".join(_lines(block)) for block in blocks)


def _lines(block: Block) -> list[str]:
    match block:
        case Heading(text):
            return [f"=== {printable(text)} ==="]
        case Paragraph(text):
            return textwrap.wrap(
                printable(text), WIDTH, break_long_words=False, break_on_hyphens=False
            )
        case Lines(lines):
            return [printable(line) for line in lines]
        case Grid():
            return _grid_lines(block)


def _grid_lines(grid: Grid) -> list[str]:
    rows = [[printable(cell) for cell in row] for row in (grid.header, *grid.rows) if row]
    widths = [max(map(cell_len, column)) for column in zip(*rows)]

    def padded(cell: str, column: int) -> str:
        gap = " " * (widths[column] - cell_len(cell))
        return cell + gap if grid.alignment(column) == "<" else gap + cell

    return ["  ".join(map(padded, row, range(len(widths)))).rstrip() for row in rows]
