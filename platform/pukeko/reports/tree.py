"""The tree and rules views."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pukeko.core.display import amount, figure, percent, shortened
from pukeko.data.arrays import ratio
from pukeko.reports.document import Block, Grid, Lines
from pukeko.reports.model import TreeReport
from pukeko.toolkit.trees.outline import INDENT, walk
from pukeko.toolkit.trees.rules import Rule, rules_of, rules_text
from pukeko.toolkit.trees.view import TreeView, figures_text

# With more classes than this, a node shows only the count of the one that it predicts.
MOST_CLASS_COLUMNS = 4
LONGEST_BRANCH = 80


class Nodes(TreeReport):
    def __init__(self, view: TreeView, *, depth: int | None = None) -> None:
        super().__init__(view)
        self.depth = depth

    def own_blocks(self) -> Iterator[Block]:
        view = self.view
        counted = list(view.classes) if len(view.classes) <= MOST_CLASS_COLUMNS else ["Of those"]
        titles = counted or ["Mean", "Deviation"]
        rows = [self._row(node, depth) for node, depth in walk(view.tree, self.depth)]
        header = ["Node", "Branch", "Rows", *titles, "Predicts", "Split, or why none"]
        yield Grid(header, rows, "><" + ">" * (len(titles) + 1) + "<")

    def _row(self, node: int, depth: int) -> list[str]:
        view, weight = self.view, self.view.weights[node]
        asked = str(view.wording.condition(node)) if node else "all rows"
        if not view.classes:
            cells = [figure(view.means[node]), figure(view.deviations[node])]
        else:
            counts = view.counts[node]
            if len(counts) > MOST_CLASS_COLUMNS:
                counts = counts[[view.prediction.decisions[node]]]
            cells = [_with_share(count, weight) for count in counts]
        if view.tree.is_leaf[node]:
            remark = f"leaf: {view.stop_reason(node)}"
        else:
            remark = f"{view.column_of(node)}: {figures_text(view.figures(node))}"
        size = _with_share(weight, view.weights[0])
        return [
            str(node),
            INDENT * (depth - 1) + shortened(asked, LONGEST_BRANCH),
            size,
            *cells,
            view.prediction_text(node),
            remark,
        ]


def _with_share(part: float, whole: float) -> str:
    return f"{amount(part)} {percent(float(ratio(part, whole, np.nan)), 1):>6}"


class Rules(TreeReport):
    def _own_data(self) -> dict[str, Any]:
        return {"rules": [_rule_data(rule) for rule in rules_of(self.view)]}

    def own_blocks(self) -> Iterator[Block]:
        yield Lines(rules_text(self.view, rules_of(self.view)))


def _rule_data(rule: Rule) -> dict[str, Any]:
    return vars(rule) | {"conditions": [str(condition) for condition in rule.conditions]}
