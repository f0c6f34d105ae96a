"""Turning scikit-learn's `X`, `y` and `sample_weight` into a table, once."""

import warnings
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import DataConversionWarning
from sklearn.utils import check_array

from pukeko.core.errors import DataError, counted
from pukeko.core.monitor import collected_notes
from pukeko.data.arrays import Array
from pukeko.data.assembly import with_positive
from pukeko.data.column import Column
from pukeko.data.frames import column_of, columns_of, frame_of, labels_of
from pukeko.data.labels import positions, unused_name
from pukeko.data.origins import Origins
from pukeko.data.schema import ColumnRole
from pukeko.data.table import Table, checked_weights


def has_column_names(X: Any) -> bool:
    if isinstance(X, pd.DataFrame):
        return any(isinstance(name, str) for name in X.columns)
    return isinstance(X, Table)


def training_rows(X: Any, y: Any, sample_weight: Any, *, classes: bool) -> Table:
    """`X` is a Table, a DataFrame or an array. With `classes`, numbers in `y` are labels."""
    if isinstance(X, Table):
        table = X
    else:
        frame = _frame(X)
        names = map(str, frame.columns if has_column_names(X) else _positional(frame.shape[1]))
        table = Table.of(columns_of(frame, dict(enumerate(names))))
    if y is not None:
        target = _target(y, table, classes=classes)
        others = [column for column in table.columns if column.role is not ColumnRole.TARGET]
        table = table.changed(columns=(*others, target), positive=None, true_shares=None)
    if sample_weight is not None:
        weights = checked_weights(sample_weight, "sample_weight")
        _check_length("sample_weight", len(weights), table)
        table = table.changed(weights=table.weights * weights)
    if table.positive is None:
        with collected_notes():
            table = with_positive(table)
    return table


def rows_to_score(X: Any, owner: Any) -> Table:
    """Name the columns of `X` for a fitted component: by their own names, else by position."""
    if isinstance(X, Table):
        return X
    frame, names = _frame(X), [field.name for field in owner.schema_.inputs]
    needed: Collection[str] = owner.columns_read()
    if has_column_names(X) and hasattr(owner, "feature_names_in_"):
        given = [str(name) for name in frame.columns]
        used = {given[at] for at in positions(list(needed), given) if at >= 0}
        names, needed = given, used if len(used) == len(needed) else given
    elif frame.shape[1] != len(names):
        raise DataError(
            f"X has {frame.shape[1]} features, but {type(owner).__name__} is expecting "
            f"{len(names)} features as input."
        )
    wanted = set(needed)
    columns = columns_of(frame, {at: name for at, name in enumerate(names) if name in wanted})
    ones = np.broadcast_to(1.0, len(frame))
    return Table((), ones, Origins.original(len(frame))).with_inputs(columns)


def in_form_of(X: Any, table: Table) -> Any:
    """Hand a table back as `X` came: whole, or its inputs as a DataFrame or as floats."""
    if isinstance(X, Table):
        return table
    return frame_of(table.inputs) if has_column_names(X) else table.matrix()


def class_values(y: Any, labels: Sequence[str]) -> Array:
    """The values in `y` that the labels stand for, in the labels' order."""
    distinct = np.asarray(pd.unique(_series(y).dropna()))
    spelt = labels_of("y", pd.Series(distinct))
    values = np.empty(len(labels), distinct.dtype)
    known = ~spelt.missing
    values[np.array(positions(spelt.labels, labels))[spelt.values[known]]] = distinct[known]
    return values


def _frame(X: Any) -> Any:
    if isinstance(X, pd.DataFrame) and X.size:
        return X
    if isinstance(X, list | tuple):
        # numpy would turn the numbers of a mixed row into strings.
        X = np.array(X, dtype=object)
    return pd.DataFrame(check_array(X, dtype=None, ensure_all_finite=False), copy=False)


def _positional(n_columns: int) -> list[str]:
    return [f"x{index}" for index in range(n_columns)]


def _series(y: Any) -> Any:
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        return y.iloc[:, 0]
    if isinstance(y, pd.Series | pd.Categorical | list | tuple) and np.ndim(y) == 1:
        return pd.Series(y)
    values = np.asarray(y)
    if values.shape[1:] not in ((), (1,)) or not values.ndim:
        raise DataError(f"y should be a 1d array, got an array of shape {values.shape} instead.")
    return pd.Series(values.ravel())


def _target(y: Any, table: Table, *, classes: bool) -> Column:
    series = _series(y)
    if np.shape(y if hasattr(y, "shape") else np.asarray(y))[1:] == (1,):
        message = "A column-vector y was passed when a 1d array was expected."
        warnings.warn(message, DataConversionWarning, stacklevel=4)
    _check_length("y", len(series), table)
    taken = [column.name for column in table.columns if column.role is not ColumnRole.TARGET]
    if series.name in taken and np.array_equal(
        column_of(series.name, series).numbers, table[series.name].numbers, equal_nan=True
    ):
        raise DataError(f"X holds the target {series.name!r} too. Drop it from X.")
    name = unused_name(series.name if isinstance(series.name, str) else "y", taken)
    if isinstance(series.dtype, pd.CategoricalDtype):
        # scikit-learn's scorers expect a probability column for each class in y, and no others.
        uses = np.bincount(
            series.cat.codes.astype(np.intp) + 1, minlength=len(series.cat.categories) + 1
        )[1:]
        series = series if uses.all() else series.cat.remove_unused_categories()
    target = column_of(name, series)
    if classes and not target.kind.has_labels and not np.nansum(target.values % 1):
        target = labels_of(name, series.mask(target.missing))
    return target.changed(role=ColumnRole.TARGET)


def _check_length(called: str, length: int, table: Table) -> None:
    if length != len(table):
        raise DataError(f"X has {counted(len(table), 'row')}, but {called} has {length:,}.")
