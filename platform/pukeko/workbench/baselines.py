"""What a model keeps of its training rows, to set later rows against."""

import contextlib
from typing import Any

import numpy as np

from pukeko.core.errors import PukekoError
from pukeko.core.monitor import collected_notes
from pukeko.core.threads import map_columns
from pukeko.data.column import Column
from pukeko.data.table import Table
from pukeko.evaluation.stability import Spread, stability_parts
from pukeko.roles.building import build
from pukeko.roles.classifier import Classifier
from pukeko.roles.meta_classifier import deciding_part
from pukeko.toolkit.design import Terms
from pukeko.toolkit.trees.model import TreeModel

ROWS_SCORED, ROWS_REFITTED, FEW_SCORES = 5_000, 30_000, 30
NOTICEABLE = 0.05


def baseline_of(model: Any, table: Table, *, was_learned: bool) -> dict[str, Any]:
    present = [own for own in table.inputs if own.name in model.schema_.places]
    with collected_notes():
        is_simple = _is_simple(model)
        rows = table if is_simple else table.sample(ROWS_SCORED)
        scores = score_of(model, rows)
        spread = Spread.of(scores, rows.weights)
        if was_learned and not is_simple and len(np.unique(scores.values)) > FEW_SCORES:
            with contextlib.suppress(PukekoError):
                spread = _held_out(model, table.sample(ROWS_REFITTED)) or spread
        return {
            "columns": map_columns(lambda own: Spread.of(own, table.weights), present, len(table)),
            "score": spread,
        }


def score_of(model: Any, table: Table) -> Column:
    """The positive class's probability; with more classes, the prediction; or the estimate."""
    if not isinstance(model, Classifier):
        return Column.numeric("prediction", model.estimate(table))
    found, classes = model.classify(table), model.schema_.classes
    if (positive := model.provenance_["positive"]) is None:
        return Column.nominal("prediction", found.decisions, classes)
    return Column.numeric(
        f"p_{positive}", found.probabilities[:, classes.index(positive)].round(12)
    )


def _is_simple(model: Any) -> bool:
    """Others are slow to score, and may be far surer of their own rows than of any new ones."""
    core, _ = deciding_part(model)
    is_linear = isinstance(getattr(core, "terms_", None), Terms)
    return isinstance(core, TreeModel) or hasattr(core, "card_") or is_linear


def _held_out(model: Any, table: Table) -> Spread | None:
    """A twin's scores for rows that it has not seen, if they are unlike those for its own."""
    [fold] = build(f"holdout(test={1 / 3})").divide(table)
    seen, unseen = fold.training_rows(table), fold.test_rows(table)
    twin = build(model).learn(seen)
    twin.provenance_ = model.provenance_
    spread = Spread.of(score_of(twin, unseen), unseen.weights)
    own = spread.counted(score_of(twin, seen), seen.weights)
    return spread if stability_parts(spread.counts, own).sum() > NOTICEABLE else None
