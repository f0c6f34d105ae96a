"""One run of the explorer."""

import contextlib
import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pukeko.core.errors import DataError
from pukeko.data.column import Column
from pukeko.data.costs import Costs
from pukeko.data.fingerprint import fingerprint
from pukeko.data.guesses import check_bad_class
from pukeko.data.labels import unused_name
from pukeko.data.schema import ColumnRole
from pukeko.data.table import Table
from pukeko.reports.cutoffs import Cutoffs
from pukeko.reports.document import Block, Grid, Heading, Paragraph
from pukeko.reports.evaluation import Evaluation, by_class_grid, confusion_grid, metric_cells
from pukeko.workbench.training import train
from pukeko.workbench.workspaces.tasks import Task


@dataclass(frozen=True, eq=False)
class Trial:
    """One model's evaluation."""

    number: int
    task: Task
    evaluation: Evaluation
    # Of the table as it was then.
    data_hash: str

    @property
    def spec(self) -> str:
        return self.task.specs[0]

    @property
    def name(self) -> str:
        return f"{self.number}. {self.spec}"

    @property
    def result(self) -> Any:
        return self.evaluation.results[0]

    def shares_folds_with(self, other: "Trial") -> bool:
        return self._setting == other._setting

    @property
    def _setting(self) -> Any:
        table = self.evaluation.table
        return self.data_hash, self.task.by, table.seed, table.costs, table.positive

    @functools.cached_property
    def _table(self) -> Table:
        if fingerprint(self.evaluation.table) != self.data_hash:
            raise DataError(f"{self.task.dataset.source} has changed since this run. Run it again.")
        return self.evaluation.table

    @functools.cached_property
    def model(self) -> Any:
        """Fitted on all the rows."""
        return train(self._table, self.spec)

    def blocks(self) -> Iterator[Block]:
        result = self.result
        yield Heading(self.name)
        if result.classes:
            yield confusion_grid(result.classes, result.confusion)
        yield Grid(
            [], list(zip((m.title for m in result.definitions.values()), metric_cells(result)))
        )
        yield Paragraph(
            f"Predicting {self.evaluation.table.target.name}, tested by {self.task.by}."
            + " ± is the deviation over folds." * bool(result.spread)
        )
        if result.classes:
            yield by_class_grid(result)

    def cutoffs(self, costs: Costs, amount: str | None = None) -> Cutoffs:
        """Under some costs, if they are for this run's classes, and else under its own."""
        outcome = self.result.pooled[0]
        with contextlib.suppress(DataError):
            outcome = replace(outcome, costs=costs.matrix(outcome.classes))
        found = Cutoffs.of(outcome, self._table, self.evaluation.models[0], amount)
        check_bad_class(found.label, outcome.classes, "A table of cut-offs")
        _ = found.cheapest
        return found

    def mistakes(self) -> Table:
        """The test rows that it got wrong, the worst first."""
        outcome, table = self.result.pooled[0], self._table
        wrong = np.flatnonzero(outcome.predicted != outcome.actual)
        predicted = Column.of(table.target.field, outcome.predicted[wrong])
        if outcome.classes:
            name, size = "probability", outcome.outputs[wrong, outcome.predicted[wrong]]
        else:
            name, size = "error", np.abs(outcome.predicted - outcome.actual)[wrong]
        rows, taken = table.take(outcome.rows[wrong]), table.schema.names
        added = [
            predicted.changed(name=unused_name("prediction", taken), role=ColumnRole.IGNORED),
            Column.numeric(unused_name(name, taken), size.round(4)).changed(
                role=ColumnRole.IGNORED
            ),
        ]
        others = [column for column in rows.columns if column is not rows.target]
        return rows.changed(columns=(rows.target, *added, *others)).take(
            np.argsort(-size, kind="stable")
        )
