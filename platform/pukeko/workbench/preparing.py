"""Running filters and resamplers by themselves, to see or keep what they make."""

from typing import Any

import numpy as np
import pyarrow as pa

from pukeko.core.declarations import PREPARERS, Role
from pukeko.core.errors import SpecError
from pukeko.core.monitor import collected_notes, note, progress
from pukeko.core.threads import parallel_map, threads
from pukeko.data.column import Column
from pukeko.data.schema import ColumnRole, Kind
from pukeko.data.table import Table
from pukeko.reports.selection import Selection
from pukeko.roles.building import build
from pukeko.roles.component import Component
from pukeko.roles.pipeline import ResamplerPipeline, steps_of
from pukeko.roles.selector import Selector
from pukeko.workbench.evaluating import evaluator_for
from pukeko.workbench.reading import Data, as_table, read_like


def transform(
    data: Data,
    spec: str | Component,
    *,
    apply_to: Data | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    **reading: Any,
) -> Table:
    """Give a table as filters and resamplers leave it.

    With `apply_to`, the filters learn from `data` and change those rows instead.
    """
    chain = ResamplerPipeline(steps_of(build(spec, PREPARERS)))
    with threads(jobs), progress("Preparing"):
        table = as_table(data).with_seed(seed)
        prepared = chain.prepare(table)
        if apply_to is not None:
            return chain.apply(
                chain.prepared(read_like(apply_to, table.schema, table.reading, reading))
            )
        if flattering := [str(step) for step in chain.steps_ if step.heeds_target]:
            note(
                f"{flattering[0]} has seen every row's class, so evaluating on these rows would "
                f"flatter. Put it in the spec instead: '{chain} | c45'."
            )
        if any(step.role is Role.RESAMPLER for step in chain.steps_):
            return _without_borrowed_ids(prepared)
        # Rows without a target could not be learned from, but they are not to be lost.
        return prepared if len(prepared) == len(table) else chain.apply(table)


def select(
    data: Data,
    spec: str | Component,
    by: str | Component | None = None,
    *,
    seed: int | None = None,
    jobs: int | None = None,
) -> Selection:
    """Choose columns on all the rows, and again on each fold's, to see how steady the choice is."""
    selector = build(spec, PREPARERS)
    if not isinstance(steps_of(selector)[-1], Selector):
        raise SpecError(f"{selector} does not choose columns. End it with a selector, such as cfs.")
    with threads(jobs), collected_notes(relay=True) as notes:
        table = as_table(data).with_seed(seed).labelled()
        evaluator = evaluator_for(table, by)
        folds = evaluator.divide(table)
        with progress("Selecting", len(folds) + 1) as advance:

            def fitted(number: int) -> Any:
                rows = folds[number - 1].training_rows(table.reseeded(number)) if number else table
                chain = build(selector).learn(rows)
                advance(1)
                return steps_of(chain, fitted=True)[-1]

            whole, *others = parallel_map(fitted, range(len(folds) + 1))
    by_fold = [other.chosen_ for other in others]
    return Selection(table, str(selector), str(evaluator), whole, by_fold, [*table.notes, *notes])


def _without_borrowed_ids(table: Table) -> Table:
    """A made-up row must not pass for its parent."""
    is_made = table.origins.synthetic

    def blanked(column: Column) -> Column:
        if column.kind is Kind.TEXT:
            return Column.of(
                column.field, column.values.take(pa.array(np.arange(len(table)), mask=is_made))
            )
        gap = -1 if column.kind.has_labels else np.nan
        return Column.of(column.field, np.where(is_made, gap, column.values))

    if not is_made.any():
        return table
    return table.changed(
        columns=tuple(blanked(c) if c.role is ColumnRole.ID else c for c in table.columns)
    )
