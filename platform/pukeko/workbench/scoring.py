"""Scoring new rows with a fitted model."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pukeko.core.errors import listed
from pukeko.core.files import PathLike
from pukeko.core.monitor import collected_notes, note, progress
from pukeko.core.threads import threads
from pukeko.data.column import Column
from pukeko.data.combining import stacked
from pukeko.data.labels import positions, unused_name
from pukeko.data.pieces import write_pieces
from pukeko.data.schema import ColumnRole
from pukeko.data.table import Table
from pukeko.roles.classifier import Classifier
from pukeko.roles.meta_classifier import deciding_part
from pukeko.workbench.model_files import as_model
from pukeko.workbench.reading import Data, pieces_like
from pukeko.workbench.reasons import reasons_for

PREDICTION = "prediction"
FEW_ROWS = 10


def predict(
    model: Any,
    data: Data,
    *,
    id: str | Sequence[str] = (),
    reasons: int | None = None,
    jobs: int | None = None,
    **reading: Any,
) -> Table:
    """Give the id columns, `prediction` and a `p_LABEL` for each class, in the rows' order.

    `model` is a fitted model or the path of one. `id` names more columns to carry over. A
    scorecard adds its `score`, and `reasons` adds up to so many for each row.
    """
    with threads(jobs):
        return stacked(list(scored_pieces(model, data, id=id, reasons=reasons, **reading)))


def predict_into(model: Any, data: Data, output: PathLike, **options: Any) -> None:
    """As `predict`, but to a file, so that neither the rows nor their scores need fit in memory."""
    write_pieces(scored_pieces(model, data, **options), output)


def scored_pieces(
    model: Any,
    data: Data,
    *,
    id: str | Sequence[str] = (),
    reasons: int | None = None,
    **reading: Any,
) -> Iterator[Table]:
    model, done = as_model(model), 0
    pieces = pieces_like(data, model.schema_, model.provenance_["reading"], reading)
    said: set[str] = set()
    while True:
        with collected_notes() as notes, progress("Scoring"):
            table = next(pieces, None)
            scores = None if table is None else _with_ids(model, table, id, reasons)
        for text in notes:
            if text not in said:
                note(f"From row {done + 1:,}: {text}" if done else text)
        if scores is None:
            return
        said, done = said | set(notes), done + len(scores)
        yield scores


def _with_ids(model: Any, table: Table, id: str | Sequence[str], reasons: int | None) -> Table:
    named = [table[name] for name in ([id] if isinstance(id, str) else id)]
    ids = [c for c in table.columns if c.role is ColumnRole.ID or c in named]
    scored = scores_of(model, table)
    _note_empty_columns(model, table)
    if reasons is not None:
        scored += reasons_for(model, table, reasons)
    taken = {column.name for column in scored}
    carried = [c.changed(name=unused_name(c.name, taken), role=ColumnRole.ID) for c in ids]
    return Table.of([*carried, *scored], name="predictions")


def _note_empty_columns(model: Any, table: Table) -> None:
    """As when a feed has failed."""
    if len(table) >= FEW_ROWS:
        read = (table.columns[at] for at in positions(model.columns_read(), table.schema.names))
        start = np.arange(FEW_ROWS)
        if empty := [c.name for c in read if c.picked(start).missing.all() and c.missing.all()]:
            note(f"The model reads {listed(empty)}, which has no value in any row.")


def scores_of(model: Any, table: Table) -> list[Column]:
    if not isinstance(model, Classifier):
        field = model.schema_.target.changed(name=PREDICTION, role=ColumnRole.INPUT)
        return [Column.of(field, model.estimate(table))]
    prediction, classes = model.classify(table), model.schema_.classes
    return [
        Column.nominal(PREDICTION, prediction.decisions, classes),
        *(Column.numeric(f"p_{c}", p) for c, p in zip(classes, prediction.probabilities.T)),
        *_points(model, table),
    ]


def _points(model: Any, table: Table) -> list[Column]:
    if not hasattr(deciding_part(model)[0], "card_"):
        return []
    core, rows = deciding_part(model, table)
    return [Column.numeric("score", core.card_.scores(rows))]
