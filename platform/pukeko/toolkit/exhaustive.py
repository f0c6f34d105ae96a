"""The nearest points by looking at them all, for when a tree would prune too little."""

import numpy as np

from pukeko.data.arrays import Floats, Ints
from pukeko.toolkit.kd_tree import MISMATCH
from pukeko.toolkit.kernels import kernel, unsigned as u

# A tile of products stays in the processor's cache.
QUERIES, POINTS, RUN = 128, 256, 64


def search(points: Floats, n_numbers: int, queries: Floats, k: int) -> tuple[Floats, Ints]:
    """As `kd_tree.search`, on (rows, columns) points."""
    centre = points[:, :n_numbers].mean(axis=0)
    numbers, asked = points[:, :n_numbers] - centre, queries[:, :n_numbers] - centre
    # A query's own length is the same for every point, so it is left out.
    numbers = np.column_stack([numbers, np.einsum("ij,ij->i", numbers, numbers)])
    asked = np.column_stack([-2 * asked, np.ones(len(asked))])
    codes, own_codes = (np.array(a[:, n_numbers:].T, order="C") for a in (points, queries))
    best, places = np.full((len(queries), k), np.inf), np.zeros((len(queries), k), np.int64)
    for first in range(0, len(queries), QUERIES):
        for start in range(0, len(points), POINTS):
            products = asked[first : first + QUERIES] @ numbers[start : start + POINTS].T
            _keep_nearest(products, codes, own_codes, first, start, best, places)
    # Products lose the digits of small distances, so those that were kept are measured again.
    squares = np.empty(best.shape)
    for rank in range(k):
        gaps = points[places[:, rank]] - queries
        squares[:, rank] = (gaps[:, :n_numbers] ** 2).sum(axis=1)
        squares[:, rank] += MISMATCH * np.count_nonzero(gaps[:, n_numbers:], axis=1)
    order = np.argsort(squares, axis=1, kind="stable")
    return np.take_along_axis(squares, order, 1), np.take_along_axis(places, order, 1)


@kernel
def _keep_nearest(
    products: Floats,
    codes: Floats,
    asked: Floats,
    first: int,
    start: int,
    best: Floats,
    places: Ints,
) -> None:
    size, last = u(products.shape[1]), u(best.shape[1] - 1)
    for number in range(len(products)):
        line, own, found = products[number], best[first + number], places[first + number]
        for column in range(len(codes)):
            code, others = asked[column, first + number], codes[column, start:]
            for at in range(size):
                line[at] += MISMATCH if others[at] != code else 0.0
        for run in range(u(0), size, u(RUN)):
            is_nearer, worst, length = False, own[last], min(u(RUN), size - run)
            for at in range(length):
                is_nearer |= line[run + at] < worst
            for at in range(run, run + length if is_nearer else run):
                if line[at] < own[last]:
                    rank = len(own) - 1
                    while rank and own[rank - 1] > line[at]:
                        own[rank], found[rank] = own[rank - 1], found[rank - 1]
                        rank -= 1
                    own[rank], found[rank] = line[at], u(start) + at
