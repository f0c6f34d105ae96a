"""A fitted tree with its nodes' figures, on the training rows or on others."""

import functools
from typing import Any, cast

import numpy as np

from pukeko.core.display import figure, p_value
from pukeko.core.errors import CapabilityError
from pukeko.data.arrays import Floats, Ints, ratio
from pukeko.data.costs import Costs
from pukeko.data.schema import Field
from pukeko.data.table import Table
from pukeko.roles.learner import Learner
from pukeko.roles.pipeline import as_last_step_sees, last_step
from pukeko.toolkit.trees.blocks import in_blocks
from pukeko.toolkit.trees.counts import counts_of, means_of, squares_of, weights_of
from pukeko.toolkit.trees.grower import LOG_P
from pukeko.toolkit.trees.model import TreeModel
from pukeko.toolkit.trees.splits import Stop


class TreeView:
    """`rows` need a target that is coded as the model's. Predictions are always the model's."""

    def __init__(self, model: Learner, rows: Table | None = None) -> None:
        self.model = model
        self.last: Any = last_step(model)
        if not isinstance(self.last, TreeModel):
            raise CapabilityError(
                f"{self.last.spec_name()} is not a tree, so it has no nodes. Its views are "
                "summary, importance and cutoffs."
            )
        self.tree, self.wording = self.last.tree_, self.last.wording()
        self.fields = self.last.schema_.inputs
        self.target: Field = cast(Field, self.last.schema_.target)
        self.rows = None if rows is None else as_last_step_sees(model, rows)
        # Test rows may end with classes that training never saw.
        self.classes = (rows or self.last.schema_).classes

    @functools.cached_property
    def counts(self) -> Floats:
        tree, table = self.tree, self.rows
        if table is None:
            return tree.counts

        def count(block: slice, matrix: Floats) -> Any:
            nodes, counts = tree.resting_nodes(matrix), 0
            for arrivals in tree.spread(matrix, np.arange(len(nodes)), nodes):
                rows = block.start + arrivals.rows
                arrived = table.take(rows, table.weights[rows] * arrivals.fractions)
                counts += counts_of(arrived, tree.centre, arrivals.leaves, len(tree))  # type: ignore[assignment]
            return counts

        return tree.summed_up(np.sum(in_blocks(table, tree.columns_tested, count), axis=0))

    @functools.cached_property
    def weights(self) -> Floats:
        return weights_of(self.counts, self.tree.centre)

    @functools.cached_property
    def means(self) -> Floats:
        return means_of(self.counts, self.tree.centre or 0.0)

    @functools.cached_property
    def deviations(self) -> Floats:
        return np.sqrt(ratio(squares_of(self.counts), np.maximum(self.weights - 1, 0), np.nan))

    @functools.cached_property
    def prediction(self) -> Any:
        """A classifier's `Prediction` for each node."""
        return self.last.node_predictions()

    @functools.cached_property
    def predictions(self) -> list[Any]:
        """Each node's class or number."""
        if not self.classes:
            return self.last.node_scores_[:, 0].tolist()
        return [self.classes[decision] for decision in self.prediction.decisions]

    @functools.cached_property
    def confidences(self) -> Floats:
        """The probability of the class that each node predicts."""
        return self.prediction.probabilities[np.arange(len(self.tree)), self.prediction.decisions]

    @property
    def provenance(self) -> dict[str, Any]:
        return getattr(self.model, "provenance_", {})

    @property
    def costs(self) -> Costs:
        return getattr(self.last, "costs_", None) or self.provenance.get("costs", Costs())

    def rows_at(self, node: int) -> Ints:
        """The numbers of the rows that reach a node whole."""
        assert self.rows is not None
        parts = in_blocks(
            self.rows, self.tree.columns_tested, lambda _, m: self.tree.resting_nodes(m)
        )
        return np.flatnonzero(
            self.tree.ancestors_among(np.array([node]))[np.concatenate(parts)] >= 0
        )

    def prediction_text(self, node: int) -> str:
        return self.predictions[node] if self.classes else figure(self.predictions[node])

    def column_of(self, node: int) -> str:
        splits = self.tree.splits
        return self.fields[splits.tests.columns[splits.first_tests[node]]].name

    def figures(self, node: int) -> dict[str, float]:
        return self.tree.splits.tests.figures_of(self.tree.splits.first_tests[node])

    def stop_reason(self, node: int) -> str:
        return Stop(self.tree.splits.stops[node]).reason


def figures_text(figures: dict[str, float]) -> str:
    """Such as 'chi-square 9.7222, df 1, p 0.0018', or 'improvement 0.1157'."""
    parts = [f"{name} {figure(value)}" for name, value in list(figures.items())[:1]]
    if degrees := [f"{figures[name]:,.0f}" for name in ("df", "df within") if name in figures]:
        parts.append(f"df {' and '.join(degrees)}")
    if LOG_P in figures:
        parts.append(f"p {p_value(figures[LOG_P])}")
    return ", ".join(parts)
