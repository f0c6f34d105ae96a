"""Showing users' text as it is. Textual would read brackets in a plain string as markup."""

from collections.abc import Iterable, Iterator
from typing import Any

from rich.cells import cell_len, set_cell_size
from rich.text import Text
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from pukeko.core.display import COLOURS, amount, printable, shortened
from pukeko.reports.document import Bars, Block, Grid, Heading
from pukeko.reports.text import lines_of

LONGEST_BAR_NAME = 28
# The usual blue is too dark for thin dots on a dark screen.
SCREEN_COLOURS = ("#2b95d6", *COLOURS[1:])


def plain(text: object, style: str = "") -> Text:
    return Text(printable(str(text)), style, end="")


def colour(index: int) -> str:
    return SCREEN_COLOURS[index % len(SCREEN_COLOURS)]


def legend(names: Iterable[str]) -> Text:
    return Text("  ").join(
        Text.assemble(("■ ", colour(at)), plain(name)) for at, name in enumerate(names)
    )


class ReportView(ScrollView, can_focus=True):
    """A report's blocks. Only the lines that are in sight are drawn."""

    ALLOW_MAXIMIZE = True

    def __init__(self, *blocks: Block, id: str | None = None) -> None:
        super().__init__(id=id)
        self.blocks: list[Block] = list(blocks)
        self.lines: list[Text] = []

    @property
    def text(self) -> str:
        return "\n".join(line.plain for line in self.lines)

    def show(self, blocks: Iterable[Block], *, keep_place: bool = False) -> None:
        self.blocks = list(blocks)
        self.on_resize()
        if not keep_place:
            self.scroll_to(0, 0, animate=False)

    def on_resize(self) -> None:
        width = max(self.size.width - 2, 20)
        parts = [own for block in self.blocks if (own := list(_styled(block, width)))]
        self.lines = [line for own in parts for line in (Text(), *own)][1:]
        widest = max((line.cell_len for line in self.lines), default=0)
        self.virtual_size = Size(widest, len(self.lines))
        self.refresh()

    def render_line(self, y: int) -> Strip:
        left, top = self.scroll_offset
        # A text's own style is lost when it is rendered alone.
        text = Text(end="").append_text(
            self.lines[top + y] if top + y < len(self.lines) else Text()
        )
        strip = Strip(text.render(self.app.console)).apply_style(self.rich_style)
        return strip.crop_extend(left, left + self.size.width, self.rich_style)


def _styled(block: Block, width: int) -> Iterator[Text]:
    if isinstance(block, Heading):
        yield plain(block.text, "bold underline")
    elif isinstance(block, Bars):
        yield from _bars(block, width)
    else:
        for number, line in enumerate(lines_of(block, width)):
            yield Text(
                line, "bold" if isinstance(block, Grid) and block.header and not number else ""
            )


def _bars(bars: Bars, width: int) -> Iterator[Text]:
    names = [shortened(name, min(LONGEST_BAR_NAME, width // 2)) for name in bars.names]
    totals: Any = bars.weights.sum(axis=1)
    figures = [amount(total) for total in totals.tolist()]
    name_width, figure_width = (max(map(cell_len, own), default=0) for own in (names, figures))
    scale = max(width - name_width - figure_width - 2, 4) / (totals.max(initial=0) or 1)
    yield legend(bars.classes)
    for name, figure, weights in zip(names, figures, bars.weights):
        line, drawn = Text(f"{set_cell_size(name, name_width)} {figure:>{figure_width}} "), 0
        for index, end in enumerate(weights.cumsum() * scale):
            line.append("▇" * (round(end) - drawn), colour(index))
            drawn = round(end)
        yield line if drawn or not weights.any() else line.append("▏", colour(weights.argmax()))
