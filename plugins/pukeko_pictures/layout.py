"""Where a tree's nodes stand across the page."""

from collections.abc import Sequence

import numpy as np

from pukeko import Floats
from pukeko_pictures.cards import Card


def places_of(cards: Sequence[Card]) -> dict[int, float]:
    """Pack each branch as close to the last as its levels allow, with parents above the middle.

    Places are in card widths, from 0.
    """
    children: dict[int, list[int]] = {card.node: [] for card in cards}
    for card in cards[1:]:
        children[card.parent].append(card.node)
    offsets: dict[int, float] = {0: 0.0}
    # Shape (2, levels): each branch's leftmost and rightmost place, relative to its top.
    outlines: dict[int, Floats] = {}
    for card in reversed(cards):
        outline: Floats = np.empty((2, 0))
        shifts = []
        for child in children[card.node]:
            own = outlines.pop(child)
            shared = min(outline.shape[1], own.shape[1])
            shifts.append((outline[1, :shared] - own[0, :shared] + 1).max() if shared else 0.0)
            own = own + shifts[-1]
            left = np.append(outline[0], own[0, shared:])
            outline = np.array([left, np.append(own[1], outline[1, shared:])])
        middle = (shifts[0] + shifts[-1]) / 2 if shifts else 0.0
        offsets |= {child: shift - middle for child, shift in zip(children[card.node], shifts)}
        outlines[card.node] = np.column_stack([np.zeros(2), outline - middle])
    places = {-1: -float(outlines[0].min())}
    for card in cards:
        places[card.node] = places[card.parent] + offsets[card.node]
    return places
