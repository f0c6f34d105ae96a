"""Columns to and from Arrow arrays whose type is already known."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pukeko.data.arrays import Ints
from pukeko.data.column import MISSING_CODE, Column, recoded
from pukeko.data.frames import column_of, finite, moments_in, seconds_in
from pukeko.data.labels import LARGEST_EXACT, label_of
from pukeko.data.reading import Sheet
from pukeko.data.schema import Field, Kind

# Whole numbers with more digits than this are keys: a float could not keep them apart.
MAX_DIGITS = 15
STRINGS = pa.string(), pa.large_string(), pa.string_view()


def is_string(cells: Any) -> bool:
    return cells.type in STRINGS


def encoded(cells: Any) -> tuple[Ints, Any]:
    """Split cells into codes (-1 for null) and an array of the distinct values."""
    array = cells if pa.types.is_dictionary(cells.type) else pc.dictionary_encode(cells)
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    codes = array.indices.cast(pa.int32()).fill_null(MISSING_CODE)
    return codes.to_numpy(), array.dictionary


def column_from(name: str, cells: Any) -> Column:
    """Convert cells by their Arrow type. Strings, and types that nothing can learn, give text."""
    kind, types = cells.type, pa.types
    if types.is_float64(kind):
        return Column.numeric(name, finite(name, _to_numpy(cells)))
    if types.is_dictionary(kind):
        codes, distinct = encoded(cells)
        found = [label_of(value) for value in distinct.to_pylist()]
        index = {label: code for code, label in enumerate(dict.fromkeys(found))}
        codes = recoded(codes, [index[label] for label in found])
        return Column.nominal(name, codes, list(index), ordered=kind.ordered)
    if types.is_boolean(kind):
        codes, distinct = encoded(cells)
        return Column.gathered(name, codes, [str(value) for value in distinct.to_pylist()])
    if types.is_timestamp(kind) or types.is_date(kind):
        moments = cells.cast(pa.timestamp("us", getattr(kind, "tz", None)), safe=False)
        return Column.of(Field(name, Kind.DATE), seconds_in(_to_numpy(moments)))
    if types.is_duration(kind):
        return Column.numeric(name, _to_numpy(cells) / np.timedelta64(1, "s"))
    if types.is_decimal(kind) and kind.scale > 0:
        # Arrow's own cast is not correctly rounded, and 0.3 must equal 0.3 in other files.
        cells = cells.cast(pa.string())
    elif types.is_integer(kind) or types.is_decimal(kind):
        extremes = pc.min_max(cells).as_py().values()
        if max(abs(extreme or 0) for extreme in extremes) >= LARGEST_EXACT:
            return Column.text(name, cells.cast(pa.string()))
    elif not (types.is_floating(kind) or types.is_null(kind)):
        return Column.text(name, _as_strings(cells))
    return Column.numeric(name, finite(name, _to_numpy(cells.cast(pa.float64()))))


def cells_of(column: Column) -> Any:
    """The inverse of `column_from`. Whole numbers become integers, and whole days dates."""
    values = column.values
    if column.kind is Kind.TEXT:
        return values
    if column.kind.has_labels:
        return pa.DictionaryArray.from_arrays(
            pa.array(values, mask=values < 0),
            pa.array(column.labels, pa.string()),
            ordered=column.kind is Kind.ORDINAL,
        )
    missing = np.isnan(values)
    known = values[~missing] if missing.any() else values
    whole = np.array_equal(known, np.trunc(known))
    if column.kind is Kind.DATE:
        moments = pa.array(moments_in(values), mask=missing)
        if not whole:
            return moments
        return moments.cast(pa.timestamp("s") if (known % 86_400).any() else pa.date32())
    numbers = pa.array(values, mask=missing)
    return numbers.cast(pa.int64()) if whole and (abs(known) < 10**MAX_DIGITS).all() else numbers


def sheet_of(frame: Any) -> Sheet:
    """A DataFrame's columns, typed by their dtypes."""
    names = [str(name) for name in frame.columns]
    return Sheet(names, [cells_of_series(n, own) for n, (_, own) in zip(names, frame.items())])


def cells_of_series(name: str, series: Any) -> Any:
    if series.dtype.kind in "iu":
        # Long keys would lose digits as floats.
        return pa.array(series)
    column = column_of(name, series)
    is_plain_text = column.kind.has_labels and not column.field.declared
    return strings_of(column) if is_plain_text else cells_of(column)


def strings_of(column: Column) -> Any:
    return cells_of(column).cast(pa.string())


def _to_numpy(cells: Any) -> Any:
    return cells.to_numpy(zero_copy_only=False)


def _as_strings(cells: Any) -> Any:
    try:
        return cells.cast(pa.string())
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return pa.array([v if v is None else str(v) for v in cells.to_pylist()], pa.string())
