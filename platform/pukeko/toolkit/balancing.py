"""What the resamplers that balance classes share."""

from typing import Annotated

import numpy as np

from pukeko.core.monitor import note
from pukeko.core.parameters import Param, with_parameters
from pukeko.data.arrays import Floats, Ints, rarest, ratio
from pukeko.data.table import Table
from pukeko.roles.component import DRAWS_ROWS
from pukeko.roles.resampler import Resampler

FEW_ROWS = 50


@with_parameters
class Balancer(Resampler):
    excused_checks = DRAWS_ROWS

    ratio: Annotated[
        float, Param("The rarest class's size, over the commonest's, to aim at.", above=0, max=1)
    ] = 1.0

    def _sizes_wanted(self, table: Table, *, growing: bool) -> dict[int, int]:
        """Rows for each class that must change. It is the classes' weights that are balanced."""
        weights, rows = table.class_weights(), np.bincount(table.y, minlength=len(table.classes))
        aim = weights.max() * self.ratio if growing else weights[rows > 0].min() / self.ratio
        wanted = np.maximum(np.round(rows * ratio(aim, weights)), rows > 0).astype(np.intp)
        changes = wanted > rows if growing else wanted < rows
        if not growing and changes.any() and wanted.sum() < min(FEW_ROWS, len(table) / 10):
            label = table.classes[rarest(weights)]
            note(f"{self} leaves very few rows, to match {label!r}. Try a lower ratio, or smote.")
        return {int(index): int(wanted[index]) for index in np.flatnonzero(changes)}


class Undersampler(Balancer):
    """Implement `_kept`, which is asked about each class that is too large."""

    def _kept(self, table: Table, rows: Ints, size: int) -> Ints:
        """Choose `size` of `rows`, which are one class's. Give their positions in `rows`."""
        raise self._lacking("_kept")

    def _resample(self, table: Table) -> Table:
        return table.take(self._rows_kept(table))

    def _rows_kept(self, table: Table) -> Ints:
        is_kept = np.ones(len(table), np.bool_)
        for index, size in self._sizes_wanted(table, growing=False).items():
            rows = np.flatnonzero(table.y == index)
            is_kept[rows] = False
            is_kept[rows[self._kept(table.reseeded(index), rows, size)]] = True
        return np.flatnonzero(is_kept)


def kept_by_cluster(clusters: Ints, merits: Floats, size: int) -> Ints:
    """Share `size` among the clusters by their sizes, and keep each one's rows of most merit."""
    sizes = np.bincount(clusters)
    quotas, remainders = np.divmod(sizes * size, len(clusters))
    quotas[np.argsort(-remainders, kind="stable")[: size - quotas.sum()]] += 1
    order = np.lexsort((-merits, clusters))
    places = np.arange(len(order)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return order[places < np.repeat(quotas, sizes)]
