"""From a sheet and the user's options to a table with roles."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pukeko.core.errors import DataError, listed, suggestion
from pukeko.core.monitor import note
from pukeko.data import guesses
from pukeko.data.cells.columns import in_given_order, retyped, typed_columns
from pukeko.data.column import Column
from pukeko.data.combining import joined, stacked
from pukeko.data.costs import CostsLike
from pukeko.data.labels import label_of, number_in, position, positions, unused_name
from pukeko.data.reading import MAX_COLUMNS, Reading, Sheet
from pukeko.data.schema import ColumnRole, Field, Kind, Schema
from pukeko.data.table import Table, checked_weights

KINDS = tuple(kind.value for kind in Kind if kind is not Kind.TEXT)


@dataclass(frozen=True)
class Roles:
    """What the user said of a table's columns and classes."""

    target: str | None = None
    positive: Any = None
    costs: CostsLike | None = None
    ids: str | Sequence[str] = ()
    ignore: str | Sequence[str] = ()
    weight: str | None = None
    group: str | None = None
    time: str | None = None
    # A kind by column, or the labels of an ordinal column from lowest to highest.
    types: Mapping[str, str | Sequence[Any]] = field(default_factory=dict)
    # Each class, and the values of the target that make it.
    outcomes: Mapping[str, Sequence[Any]] = field(default_factory=dict)

    def by_column(self, names: Sequence[str]) -> dict[str, ColumnRole]:
        given = {
            ColumnRole.TARGET: self.target,
            ColumnRole.ID: self.ids,
            ColumnRole.IGNORED: self.ignore,
            ColumnRole.WEIGHT: self.weight,
            ColumnRole.GROUP: self.group,
            ColumnRole.TIME: self.time,
        }
        roles: dict[str, ColumnRole] = {}
        for role, named in given.items():
            for wanted in [named] if isinstance(named, str) else named or ():
                if "," in str(wanted) and max(positions([wanted], names)) < 0 <= min(
                    positions([own.strip() for own in wanted.split(",")], names)
                ):
                    raise DataError(
                        f"{wanted!r} names several columns. Give the option once for each."
                    )
                name = names[position(wanted, names, "column")]
                if roles.setdefault(name, role) is not role:
                    raise DataError(f"The column {name!r} has two roles: {roles[name]} and {role}.")
        return roles

    def fields(self, names: Sequence[str]) -> dict[str, Field]:
        fields = {}
        for wanted, kind in self.types.items():
            name = names[position(wanted, names, "column")]
            if not isinstance(kind, str):
                fields[name] = Field(name, Kind.ORDINAL, tuple(map(label_of, kind)))
            elif kind in KINDS:
                fields[name] = Field(name, Kind(kind))
            else:
                raise DataError(f"There is no type called {kind!r}. {suggestion(kind, KINDS)}")
        return fields


def training_table(
    parts: Mapping[str, Sheet], given: Roles, lookups: Mapping[str, Sheet], keys: Sequence[str]
) -> Table:
    """Type the columns and give them roles: those `given`, and guesses for the rest.

    The `parts` are put end to end, typed as the first is. Each of `lookups` is joined on `keys`.
    """
    (name, sheet), *later = ((name, _checked(sheet, name)) for name, sheet in parts.items())
    lookups = {name: _checked(sheet, name) for name, sheet in lookups.items()}
    names = list(dict.fromkeys(n for own in (sheet, *lookups.values()) for n in own.names))
    roles, wanted = given.by_column(names), given.fields(names)
    if given.target is None:
        free = [column for column in sheet.names if column not in roles]
        if not free:
            raise DataError(f"Every column of {name} has a role, so none is left for the target.")
        roles[free[-1]] = ColumnRole.TARGET
        note(f"The target is {free[-1]!r}, the last column.")
    for column_name, role in roles.items():
        if role in (ColumnRole.ID, ColumnRole.WEIGHT):
            kind = Kind.TEXT if role is ColumnRole.ID else Kind.NUMERIC
            wanted.setdefault(column_name, Field(column_name, kind))
        if role is ColumnRole.TARGET and given.outcomes:
            wanted.setdefault(column_name, Field(column_name, Kind.NOMINAL))
    table = _typed(sheet, name, roles, wanted, Reading())
    if later:
        like = {c.name: Field(c.name, c.kind) for c in table.columns} | wanted
        own = {column.name: column.role for column in table.columns}
        others = [_typed(part, n, own, like, table.reading) for n, part in later]
        table = stacked([table, *others]).changed(name=f"{name} and {len(later):,} more")
    for other, lookup in lookups.items():
        # Keys are matched as they are spelt, and only the first table's stay.
        texts = {
            n: Field(n, Kind.TEXT)
            for n in (lookup.names[position(k, lookup.names, f"column in {other}")] for k in keys)
        }
        own = roles | dict.fromkeys(texts, ColumnRole.IGNORED)
        table = joined(table, _typed(lookup, other, own, wanted | texts, Reading()), keys)
    if given.outcomes:
        table = _with_outcomes(table, given.outcomes)
    return with_positive(table, given.positive).with_costs(given.costs or ())


def _with_outcomes(table: Table, outcomes: Mapping[str, Sequence[Any]]) -> Table:
    old, pairs = retyped(table.target, Kind.NOMINAL), dict[str, str]()
    for outcome, values in outcomes.items():
        for value in [values] if isinstance(values, str) else values:
            label = old.labels[position(value, old.labels, f"value of {old.name!r}")]
            if pairs.setdefault(label, outcome) != outcome:
                raise DataError(f"{label!r} cannot be both {pairs[label]!r} and {outcome!r}.")
    if others := [label for label in old.labels if label not in pairs]:
        note(f"{listed(others)} is in no outcome, so its rows have no target.")
    reading = replace(table.reading, outcomes=tuple(pairs.items()))
    columns = tuple(_as_outcomes(c, reading) if c is table.target else c for c in table.columns)
    return table.changed(columns=columns, reading=reading)


def _as_outcomes(target: Column, reading: Reading) -> Column:
    """A file may hold the classes themselves, too."""
    pairs = {outcome: outcome for _, outcome in reading.outcomes} | dict(reading.outcomes)
    old, outcomes = retyped(target, Kind.NOMINAL), [*pairs.values(), None]
    found = [outcomes[at] for at in positions(old.labels, list(pairs))]
    return Column.gathered(old.name, old.values, found).changed(role=ColumnRole.TARGET)


def _typed(
    sheet: Sheet,
    name: str,
    roles: Mapping[str, ColumnRole],
    wanted: Mapping[str, Field],
    precedent: Reading,
) -> Table:
    typed, reading = typed_columns(sheet, wanted, roles, precedent)
    columns = []
    for column in typed:
        role = roles.get(column.name, ColumnRole.INPUT)
        if column.name in wanted:
            column = _as_asked(column, wanted[column.name])
        elif role is ColumnRole.TARGET:
            column = guesses.with_guessed_classes(column)
        elif role is ColumnRole.INPUT:
            column = guesses.with_guessed_role(column.changed(role=role))
            role = column.role
        columns.append(column.changed(role=role))
    return Table.of(columns, _weights(sheet, columns), name=name, reading=reading)


def scoring_table(sheet: Sheet, name: str, schema: Schema, precedent: Reading) -> Table:
    """Type the columns as a model's training file had them. Any others stay unread."""
    sheet = _checked(sheet, name)
    if sheet.reading.header is False and len(sheet.names) != len(schema.fields):
        without_target = [field for field in schema.fields if field is not schema.target]
        if [field.name for field in without_target] != sheet.names:
            raise DataError(f"{name} has no header, so its columns cannot be matched by name.")
    known = {
        sheet.names[at]: field
        for field, at in zip(schema.fields, positions(schema.names, sheet.names))
        if at >= 0
    }
    wanted = {column: Field(column, Kind.TEXT) for column in sheet.names}
    wanted |= {c: f for c, f in known.items() if f.role not in (ColumnRole.ID, ColumnRole.IGNORED)}
    typed, reading = typed_columns(sheet, wanted, {}, precedent)
    columns = [
        column.changed(name=known[column.name].name, role=known[column.name].role)
        if column.name in known
        else column.changed(role=ColumnRole.IGNORED)
        for column in typed
    ]
    if precedent.outcomes:
        columns = [
            _as_outcomes(c, precedent) if c.role is ColumnRole.TARGET else c for c in columns
        ]
    return Table.of(columns, _weights(sheet, columns), name=name, reading=reading)


def with_positive(table: Table, positive: Any = None) -> Table:
    classes = table.classes
    if positive is not None:
        return table.changed(positive=classes[position(positive, classes, "class")])
    if not classes:
        return table
    return table.changed(positive=guesses.positive_class(classes, table.class_weights()))


def with_numeric_target(table: Table) -> Table:
    """Turn classes back into numbers, if that is what they were before they were guessed at."""
    old = table.target
    if old.field.declared or not old.labels or None in map(number_in, old.labels):
        return table
    note(f"The target {old.name!r} is taken as numeric after all, for the regressor.")
    columns = tuple(retyped(c, Kind.NUMERIC) if c is old else c for c in table.columns)
    return table.changed(columns=columns, positive=None)


def _as_asked(column: Column, asked: Field) -> Column:
    if asked.labels:
        return in_given_order(column, asked.labels)
    if asked.kind is Kind.ORDINAL:
        note(f"{column.name!r} is ordinal, in the order {listed(column.labels)}.")
    return column if asked.kind is Kind.TEXT else retyped(column, asked.kind)


def _weights(sheet: Sheet, columns: Sequence[Column]) -> Any:
    weights = np.ones(len(columns[0])) if sheet.weights is None else sheet.weights
    for column in columns:
        if column.role is ColumnRole.WEIGHT:
            values = retyped(column, Kind.NUMERIC).values
            weights = weights * checked_weights(values, f"The weights in {column.name!r}")
    return weights


def _checked(sheet: Sheet, name: str) -> Sheet:
    """Refuse a sheet without data, and give each column a name of its own."""
    if not sheet.names or not len(sheet.cells[0]):
        raise DataError(f"{name} has no rows of data.")
    if len(sheet.names) > MAX_COLUMNS:
        raise DataError(f"{name} has more than the limit of {MAX_COLUMNS:,} columns.")
    taken = set(sheet.names)
    names: dict[str, None] = {}
    for number, given in enumerate(sheet.names, start=1):
        chosen = given
        if not given or given in names:
            chosen = unused_name(given or f"column_{number}", taken)
            taken.add(chosen)
            trouble = f"repeats the name {given!r}" if given else "has no name"
            note(f"Column {number} {trouble}, so it is called {chosen!r}.")
        names[chosen] = None
    return replace(sheet, names=list(names))
