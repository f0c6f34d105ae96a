"""Estimating how well models predict rows that they have not seen."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pukeko.core.declarations import Role
from pukeko.core.display import percent
from pukeko.core.errors import SpecError
from pukeko.core.monitor import collected_notes, note
from pukeko.core.threads import threads
from pukeko.data.conform import conformed
from pukeko.data.guesses import check_bad_class
from pukeko.data.schema import ColumnRole
from pukeko.data.table import Table
from pukeko.evaluation.running import Runner, run_folds
from pukeko.reports.cutoffs import amounts_in
from pukeko.reports.evaluation import Evaluation
from pukeko.roles.building import build
from pukeko.roles.capabilities import check_learnable
from pukeko.roles.component import Component
from pukeko.roles.splits import Fold
from pukeko.toolkit.hazards import share_among
from pukeko.workbench.reading import Data, as_table, as_test_rows, read_like
from pukeko.workbench.training import model_from, suited_to

MOSTLY, TOO_GOOD = 0.9, 0.999

type Models = str | Component | Sequence[str | Component] | Mapping[str, str | Component]


def evaluate(
    data: Data,
    models: Models,
    by: str | Component | None = None,
    *,
    test: Data | None = None,
    test_reading: Mapping[str, Any] | None = None,
    cutoffs: bool = False,
    amount: str | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    runner: Runner | None = None,
    keep_going: bool = False,
) -> Evaluation:
    """Fit and test each model on the same folds.

    `by` is an evaluator's spec: by default `cv`, or `time_split` if the table has a time column.
    With `test`, the models learn from all of `data` and are tested on those rows instead.
    `models` may be a dict, to name them. With `keep_going`, one that fails is put down in the
    result's `failures`. `cutoffs` adds a table of cut-offs, whose costs may be for each unit of
    the column `amount`.
    """
    if by is not None and test is not None:
        raise SpecError("Give an evaluator or a test file, not both.")
    named = named_models(models)
    built, failed = list(named.values()), dict[str, str]()
    with threads(jobs), collected_notes(relay=True) as notes:
        table = suited_to(built, as_table(data).with_seed(seed)).labelled()
        check_learnable(table)
        for model in [] if keep_going else built:
            model.check_table(table)
        if test is None:
            evaluator = evaluator_for(table, by)
            how, testing, folds = str(evaluator), table, evaluator.divide(table)
        else:
            testing = _test_rows(test, table, test_reading or {})
            if (share := share_among(testing, table)) > MOSTLY:
                note(f"{percent(share, 0)} of the test rows are training rows too, which flatters.")
            how, folds = testing.name, [Fold(np.arange(len(testing)), np.arange(len(table)))]
        if cutoffs := cutoffs or amount is not None:
            _check_cutoffs(testing, table.positive, amount)
        runner = runner or Runner()
        with runner.expecting(len(built) * len(folds)):
            results = run_folds(
                built, folds, table, testing, runner, failed if keep_going else None
            )
        if table.positive and how != "training" and any(r["auc"] >= TOO_GOOD for r in results):
            note("An AUC this high may come from a leak. 'pukeko profile' looks for one.")
    notes = list(dict.fromkeys([*table.notes, *notes]))
    names = {str(model): name for name, model in named.items()}
    worked = [model for model in built if str(model) not in failed]
    return Evaluation(table, how, results, notes, worked, names, failed, testing, amount, cutoffs)


def _check_cutoffs(table: Table, positive: str | None, amount: str | None) -> None:
    if not table.classes:
        raise SpecError("Cut-offs need a target of classes.")
    check_bad_class(positive or "", table.classes, "A table of cut-offs")
    if amount is not None:
        amounts_in(table, amount)


def named_models(models: Models) -> dict[str, Any]:
    """Build each model, once. One without a name goes by its spec."""
    if isinstance(models, Table | pd.DataFrame):
        raise SpecError("The data comes first, and then the models.")
    models = [models] if isinstance(models, str | Component) else models
    given = models.items() if isinstance(models, Mapping) else (("", spec) for spec in models)
    by_spec: dict[str, tuple[str, Any]] = {}
    for name, spec in given:
        model = model_from(spec)
        by_spec.setdefault(str(model), (name or str(model), model))
    if not by_spec:
        raise SpecError("Name at least one model to evaluate, such as c45.")
    return dict(by_spec.values())


def evaluator_for(table: Table, by: str | Component | None) -> Any:
    usual = "time_split" if table.column_for(ColumnRole.TIME) else "cv"
    return build(usual if by is None else by, [Role.EVALUATOR])


def holdout_for(table: Table, share: float) -> Any:
    """The evaluator that sets one share aside: the latest rows, if the table has a time."""
    name = "time_split" if table.column_for(ColumnRole.TIME) else "holdout"
    return evaluator_for(table, f"{name}(test={share})")


def _test_rows(test: Data, training: Table, reading: Mapping[str, Any]) -> Table:
    schema = training.schema
    rows = as_test_rows(read_like(test, schema, training.reading, reading), schema)
    return conformed(rows, schema, schema.names)
