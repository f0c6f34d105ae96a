"""Saving a workspace and opening it again. It names its data file, and does not hold the rows."""

import dataclasses
from pathlib import Path
from typing import Any

import numpy as np

from pukeko.core.errors import DataError, ModelFileError, SpecError
from pukeko.core.files import PathLike
from pukeko.core.monitor import collected_notes, note
from pukeko.core.registry import registry
from pukeko.data.fingerprint import fingerprint
from pukeko.data.table import Table
from pukeko.evaluation.outcome import Outcome
from pukeko.evaluation.results import Result
from pukeko.reports.evaluation import Evaluation
from pukeko.roles.building import build
from pukeko.workbench.archives import opened_archive, write_archive
from pukeko.workbench.catalogue import packages_behind
from pukeko.workbench.training import suited_to
from pukeko.workbench.workspaces.hand_tree import HandTree
from pukeko.workbench.workspaces.tasks import Dataset
from pukeko.workbench.workspaces.trial import Trial
from pukeko.workbench.workspaces.workspace import Workspace

ENDING = ".workspace"


def open_any(source: str, **options: Any) -> Workspace:
    """Open a workspace, or start one on a table."""
    with collected_notes():
        if not source.lower().endswith(ENDING):
            return Workspace.of(source, **options)
    return open_workspace(source)


def save_workspace(workspace: Workspace, path: PathLike) -> None:
    if not str(path).lower().endswith(ENDING):
        raise DataError(f"End a workspace's name in {ENDING}.")
    folder = Path(path).parent
    trials = [
        {
            "number": trial.number,
            "task": dataclasses.replace(trial.task, dataset=trial.task.dataset.seen_from(folder)),
            "data_hash": trial.data_hash,
            "notes": list(trial.evaluation.notes),
            "repeats": [list(map(_stored, folds)) for folds in trial.result.repeats],
        }
        for trial in workspace.trials
    ]
    trees = [[t.dataset.seen_from(folder), t.recipe, t.spec, t.test] for t in workspace.trees]
    about = {"dataset": workspace.dataset.seen_from(folder), "recipe": workspace.recipe}
    specs = [
        *workspace.recipe,
        *(t.spec for t in workspace.trials),
        *(t.task.specs[0] for t in workspace.trees),
    ]
    about["requires"] = packages_behind(specs)
    write_archive(path, "workspace", about | {"trials": trials, "trees": trees})
    workspace.mark_saved(Path(path))


def open_workspace(path: PathLike) -> Workspace:
    folder, tables = Path(path).parent, dict[str, Table]()

    def located(stored: Dataset) -> tuple[Dataset, Table]:
        dataset = stored.found_from(folder)
        if repr(dataset) not in tables:
            try:
                with collected_notes():
                    tables[repr(dataset)] = dataset.read()
            except DataError as error:
                raise ModelFileError(f"its data cannot be read as before. {error}") from None
        return dataset, tables[repr(dataset)]

    with opened_archive(path, "workspace") as stored:
        try:
            registry().require(stored["requires"])
        except SpecError as error:
            raise ModelFileError(str(error)) from None
        workspace = Workspace(*located(stored["dataset"]), stored["recipe"])
        workspace.trials = [_trial(own, *located(own["task"].dataset)) for own in stored["trials"]]
        workspace.trees = [HandTree(*located(dataset), *rest) for dataset, *rest in stored["trees"]]
    workspace.mark_saved(Path(path))
    return workspace


def _stored(outcome: Outcome) -> dict[str, Any]:
    own = {f.name: getattr(outcome, f.name) for f in dataclasses.fields(outcome) if f.init}
    return own | {"baseline": outcome.baseline[0]}


def _trial(stored: dict[str, Any], dataset: Dataset, table: Table) -> Trial:
    task = dataclasses.replace(stored["task"], dataset=dataset)
    repeats = [
        [
            Outcome(**o | {"baseline": np.broadcast_to(o["baseline"], o["outputs"].shape)})
            for o in folds
        ]
        for folds in stored["repeats"]
    ]
    models, result = [build(task.specs[0])], Result(task.specs[0], repeats)
    with collected_notes():
        table = suited_to(models, table).labelled()
    if fingerprint(table) != stored["data_hash"]:
        note(f"{dataset.source} has changed. Saved runs keep their figures, and trees are regrown.")
    # Any figure that cannot be worked out fails now, as damage to the file.
    _ = result.metrics
    return Trial(
        stored["number"],
        task,
        Evaluation(table, task.by, [result], stored["notes"], models),
        stored["data_hash"],
    )
