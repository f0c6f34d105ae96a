import warnings
from typing import Annotated, Any, Literal

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from pukeko import (
    Floats,
    Ints,
    Param,
    Table,
    aligned,
    check_cancelled,
    figure,
    library_threads,
    ratio,
    with_parameters,
)
from pukeko.toolkit.balancing import Undersampler, kept_by_cluster
from pukeko.toolkit.distances import count_distinct, squared_distances
from pukeko.toolkit.neighbours import Points

# Mixtures and silhouettes are found on samples, so that memory grows only with the rows.
ROWS_FITTED, ROWS_COMPARED = 5000, 2000
MOST_COLUMNS_FOR_FULL = 30
# Counts and 0/1 columns are constant within many a cluster, which would make it infinitely thin.
LEAST_VARIANCE = 0.01


@with_parameters
class GMMUSA(Undersampler):
    """Fit a Gaussian mixture to each larger class, and drop rows from its components' centres.

    The number of components is that of the best silhouette. Each gives up rows in proportion to
    its size. Covariances are diagonal past 30 columns and labels.

    Han, X., Jia, N. and Zhu, N. A Gaussian mixture undersampling algorithm for imbalanced credit
    data.
    """

    max_clusters: Annotated[int, Param("The most components to try.", min=2, max=100)] = 8
    removal: Annotated[
        Literal["nearest", "probability"],
        Param("Drop those nearest the centre first, or only more probably."),
    ] = "nearest"

    def _resample(self, table: Table) -> Table:
        self.classes_thinned_: dict[str, dict[str, Any]] = {}
        return super()._resample(table)

    def _kept(self, table: Table, rows: Ints, size: int) -> Ints:
        points, rng = Points.scaled(table).take(rows).spread(), table.rng()
        sample = points[rng.permutation(len(rows))[:ROWS_FITTED]]
        with library_threads(1):
            mixtures = self._mixtures(sample, table.seed % 2**32)
            compared = sample[:ROWS_COMPARED]
            gaps = np.sqrt(squared_distances(compared, compared))
            widths = {k: silhouette(gaps, m.predict(compared)) for k, m in mixtures.items()}
        clusters, centres = np.zeros(len(rows), np.intp), points.mean(axis=0, keepdims=True)
        if mixtures:
            best = mixtures[max(widths, key=widths.__getitem__)]
            clusters, centres = best.predict(points), best.means_
        merits = np.linalg.norm(points - centres[clusters], axis=1)
        if self.removal == "probability":
            # Exponential races draw without replacement, in proportion to the distance.
            merits = merits / rng.exponential(size=len(rows))
        kept = kept_by_cluster(clusters, merits, size)
        self.classes_thinned_[table.classes[table.y[rows[0]]]] = {
            "silhouettes": widths,
            "rows": np.bincount(clusters, minlength=len(centres)).tolist(),
            "kept": np.bincount(clusters[kept], minlength=len(centres)).tolist(),
        }
        return kept

    def _mixtures(self, sample: Floats, seed: int) -> dict[int, Any]:
        most = min(self.max_clusters, count_distinct(sample), len(sample) - 1)
        shape = "full" if sample.shape[1] <= MOST_COLUMNS_FOR_FULL else "diag"
        mixtures = {}
        for k in range(2, most + 1):
            check_cancelled()
            mixture = GaussianMixture(k, covariance_type=shape, reg_covar=LEAST_VARIANCE, tol=0.01)
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                mixtures[k] = mixture.set_params(random_state=seed).fit(sample)
        return mixtures

    def details(self) -> dict[str, Any]:
        return {"clusters": self.classes_thinned_}

    def _summary(self) -> list[str]:
        lines = super()._summary()
        for label, found in self.classes_thinned_.items():
            tried = ", ".join(f"{k}: {figure(width)}" for k, width in found["silhouettes"].items())
            sizes = enumerate(zip(found["rows"], found["kept"]), start=1)
            rows = [[str(number), f"{n:,}", f"{kept:,}"] for number, (n, kept) in sizes]
            lines += ["", f"Silhouettes of {label}, by components: {tried or 'too few rows'}."]
            lines += aligned([["Cluster", "Rows", "Kept"], *rows], ">")
        return lines


def silhouette(distances: Floats, clusters: Ints) -> float:
    """The mean silhouette width. One cluster alone gets the worst."""
    _, clusters, sizes = np.unique(clusters, return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        return -1.0
    is_own = np.eye(len(sizes), dtype=np.bool_)[clusters]
    sums = distances @ is_own
    within = ratio(sums[is_own], sizes[clusters] - 1)
    between = np.where(is_own, np.inf, sums / sizes).min(axis=1)
    widths = ratio(between - within, np.maximum(within, between))
    return float((widths * (sizes[clusters] > 1)).mean())
