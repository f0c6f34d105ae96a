"""The steps that read, change and write tables."""

from dataclasses import replace
from typing import Annotated, Any, ClassVar

import numpy as np

from pukeko.core.declarations import PREPARERS
from pukeko.core.errors import DataError, counted
from pukeko.core.parameters import Param, with_parameters
from pukeko.data.counts import uncounted
from pukeko.data.files import format_to_write, write
from pukeko.data.frames import column_of
from pukeko.data.labels import position
from pukeko.data.origins import Origins
from pukeko.data.table import DEFAULT_SEED, Table
from pukeko.toolkit.expressions import computed, names_in, parsed
from pukeko.workbench.evaluating import holdout_for
from pukeko.workbench.flows.sketch import Sketch
from pukeko.workbench.flows.step import INPUT, Context, Output, Step, TableStep, as_list
from pukeko.workbench.preparing import transform
from pukeko.workbench.reading import read

Names = str | list[str] | None
Where = Annotated[str | None, Param("Keep the rows for which this expression holds.")]
Leak = Annotated[bool, Param("Whether rows that an earlier step has seen are meant to be tested.")]


@with_parameters
class ReadsFiles(Step):
    encoding: Annotated[str | None, Param("Of a text file.")] = None
    separator: Annotated[str | None, Param("Between fields.")] = None
    header: Annotated[bool | None, Param("Whether the first row holds the names.")] = None
    decimal: Annotated[str | None, Param("The decimal mark.")] = None
    dates: Annotated[str | None, Param("day-first or month-first.")] = None
    sheet: Annotated[str | int | None, Param("Of a workbook.")] = None
    table: Annotated[str | None, Param("Of an SQLite database.")] = None
    query: Annotated[str | None, Param("For an SQLite database.")] = None

    def reading(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ReadsFiles.__annotations__}


@with_parameters
class Read(ReadsFiles):
    """Read a table. Several files are put end to end, and `join` adds columns from others."""

    gives = "table"
    only_reads = True

    file: Annotated[str | list[str], Param("Names, or patterns with *.", refers_to=(INPUT,))]
    join: Annotated[Names, Param("Files with one row for each key.", refers_to=(INPUT,))] = None
    on: Annotated[Names, Param("The key's columns, for the join.")] = None
    where: Where = None
    target: Annotated[str | None, Param("What to predict. None is the last column.")] = None
    positive: Annotated[str | int | bool | None, Param("The class of interest.")] = None
    costs: Annotated[
        dict[str, dict[str, Any]] | list[list[Any]] | None,
        Param("By actual and predicted class, as {bad = {good = 5}}."),
    ] = None
    id: Annotated[Names, Param("Columns to carry, but not to learn from.")] = None
    ignore: Annotated[Names, Param("Columns to leave out.")] = None
    weight: Annotated[str | None, Param("The column of row weights.")] = None
    group: Annotated[str | None, Param("Rows with one value here are never split.")] = None
    time: Annotated[str | None, Param("The column that orders the rows in time.")] = None
    outcomes: Annotated[
        dict[str, list[Any]] | None,
        Param("The classes, each with the target's values that make it."),
    ] = None
    types: Annotated[dict[str, Any] | None, Param("A type by column, or its labels in order.")] = (
        None
    )
    seed: Annotated[int, Param("For every random draw.", min=0)] = DEFAULT_SEED

    def run(self, flow: Context) -> Table:
        files, joins = (
            [p for n in as_list(names) for p in flow.paths(n)] for names in (self.file, self.join)
        )
        special = {"file", "join", "where", *self.reading()}
        roles = {k: v for k, v in self.get_params().items() if k not in special and v is not None}
        table = read(files, join=joins, **roles, **self.reading())
        return rows_where(table, self.where) if self.where else table


def as_tested(table: Table, leak: bool) -> Table:
    """Splits keep a row with its copies and children. A leak that is meant must forget those."""
    return table.changed(origins=Origins.original(len(table)), true_shares=None) if leak else table


def rows_where(table: Table, expression: str) -> Table:
    holds = np.nan_to_num(computed(expression, table)) != 0
    if not holds.any():
        raise DataError(f"No row of {table.name} has {expression}.")
    return table.take(holds)


@with_parameters
class Filter(Step):
    """Keep the rows for which an expression holds, or a random share of some classes."""

    gives = "table"

    data: TableStep
    where: Where = None
    keep: Annotated[
        dict[str, float] | None, Param("The share to keep of each class named.", min=0, max=1)
    ] = None

    def rehearse(self, flow: Context) -> Sketch:
        sketch = flow.sketches[self.data]
        if sketch.table is not None:
            for label in self.keep or ():
                position(label, sketch.table.classes, "class")
        return sketch.having(names_in(parsed(self.where)) if self.where else ())

    def run(self, flow: Context) -> Table:
        table = rows_where(flow[self.data], self.where) if self.where else flow[self.data]
        is_kept = np.ones(len(table), np.bool_)
        for label, share in (self.keep or {}).items():
            rows = np.flatnonzero(table.y == position(label, table.classes, "class"))
            is_kept[table.rng().permutation(rows)[round(share * len(rows)) :]] = False
        return table.take(is_kept).changed(name=flow.step)


@with_parameters
class Split(Step):
    """Set rows aside for testing: the latest if there is a time column, else a stratified share."""

    gives: ClassVar = {"train": "table", "test": "table"}

    data: TableStep
    test: Annotated[float, Param("The share that is set aside.", above=0, below=1)] = 0.3
    leak: Leak = False

    def rehearse(self, flow: Context) -> Sketch:
        sketch = flow.sketches[self.data]
        if not self.leak:
            sketch.refuse_leak("set aside")
        return replace(sketch, seen_by=None)

    def run(self, flow: Context) -> dict[str, Table]:
        table = uncounted(as_tested(flow[self.data], self.leak)).labelled()
        [fold] = holdout_for(table, self.test).divide(table)
        parts = {"train": fold.training_rows(table), "test": fold.test_rows(table)}
        flow.said.append(
            ", ".join(f"{counted(len(rows), 'row')} to {part}" for part, rows in parts.items())
            + "."
        )
        return {part: rows.changed(name=f"{flow.step}.{part}") for part, rows in parts.items()}


@with_parameters
class Transform(Step):
    """Fit filters and resamplers on a table, and give the rows that they make."""

    gives = "table"

    data: TableStep
    model: Annotated[Any, Param("Filters and resamplers, joined by '|'.", roles=PREPARERS)]
    apply_to: Annotated[
        str | None, Param("Learn from `data`, but change this table.", refers_to=("table",))
    ] = None

    def rehearse(self, flow: Context) -> Sketch:
        sketch = flow.sketches[self.data].after(self.fresh("model"), flow.step)
        if self.apply_to is None:
            return sketch
        other = flow.sketches[self.apply_to]
        seen_by = other.seen_by or (sketch.seen_by if sketch.overlaps(other) else None)
        return replace(sketch, seen_by=seen_by, source=other.source)

    def run(self, flow: Context) -> Table:
        other = self.apply_to and flow[self.apply_to]
        return transform(flow[self.data], self.fresh("model"), apply_to=other, store=flow.store)


@with_parameters
class Write(Step):
    """Write a table, or a row for each fold of an evaluation. The ending sets the format."""

    data: Annotated[
        str, Param("The step that gives it.", refers_to=("table", "evaluation", "experiment"))
    ]
    output: Output

    def rehearse(self, flow: Context) -> None:
        format_to_write(self.output)

    def run(self, flow: Context) -> None:
        value = flow[self.data]
        write(value if isinstance(value, Table) else _of_folds(value), flow.path(self.output))


def _of_folds(result: Any) -> Table:
    return Table.of([column_of(name, series) for name, series in result.folds().items()])
