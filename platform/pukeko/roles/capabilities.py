"""Bridging the gap between a table and what a component takes, or refusing before any work."""

import numpy as np

from pukeko.core.declarations import Handles
from pukeko.core.errors import CapabilityError, DataError, listed
from pukeko.core.registry import registry
from pukeko.data.schema import Kind
from pukeko.data.table import Table
from pukeko.roles.encoding import Encoder

MAX_CLASSES = 1000
# Whole weights are honoured exactly, by repeating rows, up to this many rows for each.
MAX_MEAN_REPEATS = 20


def check_inputs(table: Table, name: str, handles: Handles) -> None:
    if texts := [column.name for column in table.inputs if column.kind is Kind.TEXT]:
        raise CapabilityError(f"{name} cannot learn from the text in {listed(texts)}.")
    numeric = [column.name for column in table.inputs if column.kind.is_number]
    if numeric and Handles.NUMERIC not in handles:
        raise CapabilityError(
            f"{name} needs nominal columns, but {listed(numeric)} "
            f"{'is' if len(numeric) == 1 else 'are'} numeric. Discretize or ignore them, set "
            "their type to nominal, or use a learner that takes numbers."
        )


def check_classes(table: Table, name: str, handles: Handles) -> None:
    target = table.target
    if not target.kind.has_labels:
        raise CapabilityError(
            f"{name} needs classes, but the target {target.name!r} is {target.kind} (continuous). "
            f"Use a regressor{_such_as(name)} or another target, or set its type to nominal."
        )
    if len(table.classes) > MAX_CLASSES:
        raise CapabilityError(
            f"The target {target.name!r} has {len(table.classes):,} classes, past the limit of "
            f"{MAX_CLASSES:,}. If it is an identifier, name another target."
        )
    if Handles.MULTICLASS not in handles and np.count_nonzero(table.class_weights()) > 2:
        raise CapabilityError(
            f"Only binary classification is supported. {name} takes two classes, but "
            f"{target.name!r} has {listed(table.classes)}. --outcome can make two of them."
        )


def _such_as(classifier: str) -> str:
    name = f"{classifier}_regressor"
    return f", such as {name}," if registry().get(name) else ""


def check_numeric_target(table: Table, name: str) -> None:
    target = table.target
    if not target.kind.is_number:
        raise CapabilityError(
            f"{name} predicts a number, but the target {target.name!r} is taken as classes: "
            f"{listed(table.classes, most=5)}. Use a classifier, or set its type to numeric."
        )


def check_learnable(table: Table) -> None:
    """Refuse what is surely the user's mistake, though a fold or a member may run into it."""
    if not table.inputs:
        raise DataError(f"{table.name} has no column to learn from, besides the target.")
    if table.classes and len(present := np.flatnonzero(table.class_weights())) == 1:
        raise DataError(
            f"The target {table.target.name!r} has only one class, "
            f"{table.classes[present[0]]!r}, so there is nothing to learn."
        )


def encoder_for(table: Table, handles: Handles, *, scale: bool) -> Encoder | None:
    impute, one_hot = Handles.MISSING not in handles, Handles.NOMINAL not in handles
    if not (impute or one_hot or scale):
        return None
    return Encoder.learn(table, impute=impute, one_hot=one_hot, scale=scale, ordinals=scale)


def unweighted(table: Table) -> Table:
    """Stand in for weights by repeating rows, or by drawing them in proportion."""
    weights, rows = table.weights, np.arange(len(table))
    if (weights == weights[0]).all():
        return table.changed(weights=np.ones(len(table)))
    if not (weights % 1).any() and weights.mean() <= MAX_MEAN_REPEATS:
        rows = np.repeat(rows, weights.astype(np.intp))
    else:
        rows = np.sort(table.reseeded(0).rng().choice(rows, len(rows), p=weights / weights.sum()))
    return table.take(rows, np.ones(len(rows)))
