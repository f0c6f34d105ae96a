"""Dividing rows between training and testing, with regard to classes, groups, time and origins."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from pukeko.core.errors import DataError, counted
from pukeko.data.arrays import Flags, Ints, ratio
from pukeko.data.cells.columns import retyped
from pukeko.data.column import Column
from pukeko.data.schema import ColumnRole, Kind
from pukeko.data.table import Table

# Labels such as 2024-03 and 2024Q1, whose order as text is their order in time.
PERIOD = re.compile(r"\d{4}([-/ _]?[A-Z]?\d\d|[-/ _]?[QH]\d)?")


@dataclass(frozen=True, eq=False)
class Fold:
    """Row numbers. `train` is all other rows unless it is given, and may repeat rows."""

    test: Ints
    train: Ints | None = None
    repeat: int = 0

    def uses(self, n_rows: int) -> Ints:
        """How many times each row is trained on."""
        if self.train is not None:
            return np.bincount(self.train, minlength=n_rows)
        uses = np.ones(n_rows, np.int8)
        uses[self.test] = 0
        return uses

    def training_rows(self, table: Table) -> Table:
        uses = self.uses(len(table))
        rows = np.flatnonzero(uses)
        return table.take(rows, table.weights[rows] * uses[rows])

    def test_rows(self, table: Table) -> Table:
        return table.take(self.test)


def units_of(table: Table) -> Ints:
    """Number from 0 what must stay on one side of a split: each group, or else each row."""
    group = table.column_for(ColumnRole.GROUP)
    if group is None:
        return np.arange(len(table))
    ranks = _ranks(group).astype(np.intp)
    # A row without a group is related to no other.
    ranks = np.where(ranks < 0, -1 - np.arange(len(table)), ranks)
    return np.unique(ranks, return_inverse=True)[1]


def stratified_places(table: Table, rng: np.random.Generator) -> Ints:
    """Line the units up at random but like beside like, and give each row its unit's place.

    Taking units at regular steps along that line gives a stratified sample.
    """
    units = units_of(table)
    n_units = units.max() + 1
    sizes = np.bincount(units)
    if table.classes:
        # A group counts as the rarest class that it holds.
        rarity = np.argsort(np.argsort(np.bincount(table.y), kind="stable"))
        likeness = np.full(n_units, len(rarity), np.int16)
        np.minimum.at(likeness, units, rarity.astype(np.int16)[table.y])
    else:
        means = ratio(np.bincount(units, table.y), sizes)
        likeness = np.searchsorted(np.quantile(means, np.linspace(0, 1, 11)[1:-1]), means)
    line = rng.permutation(n_units)
    if n_units < len(table):
        line = line[np.argsort(-sizes[line], kind="stable")]
    line = line[np.argsort(likeness[line], kind="stable")]
    places = np.empty(n_units, np.intp)
    places[line] = np.arange(n_units)
    return places[units]


def stratified_folds(table: Table, n_folds: int, rng: np.random.Generator) -> Ints:
    """Give each row a fold number, keeping groups whole and class shares even."""
    lap, place = np.divmod(stratified_places(table, rng), n_folds)
    if table.column_for(ColumnRole.GROUP) is None:
        return place
    # Dealing back and forth evens out groups of falling size.
    return np.where(lap % 2, n_folds - 1 - place, place)


def folds_from(numbers: Ints, repeat: int = 0) -> list[Fold]:
    order = np.argsort(numbers, kind="stable")
    parts = np.split(order, np.cumsum(np.bincount(numbers))[:-1])
    return [Fold(rows, repeat=repeat) for rows in parts if len(rows)]


def time_folds(table: Table, n_folds: int, test_share: float) -> list[Fold]:
    """Test the latest rows in consecutive windows, training each on all earlier rows.

    Rows of one moment stay together, and a group that is tested is not trained on.
    """
    times, units = _times(table), units_of(table)
    first_tested = 1 - test_share + test_share * np.arange(n_folds) / n_folds
    ordered = np.sort(times)
    places = np.minimum(np.round(first_tested * len(table)).astype(np.intp), len(table) - 1)
    later = ordered[ordered > ordered[0]]
    if not len(later):
        raise DataError("A split by time needs at least two different times.")
    starts = np.unique(np.maximum(ordered[places], later[0]))
    folds = []
    for start, end in zip(starts, [*starts[1:], ordered[-1] + 1]):
        test = np.flatnonzero((times >= start) & (times < end))
        train = np.flatnonzero((times < start) & ~np.isin(units, units[test]))
        if not len(train):
            raise DataError(
                "Every group in the earlier rows is in the later rows too, so nothing is left "
                "to train on. Split by time or by group, not both."
            )
        folds.append(Fold(test, train))
    return folds


def by_origin(table: Table, divide: Callable[[Table], Iterable[Fold]]) -> list[Fold]:
    """Divide only the real rows, then train on their copies and children too.

    A synthetic row is trained on only if none of its parents is held out, and is never tested.
    """
    origins = table.origins
    if not origins.synthetic.any() and (np.diff(origins.parents[:, 0]) > 0).all():
        return list(divide(table))
    real = origins.first_copies()
    if not len(real):
        raise DataError("Every row is synthetic, so there is none to validate on.")
    folds = []
    for fold in divide(table.take(real)):
        uses = np.ones(origins.parents.max() + 1, np.intp)
        uses[origins.parents[real, 0]] = fold.uses(len(real))
        train = np.repeat(np.arange(len(table)), uses[origins.parents].min(axis=1))
        folds.append(Fold(real[fold.test], train, fold.repeat))
    return folds


def inner_folds(table: Table, n_folds: int) -> list[Fold]:
    """Folds for a component's own validation, which leak no more than the outer ones do.

    With a time column the earliest rows are never tested.
    """

    def divide(real: Table) -> list[Fold]:
        if real.column_for(ColumnRole.TIME):
            return time_folds(real, n_folds, n_folds / (n_folds + 1))
        folds = folds_from(stratified_folds(real, n_folds, real.rng()))
        if len(folds) < 2:
            raise DataError("An inner split needs at least two rows, in different groups.")
        return folds

    return by_origin(table, divide)


def kin_of(table: Table) -> Ints:
    """Number from 0 the rows that a random draw must take together: a group, or a row's copies."""
    if table.column_for(ColumnRole.GROUP):
        return units_of(table)
    first_parents = table.origins.parents[:, 0]
    if (np.diff(first_parents) > 0).all():
        return np.arange(len(table))
    return np.unique(first_parents, return_inverse=True)[1]


def bootstrap_uses(units: Ints, rng: np.random.Generator, size: float = 1.0) -> Ints:
    """How often each row comes up when its unit is drawn with replacement."""
    n_units = units.max() + 1
    draws = rng.integers(n_units, size=max(round(size * n_units), 1))
    return np.bincount(draws, minlength=n_units)[units]


def unseen_rows(table: Table, kin: Ints, is_used: Flags) -> Ints:
    """The real rows of which a learner on the used rows has seen no copy, child or group."""
    origins = table.origins
    is_seen = np.zeros(len(kin), np.bool_)
    is_seen[kin[is_used]] = True
    is_unseen = ~is_seen[kin]
    if origins.synthetic.any():
        is_unseen &= ~origins.synthetic & ~np.isin(origins.parents[:, 0], origins.parents[is_used])
    return np.flatnonzero(is_unseen)


def _ranks(column: Column) -> Ints:
    return (retyped(column, Kind.NOMINAL) if column.kind is Kind.TEXT else column).ranks()[0]


def _times(table: Table) -> Ints:
    column = table.column_for(ColumnRole.TIME)
    if column is None:
        return np.arange(len(table))
    if column.kind in (Kind.NOMINAL, Kind.TEXT):
        column = retyped(column, Kind.NOMINAL)
        if not all(map(PERIOD.fullmatch, column.labels)):
            raise DataError(
                f"The time column {column.name!r} must hold dates, numbers or labels in a given "
                "order. Set its type, or its order."
            )
        column = Column.gathered(column.name, column.values, column.labels)
    if n_missing := column.missing.sum():
        raise DataError(f"The time column {column.name!r} is empty in {counted(n_missing, 'row')}.")
    return _ranks(column)
