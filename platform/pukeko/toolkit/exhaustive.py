"""The nearest points by looking at them all, for when a tree would prune too little."""

import functools
from typing import Any

import numpy as np

from pukeko.data.arrays import Floats, Ints
from pukeko.toolkit.kd_tree import MISMATCH
from pukeko.toolkit.kernels import kernel, unsigned as u

# A tile of products stays in the processor's cache.
QUERIES, POINTS, RUN = 256, 512, 64
# So many more candidates than were asked for nearly always prove the answer.
SPARE = 2
# Single precision holds products of numbers up to this size, and clipping lengthens no distance.
LARGEST = 1e15


class Scan:
    """Products in single precision find candidates, which are then measured exactly.

    The products bound each distance from below. Where that does not prove that no other point is
    nearer, as among ties, the search is made again in double precision.
    """

    def __init__(self, points: Floats, n_numbers: int) -> None:
        self.points, self.n_numbers = points, n_numbers
        self.centre = points[:, :n_numbers].mean(axis=0)
        # Rounding costs at most this share of the two rows' squared lengths.
        self.doubt = (points.shape[1] + 8) * float(np.finfo(np.float32).eps)

    def search(self, queries: Floats, k: int) -> tuple[Floats, Ints]:
        """As `kd_tree.search`, on (rows, columns) points."""
        asked = self._coded(queries, np.float32)
        bounds, places = _candidates(self._rough, asked, min(k + SPARE, len(self.points)))
        squares, places = self._measured(queries, places, k)
        n_labels = queries.shape[1] - self.n_numbers
        beyond = bounds[:, -1] + asked[0][:, -1] - self.doubt * MISMATCH * n_labels - 1e-30
        if len(unsure := np.flatnonzero(squares[:, -1] > np.maximum(beyond, 0))):
            rest = queries[unsure]
            _, found = _candidates(self._fine, self._coded(rest, np.float64), k)
            squares[unsure], places[unsure] = self._measured(rest, found, k)
        return squares, places

    @functools.cached_property
    def _rough(self) -> tuple[Floats, Floats]:
        return self._coded(self.points, np.float32)

    @functools.cached_property
    def _fine(self) -> tuple[Floats, Floats]:
        return self._coded(self.points, np.float64)

    def _coded(self, rows: Floats, dtype: Any) -> tuple[Floats, Floats]:
        """The centred numbers with their squared length last, and the (columns, rows) labels."""
        numbers = np.empty((len(rows), self.n_numbers + 1), dtype)
        largest, doubt = (LARGEST, self.doubt) if dtype is np.float32 else (np.inf, 0.0)
        _centre(rows, self.centre, largest, numbers)
        numbers[:, -1] = (1 - doubt) * np.einsum("ij,ij->i", numbers[:, :-1], numbers[:, :-1])
        return numbers, np.array(rows[:, self.n_numbers :].T, dtype, order="C")

    def _measured(self, queries: Floats, places: Ints, k: int) -> tuple[Floats, Ints]:
        squares = _squares(self.points, self.n_numbers, queries, places)
        order = np.lexsort((places, squares))[:, :k]
        return np.take_along_axis(squares, order, 1), np.take_along_axis(places, order, 1)


def _candidates(
    points: tuple[Floats, Floats], queries: tuple[Floats, Floats], k: int
) -> tuple[Floats, Ints]:
    """The least squared distances, less the query's own length, and their places."""
    (numbers, codes), asked = points, -2 * queries[0]
    asked[:, -1] = 1
    best = np.full((len(asked), k), np.inf, asked.dtype)
    places = np.zeros((len(asked), k), np.int64)
    mismatch = asked.dtype.type(MISMATCH)
    for start in range(0, len(numbers), POINTS):
        tile = np.ascontiguousarray(numbers[start : start + POINTS].T)
        for first in range(0, len(asked), QUERIES):
            products = asked[first : first + QUERIES] @ tile
            _keep_nearest(products, codes, queries[1], mismatch, first, start, best, places)
    return best, places


@kernel
def _centre(rows: Floats, centre: Floats, largest: float, numbers: Floats) -> None:
    for row in range(len(rows)):
        for column in range(len(centre)):
            numbers[row, column] = min(max(rows[row, column] - centre[column], -largest), largest)


@kernel
def _squares(points: Floats, n_numbers: int, queries: Floats, places: Ints) -> Floats:
    squares = np.zeros(places.shape)
    for query in range(len(queries)):
        for column in range(u(points.shape[1])):
            value = queries[query, column]
            for rank in range(u(places.shape[1])):
                gap = points[u(places[query, rank]), column] - value
                squares[query, rank] += gap * gap if column < n_numbers else MISMATCH * (gap != 0)
    return squares


@kernel
def _keep_nearest(
    products: Floats,
    codes: Floats,
    asked: Floats,
    mismatch: float,
    first: int,
    start: int,
    best: Floats,
    places: Ints,
) -> None:
    size, last, nothing = u(products.shape[1]), u(best.shape[1] - 1), mismatch - mismatch
    for line in range(u(len(products))):
        query = u(first) + line
        for column in range(u(len(codes))):
            code = asked[column, query]
            for at in range(size):
                products[line, at] += mismatch if codes[column, u(start) + at] != code else nothing
        worst, is_nearer = best[query, last], False
        for at in range(size):
            is_nearer |= products[line, at] < worst
        for run in range(u(0), size if is_nearer else u(0), u(RUN)):
            is_nearer, length = False, min(u(RUN), size - run)
            for at in range(length):
                is_nearer |= products[line, run + at] < worst
            for at in range(run, run + length if is_nearer else run):
                if products[line, at] < worst:
                    rank = last
                    while rank and best[query, rank - u(1)] > products[line, at]:
                        best[query, rank] = best[query, rank - u(1)]
                        places[query, rank] = places[query, rank - u(1)]
                        rank -= u(1)
                    best[query, rank], places[query, rank] = products[line, at], u(start) + at
                    worst = best[query, last]
