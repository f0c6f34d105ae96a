from typing import Annotated

import numpy as np
from sklearn.cluster import KMeans

from pukeko import (
    DRAWS_ROWS,
    Classifier,
    Floats,
    Param,
    Scale,
    Table,
    counted,
    figure,
    with_parameters,
)
from pukeko.toolkit.design import Design
from pukeko.toolkit.distances import count_distinct, squared_distances, total_variance
from pukeko.toolkit.logistic import fit_logistic, one_hot, probabilities_of


@with_parameters
class RBFNetwork(Classifier):
    """Cluster each class by k-means, and fit a logistic regression on nearness to the centres."""

    excused_checks = DRAWS_ROWS

    clusters: Annotated[int, Param("Centres for each class.", min=1, max=1000)] = 8
    width: Annotated[
        float, Param("A unit's radius, over the rows' usual distance from their centre.", above=0)
    ] = 1.0
    ridge: Annotated[float, Param("The penalty on each squared output weight.", min=0)] = 1e-3
    scale: Scale = True

    def _fit(self, table: Table) -> None:
        points, centres, squares = table.points(), [], 0.0
        for index in range(len(table.classes)):
            own, weights = points[table.y == index], table.weights[table.y == index]
            size = min(self.clusters, (len(weights) + 1) // 2, count_distinct(own[:1000]))
            clusters = KMeans(size, max_iter=30, random_state=table.seed % 2**32).fit(
                own, None, weights
            )
            centres.append(clusters.cluster_centers_)
            squares += clusters.inertia_
        self.centres_ = np.vstack(centres)
        usual = max(squares / table.weights.sum(), 0.1 * total_variance(points)) or 1.0
        self.radius_ = self.width * float(np.sqrt(usual))
        targets = one_hot(table.y, len(table.classes))
        fit = fit_logistic(self._units(points), targets, table.weights, self.ridge)
        self.coefficients_ = fit.coefficients

    def _units(self, points: Floats) -> Design:
        return Design.of(np.exp(squared_distances(points, self.centres_) / (-2 * self.radius_**2)))

    def _scores(self, table: Table) -> Floats:
        return probabilities_of(self._units(table.points()), self.coefficients_)

    def _summary(self) -> list[str]:
        units = counted(len(self.centres_), "Gaussian unit")
        return [f"{units} of radius {figure(self.radius_)}, under a logistic regression."]
