"""Showing a fitted model."""

import inspect
from collections.abc import Mapping
from typing import Any

from pukeko.core.errors import SpecError, suggestion
from pukeko.core.parameters import given_options
from pukeko.data.conform import conformed
from pukeko.data.costs import CostsLike
from pukeko.data.guesses import check_bad_class
from pukeko.data.table import Table
from pukeko.evaluation.running import outcome_of
from pukeko.reports.cutoffs import Cutoffs
from pukeko.reports.gains import Gains
from pukeko.reports.importance import Importance
from pukeko.reports.model import Summary
from pukeko.reports.report import Report
from pukeko.reports.risk import Risk
from pukeko.reports.tree import Nodes, Rules
from pukeko.toolkit.trees.view import TreeView
from pukeko.workbench.model_files import as_model
from pukeko.workbench.reading import Data, as_test_rows, read_like


def _cutoffs(
    model: Any, rows: Table, *, amount: str | None = None, costs: CostsLike | None = None
) -> Cutoffs:
    rows = rows if costs is None else rows.with_costs(costs)
    check_bad_class(rows.positive or "", rows.classes, "A table of cut-offs")
    return Cutoffs.of(outcome_of(model, rows), rows, model, amount)


OF_TREES = {"tree": Nodes, "rules": Rules, "gains": Gains, "risk": Risk}
ON_ROWS = {"importance": Importance, "cutoffs": _cutoffs}
VIEWS: dict[str, Any] = {"summary": Summary, **OF_TREES, **ON_ROWS}


def show(
    model: Any,
    view: str | None = None,
    data: Data | None = None,
    *,
    reading: Mapping[str, Any] | None = None,
    **options: Any,
) -> Report:
    """Give a model's `summary`, or a tree's `tree`, `rules`, `gains` or `risk`.

    Any model has the views `importance`, which takes `metric` and `repeats`, and `cutoffs`, which
    takes `amount` and `costs`. Both need `data`.
    With `data`, a tree's figures are those of these rows. `tree` takes `depth`, and `gains`
    takes `target_class`, `profits` and `percentiles`.
    """
    model = as_model(model)
    kind, options = view_named(view, data is not None, options)
    if kind is Summary:
        return Summary(model)
    rows = None
    if data is not None:
        table = read_like(data, model.schema_, model.provenance_["reading"], reading or {})
        rows = as_test_rows(table, model.schema_)
        if kind in ON_ROWS.values():
            rows = conformed(rows, model.schema_, [*model.columns_read(), *_amount(options, rows)])
            terms = {name: model.provenance_[name] for name in ("positive", "costs", "seed")}
            return kind(model, rows.changed(**terms), **options)
    return kind(TreeView(model, rows), **options)


def _amount(options: Mapping[str, Any], rows: Table) -> list[str]:
    return [rows[options["amount"]].name] if "amount" in options else []


def view_named(view: str | None, has_data: bool, options: Mapping[str, Any]) -> tuple[Any, Any]:
    """Find a view, and check the options that it is given."""
    view = view or ("tree" if has_data else "summary")
    if view not in VIEWS:
        raise SpecError(f"There is no view called {view!r}. {suggestion(view, VIEWS)}")
    if view == "summary" and has_data:
        raise SpecError("The summary is of training. For other rows, choose another view.")
    if view in ON_ROWS and not has_data:
        raise SpecError(
            f"The {view} view needs --data: rows with a target that the model has not seen."
        )
    for name in (name for name, value in options.items() if value is not None):
        takers = [own for own, kind in VIEWS.items() if name in inspect.signature(kind).parameters]
        if takers and view not in takers:
            raise SpecError(f"The option {name!r} is for --view {takers[0]}, not for {view}.")
    return VIEWS[view], given_options(options, VIEWS[view], f"The {view} view")
