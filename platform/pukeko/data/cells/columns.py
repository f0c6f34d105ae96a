"""Typing all the columns of a sheet, and changing the type of one."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pukeko.core.errors import DataError, listed
from pukeko.core.monitor import collected_notes, note
from pukeko.core.threads import map_columns
from pukeko.data.cells.arrow import column_from, encoded, is_string, strings_of
from pukeko.data.cells.conventions import settle
from pukeko.data.cells.drafts import Draft, draft, looks_like_key, settled
from pukeko.data.cells.percentages import in_units_of, with_units_noted
from pukeko.data.column import Column, recoded
from pukeko.data.labels import label_of, positions
from pukeko.data.reading import Reading, Sheet
from pukeko.data.schema import NO_CODEBOOK, Codebook, ColumnRole, Field, Kind


def typed_columns(
    sheet: Sheet, wanted: Mapping[str, Field], roles: Mapping[str, ColumnRole], precedent: Reading
) -> tuple[list[Column], Reading]:
    """Type each column, as `wanted` says or else by its cells, and say how text was read."""

    def drafted(index: int) -> tuple[Draft, list[str]]:
        name, cells = sheet.names[index], sheet.cells[index]
        with collected_notes() as notes:
            if is_string(cells) and not sheet.typed:
                found = draft(name, cells, wanted.get(name), roles.get(name))
            else:
                codebook = sheet.codebooks.get(name)
                found = settled(_declared(name, cells, codebook, wanted.get(name), roles.get(name)))
        if len(found.readings) > 1 and roles.get(name) is ColumnRole.IGNORED:
            return settled(Column.text(name, cells)), []
        return found, notes

    results = map_columns(drafted, range(len(sheet.names)), len(sheet.cells[0]))
    for _, notes in results:
        for text in notes:
            note(text)
    columns, reading = settle([found for found, _ in results], sheet.reading, precedent)
    signed = {name for name, (found, _) in zip(sheet.names, results) if found.has_percent_signs}
    for at, column in enumerate(columns):
        if column.kind is Kind.NUMERIC and column.name in wanted:
            name = wanted[column.name].name
            columns[at] = in_units_of(precedent, name, column, is_signed=column.name in signed)
    return columns, with_units_noted(reading, columns, signed)


def _declared(
    name: str, cells: Any, codebook: Codebook | None, wanted: Field | None, role: ColumnRole | None
) -> Column:
    column = column_from(name, cells).changed(codebook=codebook or NO_CODEBOOK)
    if wanted:
        return column if wanted.kind is Kind.TEXT else retyped(column, wanted.kind)
    if column.kind is Kind.TEXT:
        n_distinct = len(column.values.drop_null().unique())
        is_key = looks_like_key(n_distinct, len(column) - column.values.null_count)
        if role is ColumnRole.TARGET or not is_key:
            return retyped(column, Kind.NOMINAL)
    return column


def retyped(column: Column, kind: Kind) -> Column:
    """Read a column's values as another kind. Labels come in their natural order."""
    name = column.name
    if column.kind is kind:
        return column
    if column.kind.has_labels and kind.has_labels:
        return column.changed(kind=kind)
    if kind.has_labels and column.kind is Kind.NUMERIC:
        ranks, distinct = column.ranks()
        changed = Column.gathered(name, ranks, [label_of(value) for value in distinct.tolist()])
    elif kind.has_labels:
        codes, words = encoded(strings_of(column))
        changed = Column.gathered(name, codes, words.to_pylist())
    elif kind is Kind.NUMERIC and all(isinstance(c, float) for c in column.field.codes or [""]):
        changed = Column.numeric(name, np.array([*column.field.codes, np.nan])[column.values])
    else:
        found = draft(name, strings_of(column), Field(name, kind), None)
        [changed], _ = settle([found], Reading(), Reading())
    codebook = replace(column.field.codebook, codes=())
    return changed.changed(kind=kind, role=column.role, codebook=codebook)


def relabelled(column: Column, field: Field) -> tuple[Column, dict[str, int]]:
    """Code a column by `field`'s labels. Others become missing, and are returned with counts."""
    if column.labels == field.labels:
        return column.described_by(field), {}
    lookup, codes = positions(column.labels, field.labels), column.values
    if -1 in lookup and field.codebook.codes:
        by_code = positions(column.labels, list(map(label_of, field.codes)))
        lookup = [at if at >= 0 else other for at, other in zip(lookup, by_code)]
    unknown = {}
    if -1 in lookup:
        uses = np.bincount(codes + 1, minlength=len(lookup) + 1)[1:].tolist()
        unknown = {label: n for label, n, at in zip(column.labels, uses, lookup) if n and at < 0}
    return Column.of(field, recoded(codes, lookup)), unknown


def in_given_order(column: Column, labels: tuple[str, ...]) -> Column:
    if len(set(labels)) < len(labels):
        raise DataError(f"The order given for {column.name!r} repeats a label.")
    code_of = dict(zip(column.labels, column.field.codebook.codes))
    codes = tuple(code_of[label] for label in labels) if code_of.keys() >= set(labels) else ()
    codebook = replace(column.field.codebook, codes=codes)
    field = Field(column.name, Kind.ORDINAL, labels, declared=True, codebook=codebook)
    ordered, left_out = relabelled(retyped(column, Kind.ORDINAL), field)
    if left_out:
        raise DataError(f"The order given for {column.name!r} leaves out {listed(left_out)}.")
    return ordered
