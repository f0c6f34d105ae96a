"""A tree for Graphviz to draw."""

from collections.abc import Sequence
from typing import Any

from pukeko_pictures.cards import cards_of


def export(model: Any, *, sideways: bool = False, depth: int | None = None) -> str:
    title, cards = cards_of(model, depth)
    lines = [
        f"graph [label={_label([title])}, labelloc=t, rankdir={'LR' if sideways else 'TB'}];",
        'node [shape=box, style=rounded, fontname="Helvetica"];',
        'edge [fontname="Helvetica"];',
    ]
    for card in cards:
        figures = [
            "▸ " * line.is_predicted + f"{line.label}: {line.count} {line.share}".rstrip()
            for line in card.lines
        ]
        lines.append(
            f"{card.node} [label={_label([f'Node {card.node}', *figures, *card.footer])}];"
        )
        if card.node:
            lines.append(f"{card.parent} -> {card.node} [label={_label(card.branch)}];")
    return "digraph tree {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def _label(lines: Sequence[str]) -> str:
    escaped = (
        text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for text in lines
    )
    return '"' + "\\n".join(escaped) + '"'
