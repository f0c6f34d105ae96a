"""Distances and spread among rows of numbers, dense or sparse."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.sparsefuncs import mean_variance_axis

from pukeko.data.arrays import Floats


def count_distinct(rows: Any) -> int:
    """By one number for each row, since sorting whole rows is slow."""
    mixture = np.random.default_rng(0).random(rows.shape[1])
    # BLAS could round equal rows differently.
    sums = rows @ mixture if sparse.issparse(rows) else np.einsum("ij,j->i", rows, mixture)
    return len(np.unique(sums))


def dense(rows: Any) -> Floats:
    return rows.toarray() if sparse.issparse(rows) else rows


def total_variance(rows: Any) -> float:
    if sparse.issparse(rows):
        return float(mean_variance_axis(rows, 0)[1].sum())
    return float(rows.var(axis=0).sum())


def squared_distances(rows: Any, others: Any) -> Floats:
    """Either may be sparse, as `Table.points` gives them."""
    distances = dense(rows @ (-2 * others.T))
    distances += _squared_lengths(rows)[:, None]
    distances += _squared_lengths(others)
    return np.maximum(distances, 0, out=distances)


def _squared_lengths(rows: Any) -> Floats:
    return (rows * rows).sum(axis=1) if sparse.issparse(rows) else np.einsum("ij,ij->i", rows, rows)
