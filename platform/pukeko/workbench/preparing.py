"""Running filters and resamplers by themselves, to see or keep what they make."""

import functools
from dataclasses import astuple
from typing import Any

import numpy as np
import pyarrow as pa

from pukeko.core.declarations import PREPARERS, Role
from pukeko.core.errors import SpecError
from pukeko.core.monitor import collected_notes, note, progress
from pukeko.core.threads import parallel_map, threads
from pukeko.data.column import Column
from pukeko.data.counts import uncounted
from pukeko.data.fingerprint import fingerprint
from pukeko.data.origins import Origins
from pukeko.data.schema import ColumnRole, Kind
from pukeko.data.table import Table
from pukeko.reports.selection import Selection
from pukeko.roles.building import build
from pukeko.roles.component import Component
from pukeko.roles.pipeline import ResamplerPipeline, last_step, steps_of
from pukeko.roles.selector import Selector
from pukeko.workbench.evaluating import evaluator_for
from pukeko.workbench.reading import Data, as_table, read_like
from pukeko.workbench.runners.keys import key_of
from pukeko.workbench.runners.store import Store


def transform(
    data: Data,
    spec: str | Component,
    *,
    apply_to: Data | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    store: Store | None = None,
    **reading: Any,
) -> Table:
    """Give a table as filters and resamplers leave it.

    With `apply_to`, the filters learn from `data` and change those rows instead.
    """
    chain = ResamplerPipeline(steps_of(build(spec, PREPARERS)))
    with threads(jobs), progress("Preparing"):
        table = as_table(data).with_seed(seed)
        chain, prepared = _prepared(chain, table, store)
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
    store: Store | None = None,
) -> Selection:
    """Choose columns on all the rows, and again on each fold's, to see how steady the choice is."""
    selector = selector_from(spec)
    with threads(jobs), collected_notes(relay=True) as notes:
        table = uncounted(as_table(data).with_seed(seed)).labelled()
        evaluator = evaluator_for(table, by)
        folds = evaluator.divide(table)
        with progress("Selecting", len(folds) + 1) as advance:

            def fitted(number: int) -> Any:
                rows = folds[number - 1].training_rows(table.reseeded(number)) if number else table
                work = functools.partial(build(selector).learn, rows)
                chain = (
                    store.kept(key_of("select", selector, rows, rows.schema), work)
                    if store
                    else work()
                )
                advance(1)
                return chain

            # By itself and first, so that whoever watches the progress sees this search.
            whole = fitted(0)
            others = parallel_map(fitted, range(1, len(folds) + 1))
    by_fold = [last_step(other).chosen_ for other in others]
    return Selection(table, str(selector), str(evaluator), whole, by_fold, [*table.notes, *notes])


def selector_from(spec: str | Component) -> Any:
    selector = build(spec, PREPARERS)
    if not isinstance(steps_of(selector)[-1], Selector):
        raise SpecError(f"{selector} does not choose columns. End it with a selector, such as cfs.")
    return selector


def _without_borrowed_ids(table: Table) -> Table:
    """A made-up row must not pass for its parent."""
    is_made = table.origins.synthetic

    rows = np.where(is_made, -1, np.arange(len(table)))
    columns = tuple(c.picked(rows) if c.role is ColumnRole.ID else c for c in table.columns)
    return table.changed(columns=columns) if is_made.any() else table


def _prepared(chain: Any, table: Table, store: Store | None) -> tuple[Any, Table]:
    """Fit a chain. Only the steps that heed the target are slow enough to be worth keeping."""
    if store is None or not any(step.heeds_target for step in chain.steps):
        return chain, chain.prepare(table)

    def work() -> Any:
        made = chain.prepare(table)
        cells = [c.values.to_pylist() if c.kind is Kind.TEXT else c.values for c in made.columns]
        return chain, made.schema, cells, made.weights, made.true_shares, astuple(made.origins)

    key = key_of("transform", chain, table, table.schema, fingerprint(table))
    fitted, schema, cells, weights, true_shares, origins = store.kept(key, work)
    columns = tuple(
        Column.of(field, pa.array(own, pa.string()) if field.kind is Kind.TEXT else own)
        for field, own in zip(schema.fields, cells)
    )
    made = table.changed(columns=columns, weights=weights, origins=Origins(*origins))
    return fitted, made.changed(true_shares=true_shares)
