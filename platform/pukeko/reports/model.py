"""What a fitted model is, and what it learned."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pukeko.core.errors import counted
from pukeko.data.arrays import first_largest
from pukeko.reports.document import Block, Grid, Lines
from pukeko.reports.report import Report, count
from pukeko.roles.learner import Learner
from pukeko.roles.pipeline import last_step
from pukeko.toolkit.trees.model import TreeClassifier


@dataclass(frozen=True, repr=False)
class ModelSummary(Report):
    model: Learner

    def _data(self) -> Any:
        model, last = self.model, last_step(self.model)
        data = {
            "spec": str(model),
            "target": model.schema_.target and model.schema_.target.name,
            "classes": model.schema_.classes,
            "columns": model.columns_read(),
            "summary": model.summary(),
        }
        return data | ({"nodes": list(_nodes(last))} if isinstance(last, TreeClassifier) else {})

    def blocks(self) -> Iterator[Block]:
        model, schema = self.model, self.model.schema_
        used = model.columns_read()
        rows = [["Model", str(model)], ["Trained on", counted(model.provenance_["rows"], "row")]]
        if schema.target:
            rows.append(["Target", schema.target.name])
        rows.append(["Reads", f"{len(used):,} of {counted(len(schema.inputs), 'input')}"])
        yield Grid([], rows, "<")
        yield Lines(model.summary().split("\n"))


def _nodes(model: TreeClassifier) -> Iterator[dict[str, Any]]:
    tree, tests = model.tree_, model.tree_.splits.tests
    decisions = first_largest(model.node_scores_)
    for node in range(len(tree)):
        split = None
        if not tree.is_leaf[node]:
            test = tree.splits.first_tests[node]
            field = model.schema_.inputs[tests.columns[test]]
            split = {
                "column": field.name,
                "threshold": tests.keys[tests.starts[test]] if field.kind.is_number else None,
                "statistic": next(iter(tests.figures.values()))[test],
            }
        yield {
            "id": node,
            "parent": tree.parents[node] if node else None,
            "n": count(tree.weights[node]),
            "prediction": model.schema_.classes[decisions[node]],
            "split": split,
        }
