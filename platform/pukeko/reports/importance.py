"""How much worse a model does when each column is shuffled."""

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np

from pukeko.core.display import figure
from pukeko.core.errors import DataError, SpecError, counted
from pukeko.core.monitor import collected_notes, progress
from pukeko.core.threads import parallel_map
from pukeko.data.table import Table
from pukeko.evaluation.metric import metric_for, metric_named
from pukeko.evaluation.running import outcome_of
from pukeko.reports.document import Block, Grid, Paragraph
from pukeko.reports.report import Report

MOST_ROWS, MOST_REPEATS = 50_000, 1000


class Importance(Report):
    def __init__(
        self, model: Any, rows: Table, *, metric: str | None = None, repeats: int = 5
    ) -> None:
        if not 0 < repeats <= MOST_REPEATS:
            raise SpecError(f"repeats must be from 1 to {MOST_REPEATS:,}, not {repeats}.")
        self.model, self.repeats = model, repeats
        self.rows = rows.sample(MOST_ROWS)
        usual = "auc" if len(rows.classes) == 2 else "accuracy" if rows.classes else "rmse"
        self.metric = metric_for(metric or usual, rows)
        self.whole = self._figure(self.rows)
        if np.isnan(self.whole):
            raise DataError(f"These rows give no {self.metric}. They need more than one class.")

    def _figure(self, rows: Table) -> float:
        return metric_named(self.metric).of_fold(outcome_of(self.model, rows))

    @functools.cached_property
    def columns(self) -> list[dict[str, Any]]:
        rows, names = self.rows, self.model.columns_read()
        orders = [rows.reseeded(at).rng().permutation(len(rows)) for at in range(self.repeats)]
        sign = 1 if metric_named(self.metric).higher_is_better else -1

        def loss_of(name: str) -> dict[str, Any]:
            shuffled = (
                rows.with_inputs(c.picked(order) if c.name == name else c for c in rows.inputs)
                for order in orders
            )
            losses = [sign * (self.whole - self._figure(own)) for own in shuffled]
            advance(1)
            return {"name": name, "importance": np.mean(losses), "deviation": np.std(losses)}

        with collected_notes(), progress("Shuffling", len(names)) as advance:
            found = parallel_map(loss_of, names)
        unread = (own.name for own in rows.inputs if own.name not in names)
        found += [{"name": name, "importance": 0.0, "deviation": 0.0} for name in unread]
        return sorted(found, key=lambda own: -own["importance"])

    def _data(self) -> Any:
        return {
            "spec": str(self.model),
            "metric": self.metric,
            "value": self.whole,
            "importance": {own["name"]: own["importance"] for own in self.columns},
            "deviation": {own["name"]: own["deviation"] for own in self.columns},
        }

    def blocks(self) -> Iterator[Block]:
        title = metric_named(self.metric).title
        yield Paragraph(
            f"{self.model} on {counted(len(self.rows), 'row')}: {title} {figure(self.whole)}. "
            f"Each column is shuffled {counted(self.repeats, 'time')}. Columns that say the same "
            "thing cover for each other."
        )
        rows = [
            [c["name"], f"{c['importance']:z.4f}", f"{c['deviation']:.4f}"] for c in self.columns
        ]
        yield Grid(["Column", f"Loss in {title}", "±"], rows)
