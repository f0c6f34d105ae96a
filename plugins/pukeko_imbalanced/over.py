"""The samplers that add rows to the smaller classes."""

from typing import Annotated, Any

import numpy as np
from imblearn import over_sampling
from scipy import sparse
from sklearn.cluster import KMeans

from pukeko import Floats, Ints, Param, Table, library_threads, note, with_parameters
from pukeko.toolkit.balancing import Balancer
from pukeko.toolkit.distances import count_distinct
from pukeko_imbalanced.adapter import (
    Clusters,
    Neighbours,
    Space,
    kept_by,
    mixtures_by,
    with_mixtures,
)

# A cluster's density is found from all the pairs in it, so large tables get more clusters.
FEWEST_CLUSTERS, ROWS_PER_CLUSTER, ROWS_CLUSTERED = 8, 500, 20_000


class RandomOver(Balancer):
    """Copy rows of the smaller classes at random."""

    def _resample(self, table: Table) -> Table:
        if not (sizes := self._sizes_wanted(table, growing=True)):
            return table
        sampler = over_sampling.RandomOverSampler(sampling_strategy=sizes)
        return kept_by(sampler.set_params(random_state=table.seed % 2**32), table)


@with_parameters
class SMOTE(Balancer):
    """Make rows of the smaller classes, each between a row and a near one of its class.

    A new row has the labels of its nearer parent. A class of one row is copied.

    Chawla, N. et al. (2002). SMOTE: synthetic minority over-sampling technique. Journal of
    Artificial Intelligence Research 16, 321-357.
    """

    k: Annotated[int, Param("How many neighbours a partner is drawn from.", min=1, max=1000)] = 5

    def _resample(self, table: Table) -> Table:
        if not (sizes := self._sizes_wanted(table, growing=True)):
            return table
        space = Space(table)
        made = [self._mixtures(table.reseeded(at), space, at, size) for at, size in sizes.items()]
        return with_mixtures(table, *map(np.concatenate, zip(*made)))

    def _mixtures(self, table: Table, space: Space, index: int, size: int) -> tuple[Ints, Floats]:
        rows = np.flatnonzero(table.y == index)
        if len(rows) == 1 or not table.inputs:
            copied = np.resize(rows, size - len(rows))
            return np.column_stack([copied, copied]), np.zeros(len(copied))
        neighbours = Neighbours(space, min(self.k + 1, len(rows)))
        shared = {"sampling_strategy": {index: size}, "random_state": table.seed % 2**32}
        if variant := self._variant(table, neighbours, index):
            (sampler, points), everyone = variant, np.arange(len(table))
            try:
                with np.errstate(invalid="ignore"):
                    made = mixtures_by(sampler.set_params(**shared), table, everyone, points)
            except (RuntimeError, ValueError):
                # This is how they say that no row is of the kind that they start from.
                made = rows[:0], rows[:0]
            if len(made[0]):
                return made
            note(
                f"{self.spec_name()} found no row of {table.classes[index]!r} to start from, so "
                "it made rows as smote does."
            )
        # The sampler insists on a second class, but makes no use of it.
        seen = np.append(rows, (table.y != index).argmax())
        return mixtures_by(over_sampling.SMOTE(k_neighbors=neighbours, **shared), table, seen)

    def _variant(self, table: Table, neighbours: Neighbours, index: int) -> Any:
        """Another sampler than the plain one, and any points that it needs."""
        return None


@with_parameters
class BorderlineSMOTE(SMOTE):
    """As smote, but starting only from rows whose neighbours are mostly, not all, of other classes.

    Han, H., Wang, W. and Mao, B. (2005). Borderline-SMOTE. ICIC, 878-887.
    """

    m: Annotated[int, Param("How many neighbours tell a border.", min=1, max=1000)] = 10

    def _variant(self, table: Table, neighbours: Neighbours, index: int) -> Any:
        around = Neighbours(neighbours.space, min(self.m + 1, len(table)))
        return over_sampling.BorderlineSMOTE(k_neighbors=neighbours, m_neighbors=around), None


class ADASYN(SMOTE):
    """As smote, but starting more often from rows that have more neighbours of other classes.

    He, H. et al. (2008). ADASYN: adaptive synthetic sampling approach for imbalanced learning.
    IJCNN, 1322-1328.
    """

    def _variant(self, table: Table, neighbours: Neighbours, index: int) -> Any:
        return over_sampling.ADASYN(n_neighbors=neighbours), None


@with_parameters
class KMeansSMOTE(SMOTE):
    """As smote, but only within clusters that are rich in the class, and most in sparse ones.

    Douzas, G., Bacao, F. and Last, F. (2018). Improving imbalanced learning through a heuristic
    oversampling method based on k-means and SMOTE. Information Sciences 465, 1-20.
    """

    clusters: Annotated[int | None, Param("None suits it to the table.", min=1, max=10_000)] = None

    def _variant(self, table: Table, neighbours: Neighbours, index: int) -> Any:
        space, is_own = neighbours.space, table.y == index
        size = self.clusters or max(FEWEST_CLUSTERS, int(is_own.sum()) // ROWS_PER_CLUSTER)
        if size not in space.clusterings:
            space.clusterings[size] = _clusters(space.spread, size, table)
        sampler = over_sampling.KMeansSMOTE(
            k_neighbors=neighbours,
            kmeans_estimator=space.clusterings[size],
            cluster_balance_threshold=float(is_own.mean()),
            # The usual exponent, the number of columns, leaves nearly all to one cluster.
            density_exponent=min(space.spread.shape[1], 4),
        )
        # Only the class's own rows are measured.
        own = sparse.csr_matrix(space.spread[is_own])
        starts = own.indptr[np.append(0, is_own.cumsum())]
        return sampler, sparse.csr_matrix((own.data, own.indices, starts), space.spread.shape)


def _clusters(points: Floats, size: int, table: Table) -> Clusters:
    sample = points[table.rng().permutation(len(table))[:ROWS_CLUSTERED]]
    size = min(size, count_distinct(sample))
    with library_threads(1):
        means = KMeans(size, max_iter=30, random_state=table.seed % 2**32, copy_x=False).fit(sample)
    return Clusters(means.predict(points), size)
