"""Showing a fitted model."""

from collections.abc import Mapping
from typing import Any

from pukeko.core.errors import SpecError, suggestion
from pukeko.core.parameters import given_options
from pukeko.reports.gains import Gains
from pukeko.reports.model import Summary
from pukeko.reports.report import Report
from pukeko.reports.risk import Risk
from pukeko.reports.tree import Nodes, Rules
from pukeko.toolkit.trees.view import TreeView
from pukeko.workbench.model_files import as_model
from pukeko.workbench.reading import Data, as_test_rows, read_like

TREE_VIEWS = {"tree": Nodes, "rules": Rules, "gains": Gains, "risk": Risk}


def show(
    model: Any,
    view: str | None = None,
    data: Data | None = None,
    *,
    reading: Mapping[str, Any] | None = None,
    **options: Any,
) -> Report:
    """Give a model's `summary`, or a tree's `tree`, `rules`, `gains` or `risk`.

    With `data`, a tree's figures are those of these rows. `tree` takes `depth`, and `gains`
    takes `target_class`, `profits` and `percentiles`.
    """
    model = as_model(model)
    view = view or ("summary" if data is None else "tree")
    if view == "summary":
        if data is not None:
            raise SpecError("The summary is of training. For other rows, choose another view.")
        return Summary(model, **given_options(options, Summary, "The summary"))
    if view not in TREE_VIEWS:
        advice = suggestion(view, ["summary", *TREE_VIEWS])
        raise SpecError(f"There is no view called {view!r}. {advice}")
    options, rows = given_options(options, TREE_VIEWS[view], f"The {view} view"), None
    if data is not None:
        table = read_like(data, model.schema_, model.provenance_["reading"], reading or {})
        rows = as_test_rows(table, model.schema_)
    return TREE_VIEWS[view](TreeView(model, rows), **options)
