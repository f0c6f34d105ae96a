"""A split that a person defines, by cut points or by groups of labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pukeko.core.errors import SpecError
from pukeko.data.frames import seconds_in
from pukeko.data.labels import position
from pukeko.data.schema import Field, Kind
from pukeko.toolkit.trees.splits import SPREAD, Splits, Tests


def defined_split(
    field: Field,
    column: int,
    cuts: Sequence[Any] | None,
    groups: Sequence[Sequence[Any]] | None,
    missing: int | None,
) -> Splits:
    if groups is not None and cuts is None and field.kind.has_labels:
        keys, branches = _grouped(field, groups)
    elif cuts is not None and groups is None and field.kind is not Kind.NOMINAL:
        keys = [*sorted({_cut(field, cut) for cut in cuts}), np.inf]
        branches = list(range(len(keys)))
    else:
        wanted = "groups of labels" if field.kind is Kind.NOMINAL else "cuts"
        raise SpecError(f"{field.name!r} is {field.kind}, so split it by {wanted} alone.")
    n_branches = max(branches, default=0) + 1
    if missing is not None and missing > n_branches:
        raise SpecError(f"Send missing values to a branch from 0 to {n_branches}, not {missing}.")
    if max(n_branches - 1, missing or 0) < 1:
        raise SpecError(f"A split on {field.name!r} needs two branches. Add a cut or a group.")
    arrays = [column], [groups is not None], [len(keys)], keys, branches
    fallbacks = np.array([SPREAD if missing is None else missing])
    return Splits.of(1, np.zeros(1, np.intp), Tests(*map(np.array, arrays)), fallbacks)  # type: ignore[arg-type]


def _grouped(field: Field, groups: Sequence[Sequence[Any]]) -> tuple[list[float], list[int]]:
    """Labels that no group names make one more group."""
    branch_of: dict[int, int] = {}
    for branch, labels in enumerate(groups):
        if not labels:
            raise SpecError(f"Group {branch} of {field.name!r} is empty. Drop it.")
        for label in labels:
            code = position(label, field.labels, f"label of {field.name!r}")
            if branch_of.setdefault(code, branch) != branch:
                raise SpecError(f"The label {label!r} is in two groups. Keep it in one.")
    codes = range(len(field.labels))
    return list(codes), [branch_of.get(code, len(groups)) for code in codes]


def _cut(field: Field, cut: Any) -> float:
    if field.kind is Kind.ORDINAL:
        return position(cut, field.labels, f"label of {field.name!r}")
    try:
        if field.kind is Kind.DATE:
            return float(seconds_in(pd.to_datetime(str(cut), format="ISO8601").to_datetime64()))
        if np.isfinite(number := float(cut)):
            return number
    except ValueError:
        pass
    wanted = "a date such as 2024-03-31" if field.kind is Kind.DATE else "a number"
    raise SpecError(f"A cut of {field.name!r} must be {wanted}, not {cut!r}.")
