"""What a table's columns are, apart from their values."""

import functools
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from typing import Any

from pukeko.core.storable import storable


class Kind(StrEnum):
    NUMERIC = auto()
    ORDINAL = auto()
    NOMINAL = auto()
    # Seconds since 1970, which learners take as a number.
    DATE = auto()
    # Keys and free text: carried along, never learned from.
    TEXT = auto()

    @functools.cached_property
    def is_number(self) -> bool:
        return self in (Kind.NUMERIC, Kind.DATE)

    @functools.cached_property
    def has_labels(self) -> bool:
        return self in (Kind.ORDINAL, Kind.NOMINAL)


class ColumnRole(StrEnum):
    """What a column is for. Only inputs are learned from."""

    INPUT = auto()
    TARGET = auto()
    ID = auto()
    IGNORED = auto()
    WEIGHT = auto()
    GROUP = auto()
    TIME = auto()


@storable("codebook")
@dataclass(frozen=True, slots=True)
class Codebook:
    """What a file such as SPSS's says of a column, beyond its type."""

    title: str = ""
    # The value that the file holds for each label.
    codes: tuple[float | str, ...] = ()
    # The (lowest, highest) ranges of values that stand for missing.
    missing: tuple[tuple[Any, Any], ...] = ()


NO_CODEBOOK = Codebook()


@storable("field")
@dataclass(frozen=True, slots=True)
class Field:
    name: str
    kind: Kind
    labels: tuple[str, ...] = ()
    role: ColumnRole = ColumnRole.INPUT
    # Whether the source listed the labels. If it did not, they were gathered from all rows,
    # test rows included, and a learner must count only those that its own rows hold.
    declared: bool = False
    # Whether a filter chose this column's scale, so that nothing should rescale it.
    scaled: bool = False
    codebook: Codebook = NO_CODEBOOK

    def __post_init__(self) -> None:
        if type(self.kind) is not Kind or type(self.role) is not ColumnRole:
            object.__setattr__(self, "kind", Kind(self.kind))
            object.__setattr__(self, "role", ColumnRole(self.role))

    @property
    def codes(self) -> tuple[float | str, ...]:
        """What stands for each label in the source."""
        codes = self.codebook.codes
        return codes if len(codes) == len(self.labels) else self.labels

    def changed(self, **changes: Any) -> "Field":
        # A wide table makes thousands of these calls, and `replace` is slow.
        if all(getattr(self, name) is value for name, value in changes.items()):
            return self
        return replace(self, **changes)


@storable("schema")
@dataclass(frozen=True)
class Schema:
    fields: tuple[Field, ...]

    def having(self, role: ColumnRole) -> tuple[Field, ...]:
        return tuple(field for field in self.fields if field.role is role)

    @functools.cached_property
    def inputs(self) -> tuple[Field, ...]:
        return self.having(ColumnRole.INPUT)

    @functools.cached_property
    def target(self) -> Field | None:
        return next(iter(self.having(ColumnRole.TARGET)), None)

    @functools.cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(field.name for field in self.fields)

    @functools.cached_property
    def places(self) -> dict[str, int]:
        """Each column's position, by its exact name."""
        return {name: at for at, name in enumerate(self.names)}

    @property
    def classes(self) -> tuple[str, ...]:
        """The target's labels, in their declared order."""
        return self.target.labels if self.target else ()
