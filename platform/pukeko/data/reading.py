"""What passes between a reader and the typing of columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from pukeko.core.errors import DataError, listed, suggestion
from pukeko.core.storable import storable
from pukeko.data.arrays import Floats
from pukeko.data.schema import Codebook

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"
MAX_COLUMNS = 100_000
# Sparse and compressed files are held densely, so a small one can stand for a vast table.
MAX_CELLS = 500_000_000


@storable("reading")
@dataclass(frozen=True)
class Reading:
    """How a file's text is to be read, or was. None leaves the choice to the reader."""

    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None
    decimal: str | None = None
    dates: str | None = None
    # Which part of a workbook or a database.
    sheet: str | None = None
    table: str | None = None
    query: str | None = None
    # What training found, for later files: the columns of fractions such as 0.29, those of
    # percentages such as 29%, and the class that each value of the target stands for.
    fractions: tuple[str, ...] = ()
    percentages: tuple[str, ...] = ()
    outcomes: tuple[tuple[str, str], ...] = ()

    def __post_init__(self) -> None:
        for name, allowed in {"decimal": (".", ","), "dates": (DAY_FIRST, MONTH_FIRST)}.items():
            if getattr(self, name) not in (None, *allowed):
                raise DataError(f"The {name} option must be one of {listed(allowed)}.")
        if self.separator in ("tab", r"\t"):
            object.__setattr__(self, "separator", "\t")
        if self.table is not None and self.query is not None:
            raise DataError("Give a table or a query, not both.")
        mark = self.separator
        if mark is not None and (len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0'):
            raise DataError(f"The separator must be one ASCII character or 'tab', not {mark!r}.")

    @classmethod
    def of(cls, options: Mapping[str, Any], others: Sequence[str] = ()) -> "Reading":
        names = [option.name for option in fields(cls) if option.default is None]
        for name in options.keys() - names:
            raise DataError(
                f"There is no option called {name!r}. {suggestion(name, [*names, *others])}"
            )
        return cls(**options)


def check_cells(name: str, n_cells: int) -> None:
    if n_cells > MAX_CELLS:
        raise DataError(f"{name} holds more than the limit of {MAX_CELLS:,} cells.")


@dataclass(frozen=True)
class Source:
    """A file to be read."""

    name: str
    # Empty for a database, which may be far larger than the part that is wanted.
    content: bytes
    # When scoring: how the model's training file was read, and the columns that it had.
    precedent: Reading = field(default_factory=Reading)
    expected: tuple[str, ...] = ()


@dataclass(frozen=True)
class Sheet:
    """What a reader found: an Arrow array for each column name, in file order.

    A dictionary array declares its labels. Unless `typed`, strings may spell numbers, dates
    and missing values.
    """

    names: list[str]
    cells: list[Any]
    typed: bool = True
    weights: Floats | None = None
    reading: Reading = field(default_factory=Reading)
    codebooks: dict[str, Codebook] = field(default_factory=dict)
