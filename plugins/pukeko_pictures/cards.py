"""What a picture says of each node."""

import textwrap
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pukeko import Kind, amount, figure, percent, printable, shares, shortened
from pukeko.toolkit.trees.conditions import Condition
from pukeko.toolkit.trees.outline import walk
from pukeko.toolkit.trees.view import TreeView, figures_text

MOST_CLASSES, LONGEST_LABEL = 5, 28
BRANCH_WIDTH, BRANCH_LINES = 26, 4


@dataclass(frozen=True)
class Line:
    label: str
    share: str
    count: str
    # For a class: its position, and its part of the node.
    colour: int | None = None
    fraction: float = 0.0
    is_predicted: bool = False


@dataclass(frozen=True)
class Card:
    node: int
    parent: int
    depth: int
    branch: list[str]
    lines: list[Line]
    # The column and the statistic, or how much is left out below.
    footer: list[str]


def cards_of(model: Any, max_depth: int | None) -> tuple[str, list[Card]]:
    """The target's name, and the nodes in reading order."""
    view = TreeView(model)
    tree, cards = view.tree, []
    n_leaves = tree.summed_up(np.ones(len(tree)))
    for node, depth in walk(tree, max_depth):
        footer = []
        if not tree.is_leaf[node]:
            statistic, _, rest = figures_text(view.figures(node)).partition(", ")
            footer = [shortened(view.column_of(node), LONGEST_LABEL), statistic, rest]
            if depth == max_depth:
                footer = [f"{n_leaves[node]:,.0f} leaves below"]
        branch = _branch(view.wording.condition(node)) if node else []
        lines, parent = _lines(view, node), int(tree.parents[node])
        cards.append(Card(node, parent, depth, branch, lines, [text for text in footer if text]))
    return printable(view.target.name), cards


def _branch(condition: Condition) -> list[str]:
    if condition.labels:
        asked = ", ".join([*condition.labels, *["missing"] * condition.or_missing])
    else:
        bounds = {"above": condition.above, "at_most": condition.at_most}
        if condition.field.kind is Kind.NUMERIC:
            condition = replace(condition, **{k: float(f"{x:.7g}") for k, x in bounds.items()})  # type: ignore[arg-type]
        asked = condition.text("").removeprefix("is ").replace("<=", "≤")
    return textwrap.wrap(printable(asked), BRANCH_WIDTH, max_lines=BRANCH_LINES, placeholder=" …")


def _lines(view: TreeView, node: int) -> list[Line]:
    weight = view.weights[node]
    total = Line("Total", percent(weight / view.weights[0], 1), amount(weight))
    if not view.classes:
        mean = Line("Mean", "", figure(view.means[node]), is_predicted=True)
        return [mean, Line("Deviation", "", figure(view.deviations[node])), total]
    counts, predicted = view.counts[node], int(view.prediction.decisions[node])
    largest = sorted(range(len(counts)), key=lambda index: (index != predicted, -counts[index]))
    parts = shares(counts)
    return [
        *(
            Line(
                shortened(view.classes[i], LONGEST_LABEL),
                percent(parts[i], 1),
                amount(counts[i]),
                i,
                parts[i],
                i == predicted,
            )
            for i in sorted(largest[:MOST_CLASSES])
        ),
        total,
    ]
