"""Running imbalanced-learn's samplers on tables.

A sampler gets no values, only an identity matrix: a line for each row. What it hands back then
says exactly which rows it kept or mixed, and in what parts. It measures distances through
`Neighbours`, which looks the rows up.
"""

import functools
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.neighbors import KNeighborsClassifier

from pukeko import Floats, Ints, Table
from pukeko.toolkit.neighbours import Points


class Space:
    """A table's points. Samplers clone what they are given, and must not copy these."""

    def __init__(self, table: Table) -> None:
        self.points = Points.scaled(table)
        # The rows last searched. Samplers ask about them once for each class.
        self._among = np.arange(len(table)), self.points
        # By the number of clusters. Classes share them.
        self.clusterings: dict[int, Clusters] = {}

    @functools.cached_property
    def spread(self) -> Floats:
        return self.points.spread()

    def __sklearn_clone__(self) -> Self:
        return self

    def nearest(self, among: Ints, rows: Ints, k: int) -> tuple[Floats, Ints]:
        """Positions in `among`. A row that is there comes first, even before its duplicates."""
        if not np.array_equal(among, self._among[0]):
            self._among = among, self.points.take(among)
        distances, found = self._among[1].nearest(self.points.take(rows), k)
        places = np.full(len(self.points), -1)
        places[among] = np.arange(len(among))
        own = places[rows]
        astray = np.flatnonzero((own >= 0) & (found[:, 0] != own))
        found[astray, (found[astray] == own[astray, None]).argmax(axis=1)] = found[astray, 0]
        found[astray, 0] = own[astray]
        return distances, found


class Neighbours(KNeighborsClassifier):
    def __init__(self, space: Space, n_neighbors: int, n_jobs: int | None = None) -> None:
        self.space, self.n_neighbors, self.n_jobs = space, n_neighbors, n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        self.rows_, self.y_ = rows_in(X), y
        return self

    def kneighbors(
        self, X: Any, n_neighbors: int | None = None, return_distance: bool = True
    ) -> Any:
        k = min(n_neighbors or self.n_neighbors, len(self.rows_))
        found = self.space.nearest(self.rows_, rows_in(X), k)
        return found if return_distance else found[1]

    def predict(self, X: Any) -> Ints:
        """The commonest class among the other rows nearby."""
        classes = self.y_[self.kneighbors(X, self.n_neighbors + 1, False)[:, 1:]]
        return np.eye(self.y_.max() + 1)[classes].sum(axis=1).argmax(axis=1)


class Clusters(BaseEstimator):
    """Stands in for k-means, with clusters that are known already."""

    def __init__(self, labels: Ints, n_clusters: int) -> None:
        self.labels, self.n_clusters = labels, n_clusters

    def fit(self, X: Any) -> Self:
        return self

    def fit_predict(self, X: Any) -> Ints:
        return self.labels

    predict = fit_predict


def rows_in(lines: Any) -> Ints:
    """The row that each line of the identity matrix stands for."""
    lines.sort_indices()
    return lines.indices[lines.indptr[:-1]]


def kept_by(sampler: Any, table: Table) -> Table:
    sampler.fit_resample(sparse.identity(len(table), format="csr"), table.y)
    return table.take(np.sort(sampler.sample_indices_))


def mixtures_by(sampler: Any, table: Table, rows: Ints, points: Any = None) -> tuple[Ints, Floats]:
    """For each new row: its nearer and its farther parent, and the farther one's part in it.

    The sampler sees only `rows`. Their sparse `points` go after the identity matrix, for a sampler
    that measures some distances itself.
    """
    entries = np.ones(len(rows)), rows, np.arange(len(rows) + 1)
    lines, unit = sparse.csr_matrix(entries, (len(rows), len(table))), 1.0
    if points is not None:
        unit = 2.0**-40
        lines = sparse.hstack([lines * unit, points], format="csr")
    made = sparse.csr_matrix(sampler.fit_resample(lines, table.y[rows])[0])[
        len(rows) :, : len(table)
    ]
    ends = np.column_stack([made.indptr[:-1], made.indptr[1:] - 1])
    ends = np.take_along_axis(ends, np.argsort(-made.data[ends], axis=1), axis=1)
    return made.indices[ends].astype(np.intp), made.data[ends[:, 1]] / unit


def with_mixtures(table: Table, parents: Ints, parts: Floats) -> Table:
    """Numbers lie between the parents'. Labels, and numbers that one lacks, are the nearer's."""
    values, (nearer, farther) = {}, np.ascontiguousarray(parents.T)
    for column in table.inputs:
        if column.kind.is_number:
            near, far = column.values.take(nearer), column.values.take(farther)
            np.copyto(far, near, where=np.isnan(far))
            values[column.name] = near + parts * (far - near)
    return table.with_synthetic(values, parents)
