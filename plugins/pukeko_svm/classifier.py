import dataclasses
from typing import Annotated, Any, Literal

import numpy as np

from pukeko import (
    DRAWS_ROWS,
    CapabilityError,
    Classifier,
    Floats,
    Fold,
    Param,
    Scale,
    Table,
    counted,
    figure,
    inner_folds,
    parallel_map,
    with_parameters,
)
from pukeko.toolkit.calibration import Sigmoid, calibrated, curves_for
from pukeko.toolkit.distances import total_variance
from pukeko_svm.machine import Kernel, Machine

# Fitting with a kernel takes time that grows faster than the square of the rows.
MOST_ROWS = 25_000
# The curves from margins to probabilities need no more held-out rows than this.
FOLDS, ENOUGH_HELD_OUT = 3, 1000


@with_parameters
class SVM(Classifier):
    """Part the classes by the widest margin, with scikit-learn's solvers.

    Sigmoids that are fitted on held-out rows turn margins into probabilities.
    """

    excused_checks = DRAWS_ROWS

    kernel: Annotated[
        Literal["rbf", "linear", "polynomial"], Param(f"Only linear takes over {MOST_ROWS:,} rows.")
    ] = "rbf"
    c: Annotated[float, Param("The penalty on rows within the margin.", above=0)] = 1.0
    gamma: Annotated[
        float | None, Param("The kernel's scale. None is 1 over the summed variances.", above=0)
    ] = None
    degree: Annotated[int, Param("Of the polynomial kernel.", min=1, max=10)] = 2
    scale: Scale = True

    def check_table(self, table: Table) -> None:
        super().check_table(table)
        if self.kernel != "linear" and len(table) > MOST_ROWS:
            raise CapabilityError(
                f"svm with a kernel takes up to {MOST_ROWS:,} rows, not {len(table):,}. Use "
                'svm(kernel="linear"), balanced_subsets(base=svm) or gradient_boosting.'
            )

    def _fit(self, table: Table) -> None:
        points = table.points()
        gamma = self.gamma or 1 / (total_variance(points) or 1)
        kernel, n_classes = Kernel(self.kernel, gamma, self.degree), len(table.classes)

        def fitted(fold: Fold) -> Machine:
            uses = fold.uses(len(table))
            rows = np.flatnonzero(uses)
            weights = table.weights[rows] * uses[rows]
            return Machine.fit(kernel, self.c, points[rows], table.y[rows], weights, n_classes)

        everything = Fold(np.arange(len(table)), np.arange(len(table)))
        folds = [
            f for f in inner_folds(table, FOLDS) if np.all(f.training_rows(table).class_weights())
        ]
        folds = folds[: ENOUGH_HELD_OUT * FOLDS // len(table) + 1]
        self.machine_, *machines = parallel_map(fitted, [everything, *folds])
        if len({label for fold in folds for label in table.y[fold.test].tolist()}) < n_classes:
            # A class of one or two rows cannot be both learned and held out.
            folds, machines = [everything], [self.machine_]
        margins = np.vstack([m.margins(points[fold.test]) for m, fold in zip(machines, folds)])
        rows = table.take(np.concatenate([fold.test for fold in folds]))
        curves: list[Any] = curves_for(
            Sigmoid, margins, rows.with_class_shares(table.class_weights())
        )
        # By chance, noise can rank backwards, but a wider margin must never count against a class.
        self.curves_ = [dataclasses.replace(c, slope=max(c.slope, 1e-3)) for c in curves]

    def _scores(self, table: Table) -> Floats:
        return calibrated(self.curves_, self.machine_.margins(table.points()))

    def _summary(self) -> list[str]:
        if self.kernel == "linear":
            return [f"A linear boundary for each class against the rest, with c {self.c:g}."]
        vectors = counted(len(self.machine_.vectors), "support vector")
        gamma = self.machine_.kernel.gamma
        return [
            f"{vectors}, with the {self.kernel} kernel, gamma {figure(gamma)} and c {self.c:g}."
        ]
