"""One column of a table, as a view of values that it shares with other views."""

import functools
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa

from pukeko.data.arrays import Array, Flags, Floats, Ints
from pukeko.data.labels import in_order
from pukeko.data.schema import ColumnRole, Field, Kind

MISSING_CODE = -1
SAMPLE, MOSTLY_DISTINCT, FEW_ROWS = 1000, 0.85, 5000


class _Store:
    """The values behind every view of a column, and their sort order once it is asked for."""

    def __init__(self, values: Any) -> None:
        if isinstance(values, np.ndarray):
            values = values.view()
            values.flags.writeable = False
        self.values, self.size = values, len(values)
        self._ranking: tuple[Ints, Floats] | None = None
        self._lock = threading.Lock()

    def __reduce__(self) -> Any:
        return _Store, (self.values,)

    def ranking(self) -> tuple[Ints, Floats]:
        with self._lock:
            if self._ranking is None:
                self._ranking = _ranked(self.values)
        return self._ranking


class _Indicator(_Store):
    """1 where `codes` has `code`, else 0. A coding may have thousands, and most are never read."""

    def __init__(self, codes: Ints, code: int) -> None:
        self.codes, self.code, self.size = codes, code, len(codes)
        self._ranking, self._lock = None, threading.Lock()

    @functools.cached_property
    def values(self) -> Floats:
        return _Store((self.codes == self.code).astype(np.float64)).values

    def __reduce__(self) -> Any:
        return _Indicator, (self.codes, self.code)


@functools.lru_cache(maxsize=2)
def _gaps(has_labels: bool, n_rows: int) -> _Store:
    return _Store(np.broadcast_to(np.int32(MISSING_CODE) if has_labels else np.nan, n_rows))


def _ranked(values: Floats) -> tuple[Ints, Floats]:
    sample = values[:: max(len(values) // SAMPLE, 1)]
    if len(values) > FEW_ROWS and len(pd.unique(sample)) < MOSTLY_DISTINCT * len(sample):
        # Hashing, then sorting the few distinct values, beats sorting all of them.
        codes, distinct = pd.factorize(values)
        order = np.argsort(distinct)
        ranks = np.full(len(order) + 1, MISSING_CODE, np.int32)
        ranks[order] = np.arange(len(order))
        return ranks.take(codes), distinct[order]
    # numpy's vectorised sort steps aside for NaN, and a table holds no infinity.
    keys = np.fmin(values, np.inf)
    order = keys.argsort()[: np.count_nonzero(keys != np.inf)]
    ordered, is_first = values.take(order), np.ones(len(order), np.bool_)
    np.greater(ordered[1:], ordered[:-1], out=is_first[1:])
    ranks = np.full(len(values), MISSING_CODE, np.int32)
    ranks[order] = is_first.cumsum(dtype=np.int32) - 1
    return ranks, ordered.compress(is_first)


@dataclass(frozen=True, slots=True, eq=False)
class Column:
    """Make one with `numeric`, `nominal`, `text` or `of`."""

    field: Field
    _store: _Store
    _rows: Ints | None = None

    @classmethod
    def of(cls, field: Field, values: Any) -> "Column":
        """Wrap values that are already coded as `field` says."""
        if field.kind is not Kind.TEXT:
            values = np.asarray(values, np.int32 if field.kind.has_labels else np.float64)
        return cls(field, _Store(values))

    @classmethod
    def numeric(cls, name: str, values: Array, *, scaled: bool = False) -> "Column":
        """Numbers, with NaN for missing."""
        return cls.of(Field(name, Kind.NUMERIC, scaled=scaled), values)

    @classmethod
    def nominal(
        cls, name: str, codes: Array, labels: Sequence[str], *, ordered: bool = False
    ) -> "Column":
        """Positions in `labels`, with -1 for missing."""
        kind = Kind.ORDINAL if ordered else Kind.NOMINAL
        return cls.of(Field(name, kind, tuple(labels), declared=True), codes)

    @classmethod
    def gathered(cls, name: str, codes: Array, found: Sequence[str | None]) -> "Column":
        """Labels as they turned up in data: in any order, repeated, or None for missing."""
        labels = in_order({label for label in found if label})
        index = {label: code for code, label in enumerate(labels)}
        lookup = [index.get(label or "", MISSING_CODE) for label in found]
        return cls.of(Field(name, Kind.NOMINAL, tuple(labels)), recoded(codes, lookup))

    def indicators(self, codes: Mapping[str, int]) -> list["Column"]:
        """A named 0/1 column for each of some labels' codes. A missing label is missing in all."""
        own, fields = self.values, [Field(name, Kind.NUMERIC, scaled=True) for name in codes]
        if (missing := own < 0).any():
            gaps = np.where(missing, np.nan, 0.0)
            return [Column.of(f, gaps + (own == code)) for f, code in zip(fields, codes.values())]
        return [Column(f, _Indicator(own, code)) for f, code in zip(fields, codes.values())]

    @property
    def indicated(self) -> tuple[tuple[int, int], int] | None:
        """For an indicator without gaps: a key that those of one column share, and its code."""
        if not isinstance(self._store, _Indicator):
            return None
        return (id(self._store.codes), id(self._rows)), self._store.code

    @property
    def indicated_codes(self) -> Ints:
        return self._own(cast(_Indicator, self._store).codes)

    @classmethod
    def text(cls, name: str, cells: Any) -> "Column":
        return cls.of(Field(name, Kind.TEXT, role=ColumnRole.IGNORED), cells)

    @classmethod
    def blank(cls, field: Field, n_rows: int) -> "Column":
        if field.kind is Kind.TEXT:
            return cls.of(field, pa.nulls(n_rows, pa.string()))
        return cls(field, _gaps(field.kind.has_labels, n_rows))

    @property
    def name(self) -> str:
        return self.field.name

    @property
    def kind(self) -> Kind:
        return self.field.kind

    @property
    def labels(self) -> tuple[str, ...]:
        return self.field.labels

    @property
    def role(self) -> ColumnRole:
        return self.field.role

    def __len__(self) -> int:
        return self._store.size if self._rows is None else len(self._rows)

    @property
    def values(self) -> Any:
        """This view's floats, label codes or (for text) Arrow strings. Do not write to them."""
        return self._own(self._store.values)

    @property
    def numbers(self) -> Floats:
        """The values as floats: label codes for labels, and NaN for missing."""
        values = self.values
        return np.where(values < 0, np.nan, values) if self.kind.has_labels else values

    @property
    def missing(self) -> Flags:
        if self.kind is Kind.TEXT:
            return np.asarray(self.values.is_null())
        return self.values < 0 if self.field.kind.has_labels else np.isnan(self.values)

    def ranks(self) -> tuple[Ints, Floats]:
        """Give each row's position among the sorted distinct values (-1 if missing), and those.

        The sort is done once for all views, so the values include those of other views' rows.
        """
        if self.kind.has_labels:
            return self.values, np.arange(len(self.labels), dtype=np.float64)
        ranks, distinct = self._store.ranking()
        return self._own(ranks), distinct

    def _own(self, stored: Any) -> Any:
        return stored if self._rows is None else stored.take(self._rows)

    def picked(self, rows: Ints) -> "Column":
        """Copy some rows. A row of -1 is missing."""
        if self.kind is Kind.TEXT:
            return Column.of(self.field, self.values.take(pa.array(rows, mask=rows < 0)))
        gap = MISSING_CODE if self.kind.has_labels else np.nan
        return Column.of(self.field, np.where(rows < 0, gap, self.values[rows]))

    def changed(self, **changes: Any) -> "Column":
        """The same values with another name, role or other attribute of the field."""
        return Column(self.field.changed(**changes), self._store, self._rows)

    def described_by(self, field: Field) -> "Column":
        return Column(field, self._store, self._rows)


def take_rows(columns: Sequence[Column], rows: Ints) -> tuple[Column, ...]:
    """View some rows of each column. Columns that shared their row numbers still do."""
    composed: dict[int, Ints] = {id(None): rows}
    for column in columns:
        if column._rows is not None and id(column._rows) not in composed:
            composed[id(column._rows)] = column._rows[rows]
    return tuple(Column(c.field, c._store, composed[id(c._rows)]) for c in columns)


def recoded(codes: Array, lookup: Sequence[int]) -> Ints:
    """Translate label codes through `lookup`. Missing stays missing."""
    return np.array([*lookup, MISSING_CODE], np.int32)[codes]
