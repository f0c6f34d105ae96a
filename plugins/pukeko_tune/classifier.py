import itertools
import math
from typing import Annotated, Any, ClassVar

import numpy as np

from pukeko import (
    DRAWS_ROWS,
    Base,
    InnerFolds,
    MetaClassifier,
    Param,
    Prediction,
    Role,
    SpecError,
    Table,
    aligned,
    build,
    figure,
    inner_folds,
    metric_for,
    monitored,
    registry,
    run_folds,
    with_parameters,
)
from pukeko.toolkit.formulas.terms import Values
from pukeko.toolkit.formulas.translation import Answer, Translator

MOST_CANDIDATES = 10_000
C45_GRID: dict[str, list[Any]] = {"confidence": [0.05, 0.25], "min_leaf": [2, 10, 30]}


@with_parameters
class Tune(MetaClassifier):
    """Cross-validate each combination of a grid, and fit the best on all the rows.

    A key is a parameter of the base, or a path to one: `base__confidence` within a
    meta-classifier, `c45__confidence` within a pipeline.
    """

    example: ClassVar = {"grid": {"min_leaf": [2, 10]}, "folds": 2}

    excused_checks = DRAWS_ROWS

    is_wrapper = True

    base: Base = "c45"
    grid: Annotated[
        dict[str, list[Any]] | None,
        Param("The values to try, as {min_leaf: [2, 10]}. Only c45 has a grid without it."),
    ] = None
    metric: Annotated[
        str | None,
        Param("What to judge by. None is cost if there are costs, else auc or accuracy."),
    ] = None
    folds: InnerFolds = 5

    def check_parameters(self) -> None:
        super().check_parameters()
        self._candidates()
        if registry().find(self.metric or "auc", [Role.METRIC]).load().target == "numbers":
            raise SpecError(f"{self.metric} is for a numeric target. Tune by auc or another.")

    def _candidates(self) -> list[Any]:
        grid = self.grid or (C45_GRID if self.fresh("base").spec_name() == "c45" else {})
        if not 0 < math.prod(map(len, grid.values())) * bool(grid) <= MOST_CANDIDATES:
            raise SpecError(
                f"tune needs a grid of 1 to {MOST_CANDIDATES:,} combinations, such as "
                "grid={min_leaf: [2, 10]}."
            )
        paths = [path.replace(".", "__") for path in grid]
        # Going through the spec checks each value as if it had been typed there.
        return [
            build(str(self.fresh("base").set_params(**dict(zip(paths, values)))))
            for values in itertools.product(*grid.values())
        ]

    def _fit(self, table: Table) -> None:
        entry = registry().find(metric_for(self.metric, table), [Role.METRIC])
        candidates, self.metric_ = self._candidates(), entry.name
        # Held-out rows stand for the population, whatever resampling came before.
        tested = table
        if table.true_shares is not None:
            real = table.take(table.origins.first_copies())
            factors = np.divide(table.true_shares, np.maximum(real.class_weights(), 1e-300))
            tested = table.changed(weights=table.weights * factors[table.y] * real.weights.sum())
        with monitored(on_note=lambda _: None):
            results = run_folds(candidates, inner_folds(table, self.folds), table, tested)
        self.trials_ = {result.model: result[entry.name] for result in results}
        sign = 1 if entry.load().higher_is_better else -1
        merits = sign * np.array([result[entry.name] for result in results])
        self.members_ = [candidates[np.nan_to_num(merits, nan=-np.inf).argmax()].learn(table)]
        self.correction_ = self.members_[0].correction_

    def _classify(self, table: Table) -> Prediction:
        return self.members_[0].classify(table)

    def answer(self, columns: Values, translator: Translator) -> Answer:
        return translator.classified(self.members_[0], columns)

    def details(self) -> dict[str, Any]:
        return {"best": str(self.members_[0]), "metric": self.metric_, "trials": self.trials_}

    def _summary(self) -> list[str]:
        rows = [[spec, figure(value)] for spec, value in self.trials_.items()]
        return [
            *aligned([["Candidate", self.metric_], *rows]),
            *self.members_[0].summary_as_part("The best, "),
        ]
