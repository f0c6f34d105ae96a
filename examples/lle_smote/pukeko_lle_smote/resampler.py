from typing import Annotated

import numpy as np
from sklearn.manifold import LocallyLinearEmbedding

from pukeko import Floats, Ints, Param, Table, shares, with_parameters
from pukeko.toolkit.balancing import Balancer
from pukeko.toolkit.neighbours import Points

MOST_EMBEDDED = 2000
# Keeps the weights defined where there are more neighbours than dimensions.
RIDGE = 1e-2


@with_parameters
class LLESMOTE(Balancer):
    """Make rows of the smaller classes between neighbours in a locally linear embedding.

    A new point is written as a mix of the embedded rows around it, and the new row is the same mix
    of those rows. Its labels are the nearest one's.
    """

    k: Annotated[int, Param("How many neighbours.", min=2, max=100)] = 6
    dimensions: Annotated[int, Param("Of the embedding.", min=1, max=100)] = 2

    def _resample(self, table: Table) -> Table:
        points, rng, grown = Points.scaled(table), table.rng(), table
        for index, size in self._sizes_wanted(table, growing=True).items():
            rows = rng.permutation(np.flatnonzero(table.y == index))
            n_new, rows = size - len(rows), rows[:MOST_EMBEDDED]
            if len(rows) <= max(self.k, self.dimensions + 1) or not table.inputs:
                grown = grown.with_synthetic({}, rng.choice(rows, (n_new, 1)))
                continue
            around, parts = self._mixes(points.take(rows).spread(), n_new, rng)
            numbers = [column for column in table.inputs if column.kind.is_number]
            mixed = {own.name: _mixed(own.values[rows[around]], parts) for own in numbers}
            grown = grown.with_synthetic(mixed, rows[around])
        return grown

    def _mixes(self, points: Floats, n: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
        """For each new point: the rows around it, nearest first, and their parts in it."""
        width = min(self.dimensions, points.shape[1])
        embedding = LocallyLinearEmbedding(
            n_neighbors=self.k, n_components=width, eigen_solver="dense"
        )
        flat = Points(np.ascontiguousarray(embedding.fit_transform(points)), width)
        starts = rng.integers(len(flat), size=n)
        partners = flat.nearest(flat, self.k + 1)[1][starts, rng.integers(1, self.k + 1, n)]
        new = flat.values[starts] + rng.random((n, 1)) * (
            flat.values[partners] - flat.values[starts]
        )
        around = flat.nearest(Points(new, width), self.k)[1]
        gaps = flat.values[around] - new[:, None]
        grams = gaps @ gaps.mT
        grams += (RIDGE * np.trace(grams, axis1=1, axis2=2) + 1e-18)[:, None, None] * np.eye(self.k)
        return around, shares(np.linalg.solve(grams, np.ones((n, self.k, 1)))[..., 0])


def _mixed(values: Floats, parts: Floats) -> Floats:
    """Stay within the parents' range. Where one lacks the value, take the nearest's."""
    mixed = np.clip((values * parts).sum(axis=1), values.min(axis=1), values.max(axis=1))
    return np.where(np.isnan(mixed), values[:, 0], mixed)
