"""Setting new rows against those that a model learned from. No target is needed."""

import collections
from typing import Any

import numpy as np

from pukeko.core.errors import DataError
from pukeko.core.monitor import collected_notes, progress
from pukeko.data.cells.columns import retyped
from pukeko.data.column import Column
from pukeko.data.conform import conformed_column
from pukeko.data.labels import positions
from pukeko.data.table import Table
from pukeko.evaluation.stability import Spread
from pukeko.reports.drift import Drift, Shift
from pukeko.workbench.baselines import baseline_of, score_of
from pukeko.workbench.model_files import as_model
from pukeko.workbench.reading import Data, pieces_like, read_like


def drift(model: Any, data: Data, *, baseline: Data | None = None, **reading: Any) -> Drift:
    """Give the population stability index of each column and of the score.

    `baseline` takes the place of the training rows.
    """
    model = as_model(model)
    schema, precedent = model.schema_, model.provenance_["reading"]
    kept, against = model.provenance_.get("baseline"), "the training rows"
    if baseline is not None:
        rows = read_like(baseline, schema, precedent, reading)
        kept, against = baseline_of(model, rows, was_learned=False), rows.name
    if kept is None:
        raise DataError("A model from 'fit' keeps no baseline. Name one, or use pukeko.train.")
    shifts: dict[str, Shift] = {}
    score, read = Shift(kept["score"], is_read=True), set(model.columns_read())
    for table in pieces_like(data, schema, precedent, reading):
        with collected_notes(), progress("Counting"):
            score.now += score.before.counted(score_of(model, table), table.weights)
            for spread, column in _matched(kept["columns"], table):
                name = spread.field.name
                shift = shifts.setdefault(name, Shift(spread, is_read=name in read))
                shift.now += spread.counted(column, table.weights)
                shift.new_labels.update(_new_labels(spread, column))
    if not score.now.any():
        raise DataError(f"{table.name} has no rows of any weight.")
    return Drift(str(model), table.name, against, score, list(shifts.values()))


def _matched(spreads: list[Spread], table: Table) -> list[tuple[Spread, Column]]:
    places = positions([own.field.name for own in spreads], table.schema.names)
    pairs = ((own, table.columns[at]) for own, at in zip(spreads, places) if at >= 0)
    return [(own, retyped(column, own.field.kind)) for own, column in pairs]


def _new_labels(spread: Spread, column: Column) -> collections.Counter[str]:
    if not column.kind.has_labels:
        return collections.Counter()
    uses = np.bincount(column.values + 1, minlength=len(column.labels) + 1)[1:]
    each = Column.of(column.field, np.arange(len(uses)))
    codes = conformed_column(each, spread.field).values
    found = zip(column.labels, codes, uses.tolist())
    return collections.Counter({label: n for label, code, n in found if n and spread.is_new(code)})
