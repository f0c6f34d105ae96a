"""Reading a table to learn from, or to be scored by a model."""

import inspect
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from pukeko.core.errors import DataError, counted, listed
from pukeko.core.files import PathLike
from pukeko.core.monitor import collected_notes, note, progress
from pukeko.data.assembly import Roles, scoring_table, training_table
from pukeko.data.cells.arrow import sheet_of
from pukeko.data.cells.columns import relabelled, retyped
from pukeko.data.costs import CostsLike
from pukeko.data.files import name_of, read_sheet
from pukeko.data.labels import positions, unused_name
from pukeko.data.pieces import read_sheets
from pukeko.data.reading import Reading, Sheet
from pukeko.data.schema import ColumnRole, Schema
from pukeko.data.table import DEFAULT_SEED, Table

# A path, `sample:NAME`, a DataFrame or a Table.
type Data = Any


def read(
    source: Data,
    *,
    target: str | None = None,
    positive: Any = None,
    costs: CostsLike | None = None,
    id: str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
    weight: str | None = None,
    group: str | None = None,
    time: str | None = None,
    types: Mapping[str, str | Sequence[Any]] | None = None,
    outcomes: Mapping[str, Sequence[Any]] | None = None,
    seed: int = DEFAULT_SEED,
    join: Data = (),
    on: str | Sequence[str] = (),
    **reading: Any,
) -> Table:
    """Read a file, `sample:NAME` or a DataFrame. What was guessed is in the table's `notes`.

    `types` gives a column "numeric", "ordinal", "nominal" or "date", or its labels from lowest
    to highest. `reading` takes `encoding`, `separator`, `header`, `decimal`, `dates`, `sheet`,
    `table` and `query`. "-" is standard input. `outcomes` makes the classes of the target's values,
    as in {"bad": ["Default", "Late"], "good": ["Paid"]}.
    A list of sources is put end to end. `join` adds the columns of others, which have one row for
    each value of the key `on`.
    """
    roles = Roles(
        target, positive, costs, id, ignore, weight, group, time, types or {}, outcomes or {}
    )
    Reading.of(reading, list(inspect.signature(read).parameters))
    sources, lookups = (own if isinstance(own, list | tuple) else [own] for own in (source, join))
    keys = [on] if isinstance(on, str) else on
    if not sources or bool(lookups) != bool(keys):
        raise DataError(
            "A join needs both join and on." if sources else "There is nothing to read."
        )
    with collected_notes(relay=True) as notes, progress(f"Reading {_name(sources[0])}"):
        table = training_table(_sheets(sources, reading), roles, _sheets(lookups, reading), keys)
    return table.with_seed(seed).changed(notes=tuple(notes))


def as_table(data: Data) -> Table:
    return data if isinstance(data, Table) else read(data)


def read_like(data: Data, schema: Schema, precedent: Reading, reading: Mapping[str, Any]) -> Table:
    """Read rows for a model, typed as its training rows were."""
    if isinstance(data, Table):
        return data
    with progress(f"Reading {_name(data)}"):
        sheet = _sheet(data, Reading.of(reading), precedent, schema.names)
        return scoring_table(sheet, _name(data), schema, precedent)


def pieces_like(
    data: Data, schema: Schema, precedent: Reading, reading: Mapping[str, Any]
) -> Iterator[Table]:
    """As `read_like`, but a large file comes a piece at a time."""
    if isinstance(data, Table | pd.DataFrame):
        yield read_like(data, schema, precedent, reading)
        return
    name, settled = _name(data), dict[str, Any]()
    for sheet in read_sheets(data, Reading.of(reading), precedent, schema.names):
        # One file has one decimal mark and one order of day and month.
        sheet = replace(sheet, reading=replace(sheet.reading, **settled))
        table = scoring_table(sheet, name, schema, precedent)
        settled = {"decimal": table.reading.decimal, "dates": table.reading.dates}
        yield table


def as_test_rows(table: Table, schema: Schema) -> Table:
    """Code a table's target as a model's was. Classes that are new to it come last."""
    target = schema.target
    [at] = positions([target.name], table.schema.names) if target else [-1]
    if not target or at < 0:
        raise DataError(f"{table.name} lacks the target column {target and target.name!r}.")
    column = retyped(table.columns[at], target.kind)
    if target.kind.has_labels:
        _, new = relabelled(column, target)
        if new:
            rows = counted(sum(new.values()), "row")
            note(f"{table.name} has {rows} of a class not seen in training: {listed(new)}.")
        column, _ = relabelled(column, target.changed(labels=(*target.labels, *new)))
    others = [
        other.changed(role=ColumnRole.INPUT) if other.role is ColumnRole.TARGET else other
        for index, other in enumerate(table.columns)
        if index != at
    ]
    column = column.changed(name=target.name, role=ColumnRole.TARGET)
    return table.changed(columns=(*others, column)).labelled()


def _name(source: Data) -> str:
    if isinstance(source, pd.DataFrame):
        return "the DataFrame"
    if not isinstance(source, str | os.PathLike):
        raise DataError(f"Expected a path or a DataFrame, not {type(source).__name__}.")
    return name_of(source)


def _sheets(sources: Sequence[Data], reading: Mapping[str, Any]) -> dict[str, Sheet]:
    sheets: dict[str, Sheet] = {}
    for source in sources:
        sheets[unused_name(_name(source), sheets)] = _sheet(source, Reading.of(reading))
    return sheets


def _sheet(source: PathLike | Any, reading: Reading, *precedents: Any) -> Sheet:
    if isinstance(source, pd.DataFrame):
        return sheet_of(source)
    return read_sheet(source, reading, *precedents)
