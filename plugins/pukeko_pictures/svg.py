"""A tree as an SVG picture."""

from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

from rich.cells import cell_len

from pukeko import COLOURS
from pukeko_pictures.cards import Card, cards_of
from pukeko_pictures.layout import places_of

INK, FAINT = "#1f2933", "#616e7c"
# In pixels. Text is not measured, so a character is given a generous width.
CHARACTER, LINE, PADDING, BAR, GAP, MARGIN, TITLE = 7.0, 16, 8, 6, 18, 20, 28


def export(model: Any, *, sideways: bool = False, depth: int | None = None) -> str:
    return "\n".join(_Picture(*cards_of(model, depth), sideways).elements()) + "\n"


def _width(texts: Sequence[str]) -> float:
    return CHARACTER * max(map(cell_len, texts), default=0)


def _text(x: float, y: float, text: str, anchor: str = "start", style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{style}>{escape(text)}</text>'


def _box(x: float, y: float, width: float, height: float, style: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" {style}/>'


BOLD, DIM = ' font-weight="bold"', f' fill="{FAINT}"'


class _Picture:
    def __init__(self, title: str, cards: list[Card], sideways: bool) -> None:
        self.title, self.cards, self.sideways = title, cards, sideways
        lines = [line for card in cards for line in card.lines]
        self.has_bar = lines[0].colour is not None
        self.count_width = _width([line.count for line in lines]) + PADDING
        table = _width([line.label for line in lines]) + self.count_width + 2 * LINE + 6 * CHARACTER
        footers = [text for card in cards for text in card.footer]
        branch_width = _width([text for card in cards for text in card.branch])
        self.width = max(table, _width(footers), 0 if sideways else branch_width) + 2 * PADDING
        self.body = LINE * (len(cards[0].lines) + 1) + 2 * PADDING + (BAR + 4) * self.has_bar
        height = max(map(self._height, cards))
        # The room before a card, for its branch's condition.
        self.approach = (
            branch_width + 2 * PADDING
            if sideways
            else LINE * max(len(c.branch) for c in cards) + GAP
        )
        along, across = (self.width, height) if sideways else (height, self.width)
        places, self.corners = places_of(cards), {}
        for card in cards:
            at = places[card.node] * (across + GAP), card.depth * (along + self.approach + GAP)
            x, y = at[::-1] if sideways else at
            self.corners[card.node] = MARGIN + x, MARGIN + TITLE + y

    def _height(self, card: Card) -> float:
        return self.body + (LINE * len(card.footer) + PADDING) * bool(card.footer)

    def elements(self) -> Iterator[str]:
        width = max(
            max(x for x, _ in self.corners.values()) + self.width, _width([self.title]) * 1.3
        )
        height = max(self.corners[card.node][1] + self._height(card) for card in self.cards)
        width, height = round(width + MARGIN), round(height + MARGIN)
        yield (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" '
            f'font-size="12" fill="{INK}">'
        )
        yield _box(0, 0, width, height, 'fill="white"')
        yield _text(MARGIN, MARGIN + 10, self.title, style=f'{BOLD} font-size="15"')
        for card in self.cards[1:]:
            yield from self._branch(card)
        for card in self.cards:
            yield from self._card(card)
        yield "</svg>"

    def _branch(self, card: Card) -> Iterator[str]:
        (x, y), (from_x, from_y) = self.corners[card.node], self.corners[card.parent]
        block = LINE * len(card.branch)
        if self.sideways:
            y += self.body / 2 + max(0, block - self.body / 2)
            path = f"M{from_x:.1f} {from_y + self.body / 2:.1f}H{x - self.approach:.1f}"
            path += f"V{y:.1f}H{x:.1f}"
            x, top = x - self.approach / 2, y - block - 3
        else:
            x += self.width / 2
            path = f"M{from_x + self.width / 2:.1f} {from_y:.1f}V{y - self.approach:.1f}H{x:.1f}"
            top = y - block - 4
            path += f"V{top:.1f}"
        yield f'<path d="{path}" fill="none" stroke="#9aa5b1" stroke-width="1.2"/>'
        for number, text in enumerate(card.branch, start=1):
            yield _text(x, top + number * LINE - 3, text, "middle")

    def _card(self, card: Card) -> Iterator[str]:
        x, y = self.corners[card.node]
        left, right = x + PADDING, x + self.width - PADDING
        fill = "white" if card.footer else "#f5f7fa"
        yield _box(x, y, self.width, self._height(card), f'rx="5" fill="{fill}" stroke="#7b8794"')
        yield _text(left, y + LINE + 3, f"Node {card.node}", style=DIM)
        filled = left
        for number, line in enumerate(card.lines, start=2):
            base, style = y + number * LINE + 3, BOLD * line.is_predicted
            indent = 0
            if line.colour is not None:
                colour, indent = f'fill="{COLOURS[line.colour % len(COLOURS)]}"', 13
                yield _box(left, base - 9, 9, 9, colour)
                length = line.fraction * (right - left)
                yield _box(filled, y + self.body - PADDING - BAR, length, BAR, colour)
                filled += length
            yield _text(left + indent, base, line.label, style=style)
            yield _text(right - self.count_width, base, line.share, "end", style)
            yield _text(right, base, line.count, "end", style)
        if card.footer:
            yield _box(x, y + self.body, self.width, 0.6, 'fill="#cbd2d9"')
        for number, text in enumerate(card.footer, start=1):
            style = DIM if number > 1 or len(card.footer) == 1 else BOLD
            yield _text(x + self.width / 2, y + self.body + number * LINE, text, "middle", style)
