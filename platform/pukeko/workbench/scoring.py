"""Scoring new rows with a fitted model."""

from collections.abc import Sequence
from typing import Any

from pukeko.core.monitor import progress
from pukeko.core.threads import threads
from pukeko.data.column import Column
from pukeko.data.labels import unused_name
from pukeko.data.schema import ColumnRole
from pukeko.data.table import Table
from pukeko.roles.classifier import Classifier
from pukeko.workbench.model_files import as_model
from pukeko.workbench.reading import Data, read_like

PREDICTION = "prediction"


def predict(
    model: Any, data: Data, *, id: str | Sequence[str] = (), jobs: int | None = None, **reading: Any
) -> Table:
    """Give the id columns, `prediction` and a `p_LABEL` for each class, in the rows' order.

    `model` is a fitted model or the path of one. `id` names more columns to carry over.
    """
    model = as_model(model)
    with threads(jobs):
        table = read_like(data, model.schema_, model.provenance_["reading"], reading)
        named = [table[name] for name in ([id] if isinstance(id, str) else id)]
        ids = [c for c in table.columns if c.role is ColumnRole.ID or c in named]
        with progress("Scoring"):
            scored = _scored(model, table)
    taken = {column.name for column in scored}
    carried = [c.changed(name=unused_name(c.name, taken), role=ColumnRole.ID) for c in ids]
    return Table.of([*carried, *scored], name="predictions")


def _scored(model: Any, table: Table) -> list[Column]:
    if not isinstance(model, Classifier):
        field = model.schema_.target.changed(name=PREDICTION, role=ColumnRole.INPUT)
        return [Column.of(field, model.estimate(table))]
    prediction, classes = model.classify(table), model.schema_.classes
    return [
        Column.nominal(PREDICTION, prediction.decisions, classes),
        *(Column.numeric(f"p_{c}", p) for c, p in zip(classes, prediction.probabilities.T)),
    ]
