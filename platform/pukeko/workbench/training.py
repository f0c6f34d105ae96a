"""Fitting a model on all of a table."""

from collections.abc import Sequence
from typing import Any

from pukeko.core.declarations import MODELS, Role
from pukeko.core.errors import SpecError
from pukeko.core.monitor import progress
from pukeko.core.threads import threads
from pukeko.data.assembly import with_numeric_target
from pukeko.data.counts import uncounted
from pukeko.data.fingerprint import fingerprint
from pukeko.data.table import Table
from pukeko.roles.building import build
from pukeko.roles.component import Component
from pukeko.workbench.baselines import baseline_of
from pukeko.workbench.reading import Data, as_table


def train(
    data: Data, model: str | Component, *, seed: int | None = None, jobs: int | None = None
) -> Any:
    """Give a fitted copy of a model, which `save` can store."""
    built = model_from(model)
    with threads(jobs):
        table = suited_to([built], as_table(data).with_seed(seed))
        with progress("Training"):
            built.fit(table)
            built.provenance_["baseline"] = baseline_of(built, table.labelled(), was_learned=True)
    built.provenance_["data_hash"] = fingerprint(table)
    return built


def model_from(spec: str | Component) -> Any:
    return build(spec, MODELS)


def suited_to(models: Sequence[Component], table: Table) -> Table:
    """Let regressors overrule the guess that a target is classes, and spell out any counts."""
    regressors = [model for model in models if model.role is Role.REGRESSOR]
    if 0 < len(regressors) < len(models):
        raise SpecError(
            f"{regressors[0]} predicts a number, so it cannot be set beside classifiers. "
            "Its baseline is zero_r_regressor."
        )
    return uncounted(with_numeric_target(table) if regressors else table)
