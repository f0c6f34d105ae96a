"""What a fitted model is, and what it learned."""

import math
from collections.abc import Iterator
from typing import Any

from pukeko.core.display import percent
from pukeko.core.errors import counted
from pukeko.reports.document import Block, Grid, Lines
from pukeko.reports.report import Report, count
from pukeko.roles.learner import Learner
from pukeko.roles.pipeline import last_step
from pukeko.toolkit.trees.conditions import conditions
from pukeko.toolkit.trees.grower import LOG_P
from pukeko.toolkit.trees.model import TreeModel
from pukeko.toolkit.trees.view import TreeView

IMPORTANCES_SHOWN = 20


class Summary(Report):
    def __init__(self, model: Learner) -> None:
        self.model = model

    def _importances(self) -> dict[str, float]:
        last = last_step(self.model)
        pairs = zip(last.schema_.inputs, getattr(last, "feature_importances_", ()))
        return {field.name: x for field, x in sorted(pairs, key=lambda pair: -pair[1]) if x > 0}

    def _data(self) -> Any:
        model = self.model
        data = _model_data(model) | {"summary": model.summary(), "importance": self._importances()}
        data |= model.details() if model.columns_read() else {}
        is_tree = isinstance(last_step(model), TreeModel)
        return data | ({"nodes": _nodes(TreeView(model))} if is_tree else {})

    def blocks(self) -> Iterator[Block]:
        yield _heading(self.model)
        yield Lines(self.model.summary().split("\n"))
        if importances := list(self._importances().items())[:IMPORTANCES_SHOWN]:
            yield Grid(["Column", "Importance"], [[n, percent(x, 1)] for n, x in importances])


class TreeReport(Report):
    """One view of a tree."""

    def __init__(self, view: TreeView) -> None:
        self.view = view

    def _own_data(self) -> dict[str, Any]:
        return {}

    def own_blocks(self) -> Iterator[Block]:
        raise NotImplementedError

    def _data(self) -> Any:
        return _model_data(self.view.model) | self._own_data() | {"nodes": _nodes(self.view)}

    def blocks(self) -> Iterator[Block]:
        rows = self.view.rows
        shown = [["Shown on", f"{rows.name}: {counted(len(rows), 'row')}"]] if rows else []
        yield _heading(self.view.model, *shown)
        yield from self.own_blocks()


def _heading(model: Learner, *more: list[str]) -> Grid:
    schema, provenance = model.schema_, getattr(model, "provenance_", {})
    rows = [["Model", str(model)]]
    if provenance:
        rows.append(["Trained on", counted(provenance["rows"], "row")])
    if schema.target:
        rows.append(["Target", schema.target.name])
    if provenance.get("costs"):
        rows.append(["Costs", str(provenance["costs"])])
    reads = f"{len(model.columns_read()):,} of {counted(len(schema.inputs), 'input')}"
    return Grid([], [*rows, ["Reads", reads], *more], "<")


def _model_data(model: Learner) -> dict[str, Any]:
    return {
        "spec": str(model),
        "target": model.schema_.target and model.schema_.target.name,
        "classes": model.schema_.classes,
        "columns": model.columns_read(),
    }


def _nodes(view: TreeView) -> list[dict[str, Any]]:
    tree, nodes = view.tree, []
    for node in range(len(tree)):
        if view.classes:
            outcome = {"counts": dict(zip(view.classes, map(count, view.counts[node].tolist())))}
            outcome["probability"] = view.confidences[node]
        else:
            outcome = {"mean": view.means[node], "deviation": view.deviations[node]}
        nodes.append(
            {
                "id": node,
                "parent": tree.parents[node] if node else None,
                "condition": str(view.wording.condition(node)) if node else None,
                "n": count(view.weights[node]),
                "prediction": view.predictions[node],
                **outcome,
                "split": None if tree.is_leaf[node] else _split(view, node),
                "stop": view.stop_reason(node) or None,
            }
        )
    return nodes


def _split(view: TreeView, node: int) -> dict[str, Any]:
    splits, figures = view.tree.splits, view.figures(node)
    own, *surrogates = view.tree.tests_of(node)
    asked = list(conditions(splits.tests, own, view.fields).values())
    cuts = [condition.at_most for condition in asked if condition.at_most < math.inf]
    criterion, statistic = next(iter(figures.items()), (None, None))
    return {
        "column": view.column_of(node),
        "threshold": cuts[0] if cuts else None,
        "thresholds": cuts,
        "criterion": criterion,
        "statistic": statistic,
        **({"p": math.exp(figures[LOG_P])} if LOG_P in figures else {}),
        "figures": figures,
        "surrogates": [view.fields[splits.tests.columns[test]].name for test in surrogates],
    }
