"""Euclidean distances, and the search for nearest rows."""

import numpy as np

from pukeko.core.threads import parallel_map
from pukeko.data.arrays import Floats, Ints

# A k-d tree stops pruning in more dimensions than this, and is not worth building for few rows.
MOST_TREE_COLUMNS, FEWEST_TREE_ROWS = 16, 500
QUERIES_AT_ONCE = 4096


def squared_distances(rows: Floats, others: Floats) -> Floats:
    distances = rows @ (-2 * others.T)
    distances += np.einsum("ij,ij->i", rows, rows)[:, None]
    distances += np.einsum("ij,ij->i", others, others)
    return np.maximum(distances, 0, out=distances)


def nearest(points: Floats, queries: Floats, k: int) -> tuple[Floats, Ints]:
    """The distances to each query's `k` nearest points, and their numbers, nearest first."""
    points, queries = np.ascontiguousarray(points), np.ascontiguousarray(queries)
    if points.shape[1] <= MOST_TREE_COLUMNS or len(points) < FEWEST_TREE_ROWS:
        from scipy.spatial import KDTree

        tree = KDTree(points, leafsize=32, balanced_tree=False)

        def search(start: int) -> tuple[Floats, Ints]:
            return tree.query(queries[start : start + QUERIES_AT_ONCE], range(1, k + 1))
    else:
        from sklearn.neighbors import NearestNeighbors

        index = NearestNeighbors(n_neighbors=k, algorithm="brute").fit(points)

        def search(start: int) -> tuple[Floats, Ints]:
            return index.kneighbors(queries[start : start + QUERIES_AT_ONCE])

    distances, numbers = zip(*parallel_map(search, range(0, len(queries), QUERIES_AT_ONCE)))
    return np.vstack(distances), np.vstack(numbers)
