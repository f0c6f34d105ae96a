from typing import Annotated, ClassVar, Literal

import numpy as np

from pukeko import Classifier, Floats, Kind, Param, Scale, Table, counted, shares, with_parameters
from pukeko.toolkit.neighbours import Points


@with_parameters
class KNN(Classifier):
    """Let the nearest training rows vote, by Euclidean distance.

    The model holds its training rows, and so does its file.
    """

    excused_checks: ClassVar = {"weights": "A row of weight 2 is one neighbour."}

    k: Annotated[int, Param("How many neighbours.", min=1)] = 10
    votes: Annotated[
        Literal["equal", "inverse_distance"], Param("What a neighbour's weight is multiplied by.")
    ] = "equal"
    scale: Scale = True

    def _fit(self, table: Table) -> None:
        self.points_ = Points.of(table)
        self.labels_, self.weights_ = np.array(table.y), np.array(table.weights)

    def _scores(self, table: Table) -> Floats:
        distances, rows = self.points_.nearest(Points.of(table), min(self.k, len(self.points_)))
        votes, n_classes = self.weights_[rows], len(self.seen_classes_)
        if self.votes == "inverse_distance":
            votes = votes / np.maximum(distances, 1e-12)
        cells = np.arange(len(rows))[:, None] * n_classes + self.labels_[rows]
        sums = np.bincount(cells.ravel(), votes.ravel(), len(rows) * n_classes)
        return shares(sums.reshape(-1, n_classes))

    def _check_state(self) -> None:
        points = self.points_
        if points.values.shape[1:] != (len(self.schema_.inputs),) or not len(points):
            raise ValueError("the stored rows do not match the columns")
        if points.n_numbers != sum(field.kind is not Kind.NOMINAL for field in self.schema_.inputs):
            raise ValueError("the stored rows do not match the columns' types")
        if not np.isin(self.labels_, range(len(self.seen_classes_))).all():
            raise ValueError("the stored rows do not match the classes")

    def _summary(self) -> list[str]:
        return [f"The nearest {self.k} of {counted(len(self.points_), 'stored row')} vote."]
