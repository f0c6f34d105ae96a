"""A tree's nodes as decision rules."""

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from pukeko.core.display import amount
from pukeko.toolkit.trees.conditions import Condition
from pukeko.toolkit.trees.outline import walk
from pukeko.toolkit.trees.view import TreeView


@dataclass(frozen=True)
class Rule:
    node: int
    conditions: list[Condition]
    prediction: Any
    probability: float | None
    n: float


def rules_of(view: TreeView, nodes: Iterable[int] = ()) -> list[Rule]:
    """A rule for each of some nodes, or else for each leaf."""
    chosen = list(nodes) or [node for node, _ in walk(view.tree) if view.tree.is_leaf[node]]
    return [
        Rule(
            node,
            view.wording.rule(node),
            view.predictions[node],
            view.confidences[node] if view.classes else None,
            view.weights[node],
        )
        for node in chosen
    ]


def rules_text(view: TreeView, rules: Sequence[Rule]) -> list[str]:
    lines = []
    for rule in rules:
        asked = [str(condition) for condition in rule.conditions] or ["any row"]
        chance = "" if rule.probability is None else f", probability {rule.probability:.6f}"
        lines += [
            f"Node {rule.node}, {amount(rule.n)} {'row' if rule.n == 1 else 'rows'}",
            f"  IF   {asked[0]}",
            *(f"  AND  {condition}" for condition in asked[1:]),
            f"  THEN {view.target.name} = {view.prediction_text(rule.node)}{chance}",
            "",
        ]
    if view.tree.spreads:
        way = "goes down every branch, in fractions"
    elif (view.tree.splits.n_tests > 1).any():
        way = "follows the split's surrogates, else its larger branch"
    else:
        way = "goes with the missing values of training, else with the commonest branch or label"
    return lines + textwrap.wrap(f"A row with a missing value or a new label {way}.", 100)
