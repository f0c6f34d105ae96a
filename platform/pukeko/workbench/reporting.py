"""Writing reports as one HTML page."""

import importlib.metadata
import platform
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pukeko.core.files import PathLike, check_not_binary, written_whole
from pukeko.core.monitor import collected_notes, progress
from pukeko.data.fingerprint import fingerprint
from pukeko.reports.document import Block, Grid, Heading, Lines, Paragraph, Picture
from pukeko.reports.evaluation import Evaluation
from pukeko.reports.experiment import Experiment
from pukeko.reports.model import Summary
from pukeko.reports.report import Report
from pukeko.roles.pipeline import last_step, steps_of
from pukeko.toolkit.trees.model import TreeModel
from pukeko.workbench.exporting import export
from pukeko.workbench.training import train

LIBRARIES = ("pukeko", "numpy", "numba", "scipy", "scikit-learn")
LEVELS_DRAWN, MOST_TREES = 2, 3


def report(
    reports: Report | Mapping[str, Report],
    output: PathLike,
    *,
    title: str = "pukeko report",
    recipe: Sequence[str] = (),
) -> None:
    """Write a self-contained page. `recipe` is the command or the flow that repeats the run."""
    from pukeko.reports.html import as_html

    check_not_binary(output, "HTML")
    sections = {"": reports} if isinstance(reports, Report) else reports
    with progress("Writing the report"):
        blocks = [block for name, own in sections.items() for block in _section(name, own)]
        page = as_html(title, [*blocks, *_provenance(sections.values(), recipe)])
    with written_whole(output) as file:
        file.write(page.encode())


def _section(name: str, own: Report) -> Iterator[Block]:
    if name:
        yield Heading(name, is_major=True)
    yield from own.page_blocks()
    for model in _trees_of(own):
        yield Heading(f"{model}, on all the training rows")
        yield Picture(str(model), export(model, "svg", depth=LEVELS_DRAWN))
    yield from (Paragraph(f"Note: {note}") for note in own.notes)


def _trees_of(own: Report) -> list[Any]:
    if isinstance(own, Summary):
        return [own.model] if isinstance(last_step(own.model), TreeModel) else []
    if not isinstance(own, Evaluation):
        return []
    trees = [m for m in own.models if isinstance(steps_of(m)[-1], TreeModel)]
    with collected_notes():
        return [train(own.table, tree) for tree in trees[:MOST_TREES]]


def _provenance(reports: Any, recipe: Sequence[str]) -> Iterator[Block]:
    evaluations = [
        evaluation
        for own in reports
        for evaluation in (own.evaluations.values() if isinstance(own, Experiment) else [own])
        if isinstance(evaluation, Evaluation)
    ]
    tables = dict.fromkeys(evaluation.table for evaluation in evaluations)
    versions = {name: importlib.metadata.version(name) for name in LIBRARIES}
    for model in (model for evaluation in evaluations for model in evaluation.models):
        versions |= {entry.package or entry.plugin: entry.version for entry in model.entries()}
    yield Heading("To repeat this run", is_major=True)
    if recipe:
        yield Lines(recipe)
    software = ", ".join(f"{name} {version}".strip() for name, version in versions.items())
    rows = [
        ["Data", f"{t.name}, seed {t.seed}, SHA-256 of the table {fingerprint(t)}"] for t in tables
    ]
    yield Grid([], [*rows, ["Software", f"Python {platform.python_version()}, {software}"]], "<")
