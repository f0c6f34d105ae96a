"""Columns as one array of floats, without spelling out each 0 of a one-hot coding."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pukeko.data.arrays import Array, Floats, Ints
from pukeko.data.column import Column

# With fewer than this many columns for each that a row has a value in, dense products are quicker.
SPARSE_FROM = 8


@dataclass(frozen=True)
class Coded:
    """Rows of `width` numbers: those in `places` as they are, and elsewhere 0 but for some 1s."""

    width: int
    places: Ints
    # Shapes (rows, places) and (rows, coded columns). A mark is the place of a 1, or -1 for none.
    numbers: Floats
    marks: Ints

    @classmethod
    def of(cls, columns: Sequence[Column], n_rows: int) -> "Coded":
        places, marked = _grouped(columns)
        numbers = side_by_side([columns[place].numbers for place in places], n_rows)
        marks = np.empty((n_rows, len(marked)), np.int64)
        for at, own in enumerate(marked):
            marks[:, at] = own
        return cls(len(columns), np.array(places, np.int64), numbers, marks)

    @property
    def arrays(self) -> tuple[Floats, Ints, Ints]:
        """For a kernel."""
        return self.numbers, self.places, self.marks

    def take(self, rows: Ints) -> "Coded":
        return Coded(self.width, self.places, self.numbers[rows], self.marks[rows])


def side_by_side(columns: Sequence[Array], n_rows: int) -> Floats:
    """Shape (rows, columns), stored row by row."""
    rows = np.empty((n_rows, len(columns)))
    # Filling a column at a time would touch all the memory each time.
    for start in range(0, len(columns), 64):
        rows[:, start : start + 64] = np.array(columns[start : start + 64]).T
    return rows


def matrix_of(columns: Sequence[Column], n_rows: int) -> Floats:
    """Shape (columns, rows)."""
    places, marked = _grouped(columns)
    # The last line takes the rows that have no mark.
    matrix = np.zeros((len(columns) + 1, n_rows))
    for place in places:
        matrix[place] = columns[place].numbers
    for marks in marked:
        matrix[marks, np.arange(n_rows)] = 1
    return matrix[:-1]


def points_of(columns: Sequence[Column], n_rows: int) -> Any:
    """Shape (rows, columns): a sparse array if most of it is 0s of one-hot codings, else dense."""
    places, marked = _grouped(columns)
    if len(columns) <= SPARSE_FROM * (len(places) + len(marked)):
        return np.ascontiguousarray(matrix_of(columns, n_rows).T)
    from scipy import sparse

    coded = Coded.of(columns, n_rows)
    spots = np.hstack([np.broadcast_to(coded.places, coded.numbers.shape), coded.marks.clip(0)])
    values = np.hstack([coded.numbers, coded.marks >= 0]).ravel()
    starts = np.arange(n_rows + 1, dtype=np.int32) * spots.shape[1]
    points = sparse.csr_array(
        (values, spots.astype(np.int32).ravel(), starts), (n_rows, coded.width)
    )
    points.sum_duplicates()
    return points


def _grouped(columns: Sequence[Column]) -> tuple[list[int], list[Ints]]:
    """The places of the plain columns, and each row's mark for each set of indicators."""
    places, sets = [], dict[Any, dict[int, int]]()
    for place, column in enumerate(columns):
        source, code = column.indicated or (None, 0)
        # One label that is there twice needs two 1s.
        if source is None or sets.setdefault(source, {}).setdefault(code, place) != place:
            places.append(place)
    marked = []
    for own in sets.values():
        codes = columns[next(iter(own.values()))].indicated_codes
        lookup = np.full(max(codes.max(initial=0), *own) + 1, -1)
        lookup[list(own)] = list(own.values())
        marked.append(lookup[codes])
    return places, marked
