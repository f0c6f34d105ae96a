"""Documents as plain text."""

import textwrap
from collections.abc import Iterable

from pukeko.core.display import aligned, printable
from pukeko.reports.document import Block, Grid, Heading, Lines, Paragraph

WIDTH = 100


def as_text(blocks: Iterable[Block]) -> str:
    return "\n\n".join("\n".join(lines) for block in blocks if (lines := lines_of(block)))


def lines_of(block: Block, width: int = WIDTH) -> list[str]:
    match block:
        case Heading(text, is_major=True):
            return [f"### {printable(text)} ###"]
        case Heading(text):
            return [f"=== {printable(text)} ==="]
        case Paragraph(text):
            return textwrap.wrap(
                printable(text), width, break_long_words=False, break_on_hyphens=False
            )
        case Lines(lines):
            return [printable(line) for line in lines]
        case Grid(header, rows, align):
            return aligned([header, *rows] if header else rows, align)
    return []
