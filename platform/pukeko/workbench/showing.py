"""Showing a fitted model."""

from typing import Any

from pukeko.reports.model import ModelSummary
from pukeko.reports.report import Report
from pukeko.workbench.model_files import as_model


def show(model: Any, view: str = "summary") -> Report:
    return ModelSummary(as_model(model))
