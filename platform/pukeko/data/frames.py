"""Columns to and from pandas. Types come from the dtypes: nothing is guessed from text."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pukeko.core.errors import DataError, counted
from pukeko.core.monitor import note
from pukeko.data.arrays import Floats
from pukeko.data.column import Column
from pukeko.data.labels import label_of
from pukeko.data.matrices import matrix_of
from pukeko.data.schema import Field, Kind

NUMBER_TYPES = ("integer", "floating", "mixed-integer-float", "decimal", "empty")
FEW_COLUMNS = 50
DATE_TYPES = ("datetime", "datetime64", "date")


def columns_of(frame: Any, names: Mapping[int, str]) -> list[Column]:
    """Convert the columns at some positions, under these names."""
    kinds = frame.dtypes.tolist() if len(names) > FEW_COLUMNS else None
    floats = [at for at in names if kinds and kinds[at] == np.float64]
    lines = {}
    if floats:
        # Fetching a Series takes longer than converting a short one.
        block = np.ascontiguousarray(frame.take(floats, axis=1).to_numpy().T)
        lines = {} if np.isinf(block).any() else dict(zip(floats, block))
    return [
        Column.numeric(name, lines[at]) if at in lines else column_of(name, frame.iloc[:, at])
        for at, name in names.items()
    ]


def column_of(name: str, series: Any) -> Column:
    """Convert one Series. Categories keep their order, and ordered ones become ordinal."""
    if isinstance(series.dtype, pd.CategoricalDtype):
        return labels_of(name, series)
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "iuf":
        values = series.to_numpy(np.float64)
        return Column.numeric(name, finite(name, values) if series.dtype.kind == "f" else values)
    holds = pd.api.types.infer_dtype(series)
    if holds == "complex":
        raise DataError(f"Complex data not supported: see the column {name!r}.")
    if holds in NUMBER_TYPES:
        return Column.numeric(name, finite(name, series.to_numpy(np.float64, na_value=np.nan)))
    if holds in DATE_TYPES:
        moments = pd.to_datetime(series, utc=True).dt.tz_localize(None)
        return Column.of(Field(name, Kind.DATE), seconds_in(moments.to_numpy("datetime64[us]")))
    if holds in ("timedelta", "timedelta64"):
        return Column.numeric(name, pd.to_timedelta(series).dt.total_seconds().to_numpy())
    return labels_of(name, series)


def labels_of(name: str, series: Any) -> Column:
    if isinstance(series.dtype, pd.CategoricalDtype):
        labels = [label_of(category) for category in series.cat.categories]
        return Column.nominal(name, series.cat.codes, labels, ordered=series.cat.ordered)
    try:
        codes, distinct = pd.factorize(series)
    except TypeError:
        raise DataError(f"The column {name!r} holds lists or dicts, not single values.") from None
    return Column.gathered(name, codes, [label_of(value) for value in distinct])


def finite(name: str, values: Floats) -> Floats:
    infinite = np.isinf(values)
    if not np.count_nonzero(infinite):
        return values
    note(f"{name!r} has {counted(infinite.sum(), 'infinite value')}, taken as missing.")
    return np.where(infinite, np.nan, values)


def seconds_in(moments: Any) -> Floats:
    return (moments - np.datetime64(0, "us")) / np.timedelta64(1, "s")


def moments_in(seconds: Floats) -> Any:
    return np.round(seconds * 1e6).astype("datetime64[us]")


def moment_text(seconds: float) -> str:
    """Spell a date in ISO order, with no more of the time than it has."""
    text = str(moments_in(np.array(seconds))).replace("T", " ")
    return text.removesuffix(".000000").removesuffix(" 00:00:00")


def frame_of(columns: Sequence[Column]) -> Any:
    numeric = [column for column in columns if column.kind is Kind.NUMERIC]
    if len(columns) - len(numeric) > FEW_COLUMNS or not numeric:
        return pd.DataFrame({column.name: _pandas_values(column) for column in columns})
    # pandas would copy each column twice.
    block = matrix_of(numeric, len(numeric[0])).T
    frame = pd.DataFrame(block, columns=[column.name for column in numeric], copy=False)
    for at, column in enumerate(columns):
        if column.kind is not Kind.NUMERIC:
            frame.insert(at, column.name, _pandas_values(column))
    return frame


def _pandas_values(column: Column) -> Any:
    if column.kind.has_labels:
        labels = pd.Index(np.array(column.labels, object), object)
        kind = pd.CategoricalDtype(labels, column.kind is Kind.ORDINAL)
        return pd.Categorical.from_codes(column.values, dtype=kind, validate=False)
    if column.kind is Kind.TEXT:
        return column.values.to_pandas()
    return moments_in(column.values) if column.kind is Kind.DATE else column.values
