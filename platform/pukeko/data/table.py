"""The immutable columnar table that every component works on, and its views."""

import copy
import functools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import Any

import numpy as np

from pukeko.core.errors import DataError, counted, listed
from pukeko.core.monitor import note
from pukeko.data.arrays import Array, Floats, Ints, ratio, shares
from pukeko.data.column import Column, take_rows
from pukeko.data.costs import Costs, CostsLike
from pukeko.data.frames import frame_of
from pukeko.data.labels import position
from pukeko.data.matrices import matrix_of, points_of
from pukeko.data.origins import Origins
from pukeko.data.reading import Reading
from pukeko.data.schema import ColumnRole, Field, Schema

DEFAULT_SEED = 1
DESCRIPTIONS = frozenset(["name", "positive", "costs", "true_shares", "seed", "reading", "notes"])


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Columns with their roles, and all else that a component must know of its rows."""

    columns: tuple[Column, ...]
    weights: Floats
    origins: Origins
    name: str = "the table"
    positive: str | None = None
    costs: Costs = field(default_factory=Costs)
    # The class shares before any resampling. None while they are still the rows' own.
    true_shares: Floats | None = None
    # Every random draw on these rows comes from this.
    seed: int = DEFAULT_SEED
    reading: Reading = field(default_factory=Reading)
    # What was guessed or mended when the table was read.
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        weights = np.asarray(self.weights, np.float64).view()
        weights.flags.writeable = False
        object.__setattr__(self, "weights", weights)
        for column in self.columns:
            if len(column) != len(weights):
                raise DataError(
                    f"The column {column.name!r} has {counted(len(column), 'row')}, "
                    f"but the table has {len(weights):,}."
                )

    @classmethod
    def of(cls, columns: Sequence[Column], weights: Array | None = None, **more: Any) -> "Table":
        weights = np.ones(len(columns[0])) if weights is None else checked_weights(weights)
        return cls(_distinctly_named(columns), weights, Origins.original(len(weights)), **more)

    @classmethod
    def blank(cls, fields: Sequence[Field]) -> "Table":
        """One row, in which every value is missing."""
        return cls(tuple(Column.blank(own, 1) for own in fields), np.ones(1), Origins.original(1))

    def __len__(self) -> int:
        return len(self.weights)

    def __repr__(self) -> str:
        target = f", target {self.schema.target.name!r}" if self.schema.target else ""
        size = f"{counted(len(self), 'row')}, {counted(len(self.columns), 'column')}"
        return "\n".join([f"<Table: {size}{target}>", *self.notes])

    def __getitem__(self, name: str) -> Column:
        at = self.schema.places.get(name) if isinstance(name, str) else None
        return self.columns[position(name, self.schema.names, "column") if at is None else at]

    @functools.cached_property
    def schema(self) -> Schema:
        return Schema(tuple(column.field for column in self.columns))

    @functools.cached_property
    def inputs(self) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.role is ColumnRole.INPUT)

    @functools.cached_property
    def _others(self) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.role is not ColumnRole.INPUT)

    def column_for(self, role: ColumnRole) -> Column | None:
        columns = self.inputs if role is ColumnRole.INPUT else self._others
        return next((column for column in columns if column.role is role), None)

    @property
    def target(self) -> Column:
        target = self.column_for(ColumnRole.TARGET)
        if target is None:
            raise DataError(f"There is no target column in {self.name}.")
        return target

    @property
    def classes(self) -> tuple[str, ...]:
        return self.schema.classes

    @functools.cached_property
    def y(self) -> Array:
        """The target: positions in `classes`, or numbers."""
        return self.target.values

    def class_weights(self) -> Floats:
        return self._class_weights.copy()

    @functools.cached_property
    def _class_weights(self) -> Floats:
        return np.bincount(self.y + 1, self.weights, len(self.classes) + 1)[1:].astype(np.float64)

    def matrix(self) -> Floats:
        """A new (rows, inputs) array of floats: label codes for labels, NaN for missing."""
        return matrix_of(self.inputs, len(self)).T

    def points(self) -> Any:
        """As `matrix`, but row by row, and sparse if it is mostly the 0s of one-hot codings."""
        return points_of(self.inputs, len(self))

    def changed(self, **changes: Any) -> "Table":
        if not changes.keys() <= DESCRIPTIONS:
            return replace(self, **changes)
        # No column needs checking again, and what is cached still holds.
        twin = copy.copy(self)
        vars(twin).update(changes)
        return twin

    def take(self, rows: Array, weights: Array | None = None) -> "Table":
        """View some rows, by number or by mask. A row that is named twice is copied."""
        rows = np.asarray(rows)
        rows = np.flatnonzero(rows) if rows.dtype == np.bool_ else rows.astype(np.intp)
        return self.changed(
            columns=take_rows(self.columns, rows),
            weights=self.weights[rows] if weights is None else weights,
            origins=self.origins.take(rows),
        )

    def sample(self, most: int) -> "Table":
        """View up to so many rows, drawn at random and kept in order."""
        if len(self) <= most:
            return self
        return self.take(np.sort(self.rng().permutation(len(self))[:most]))

    def labelled(self) -> "Table":
        """View the rows that can be learned from or tested on: with a target and some weight."""
        unlabelled = self.target.missing
        usable = ~unlabelled & (self.weights > 0)
        if not usable.any():
            lacking = f"a value for {self.target.name!r}" if unlabelled.all() else "any weight"
            raise DataError(f"No row of {self.name} has {lacking}.")
        if unlabelled.any():
            rows = counted(unlabelled.sum(), "row")
            note(f"Left out {rows} of {self.name} with no value for {self.target.name!r}.")
        return self if usable.all() else self.take(usable)

    def with_inputs(self, inputs: Iterable[Column]) -> "Table":
        """Replace the inputs. Columns with other roles stay, and so do shared values."""
        role = ColumnRole.INPUT
        new = [column if column.role is role else column.changed(role=role) for column in inputs]
        pairs = zip(new, self.inputs)
        if len(new) == len(self.inputs) and all(own.name == old.name for own, old in pairs):
            replacements = iter(new)
            columns = [next(replacements) if c.role is role else c for c in self.columns]
        else:
            ids = [column for column in self._others if column.role is ColumnRole.ID]
            columns = [*ids, *new, *(c for c in self._others if c.role is not ColumnRole.ID)]
        return self.changed(columns=_distinctly_named(columns))

    def select(self, names: Iterable[str]) -> "Table":
        """View only these inputs."""
        return self.with_inputs(self[name] for name in names)

    def with_target(self, values: Array) -> "Table":
        """Relabel the rows, with positions in `classes` or with numbers."""
        old, new = self.target, Column.of(self.target.field, values)
        return self.changed(columns=tuple(new if c is old else c for c in self.columns))

    def with_classes(self, kept: Ints) -> "Table":
        """Drop from the target's labels all but some, which must cover the rows."""
        if len(kept) == len(self.classes):
            return self
        old, labels = self.target, tuple(self.classes[index] for index in kept)
        new = Column.of(old.field.changed(labels=labels), np.searchsorted(kept, self.y))
        columns = tuple(new if column is old else column for column in self.columns)
        positive = self.positive if self.positive in labels else None
        return self.changed(columns=columns, positive=positive, costs=Costs(), true_shares=None)

    def with_class_shares(self, wanted: Floats) -> "Table":
        """Reweight the classes to these shares, keeping the total weight and the true shares."""
        weights = self.class_weights()
        factors = ratio(shares(wanted * (weights > 0)), shares(weights))
        return self.remembering_shares().changed(weights=self.weights * factors[self.y])

    def with_synthetic(self, values: Mapping[str, Array], parents: Ints) -> "Table":
        """Append made-up rows, each built from the rows in one line of `parents`.

        A new row takes its first parent's weight, and its value in any column not in `values`.
        """
        grown = self.take(np.concatenate([np.arange(len(self)), parents[:, 0]]))
        columns = tuple(
            Column.of(old.field, np.concatenate([old.values, values[old.name]]))
            if old.name in values
            else copied
            for old, copied in zip(self.columns, grown.columns)
        )
        return grown.changed(columns=columns, origins=self.origins.with_children(parents))

    def with_costs(self, costs: CostsLike) -> "Table":
        if costs and not self.classes:
            raise DataError(f"Costs are by class, but the target {self.target.name!r} has none.")
        return self.changed(costs=Costs.of(costs, self.classes))

    def spend_costs(self, own: CostsLike | None = None) -> tuple[Costs, "Table"]:
        """Give a cost-aware component its costs, and a table that passes none further down."""
        costs = Costs.of(own, self.classes) if own else self.costs
        return costs, self.changed(costs=Costs())

    def needed_costs(self, own: CostsLike | None, owner: str) -> tuple[Costs, "Table"]:
        """As `spend_costs`, for a component that has no point without them. `{}` is even costs."""
        costs, table = self.spend_costs(own)
        if not costs and own != {}:
            actual, predicted = self.positive or self.classes[-1], self.classes[0]
            predicted = self.classes[-1] if predicted == actual else predicted
            raise DataError(
                f"{owner} needs costs, and there are none, or a component around it has used "
                f'them. Add --cost {actual} {predicted} 5, or costs={{"{actual}": '
                f'{{"{predicted}": 5}}}}.'
            )
        return costs, table

    def remembering_shares(self) -> "Table":
        """Record the class shares as the true ones, before resampling or reweighting."""
        if self.true_shares is not None or not self.classes:
            return self
        return self.changed(true_shares=shares(self.class_weights()))

    def with_seed(self, seed: int | None) -> "Table":
        if seed is not None and not (isinstance(seed, Integral) and 0 <= seed < 2**63):
            raise DataError(f"The seed must be a whole number of 0 or more, not {seed!r}.")
        return self if seed is None else self.changed(seed=int(seed))

    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

    def reseeded(self, *key: int) -> "Table":
        """The same rows with a seed of their own, for one fold, step or member."""
        sequence = np.random.SeedSequence(self.seed, spawn_key=key)
        return self.changed(seed=int(sequence.generate_state(1)[0]))

    def to_pandas(self) -> Any:
        return frame_of(self.columns)


def checked_weights(weights: Any, called: str = "The weights") -> Floats:
    values = np.array(weights, np.float64)
    if values.ndim != 1:
        raise DataError(f"{called} must be one number for each row.")
    wrong = np.flatnonzero(~(np.isfinite(values) & (values >= 0)))
    if len(wrong):
        found = "none" if np.isnan(values[wrong[0]]) else f"{values[wrong[0]]:g}"
        raise DataError(f"{called} must be 0 or more, but row {wrong[0] + 1:,} has {found}.")
    if 0 < values.sum() < 1 + 1e-6 and (n_rows := np.count_nonzero(values)) > 1:
        # Weights count rows, and no learner can do anything with one row in all.
        note(f"{called} add up to 1 or less, so they are scaled to a mean of 1.")
        values *= n_rows / values.sum()
    return values


def _distinctly_named(columns: Sequence[Column]) -> tuple[Column, ...]:
    names = [column.name for column in columns]
    if len(set(names)) < len(names):
        repeated = [name for name, uses in Counter(names).items() if uses > 1]
        raise DataError(f"More than one column is called {listed(sorted(repeated))}.")
    return tuple(columns)
