import warnings
from typing import Annotated, Literal

import numpy as np
from sklearn import cluster
from sklearn.exceptions import ConvergenceWarning

from pukeko import Floats, Ints, Param, Table, library_threads, with_parameters
from pukeko.toolkit.balancing import Undersampler, kept_by_cluster
from pukeko.toolkit.distances import count_distinct
from pukeko.toolkit.neighbours import Points

# The centres come from a sample of so many rows. Two of the methods compare every pair.
ROWS_CLUSTERED = {"kmeans": 20_000, "affinity": 1000, "agglomerative": 2000}


@with_parameters
class ClusterUnder(Undersampler):
    """Cluster each larger class, and keep rows from each cluster in proportion to its size."""

    method: Annotated[
        Literal["kmeans", "affinity", "agglomerative"],
        Param("k-means, affinity propagation or Ward's method."),
    ] = "kmeans"
    clusters: Annotated[
        int, Param("How many. Affinity propagation finds its own number.", min=1, max=1000)
    ] = 8
    keep: Annotated[
        Literal["random", "central", "outer"], Param("Which of a cluster's rows stay.")
    ] = "random"

    def _kept(self, table: Table, rows: Ints, size: int) -> Ints:
        points, rng = Points.scaled(table).take(rows).spread(), table.rng()
        sample = points[rng.permutation(len(rows))[: ROWS_CLUSTERED[self.method]]]
        labels = self._labels(sample, table.seed % 2**32)
        centres = np.array([sample[labels == label].mean(axis=0) for label in np.unique(labels)])
        width = points.shape[1]
        distances, clusters = Points(centres, width).nearest(Points(points, width), 1)
        merits = {"random": rng.random(len(rows)), "central": -distances, "outer": distances}
        return kept_by_cluster(clusters.ravel(), merits[self.keep].ravel(), size)

    def _labels(self, sample: Floats, seed: int) -> Ints:
        n_distinct = count_distinct(sample)
        if n_distinct < 3:
            return np.unique(sample, axis=0, return_inverse=True)[1]
        size = min(self.clusters, n_distinct)
        method = {
            "kmeans": cluster.KMeans(size, max_iter=30, random_state=seed),
            "affinity": cluster.AffinityPropagation(damping=0.8, random_state=seed),
            "agglomerative": cluster.AgglomerativeClustering(size),
        }[self.method]
        with (
            library_threads(1),
            warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        ):
            return method.fit_predict(sample)
