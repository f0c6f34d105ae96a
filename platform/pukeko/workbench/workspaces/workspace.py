"""A table, a recipe, the runs so far and the trees grown by hand.

Each method that takes time changes the workspace only when it has succeeded.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from pukeko.core.declarations import PREPARERS
from pukeko.core.errors import DataError, PukekoError, SpecError
from pukeko.core.monitor import check_cancelled, collected_notes
from pukeko.data.fingerprint import fingerprint
from pukeko.data.labels import number_in
from pukeko.data.schema import ColumnRole, Kind
from pukeko.data.table import Table
from pukeko.evaluation.metric import metric_named
from pukeko.reports.evaluation import Evaluation
from pukeko.reports.selection import Selection
from pukeko.roles.building import build
from pukeko.workbench.evaluating import evaluate
from pukeko.workbench.preparing import select
from pukeko.workbench.reporting import report
from pukeko.workbench.workspaces.glances import preview
from pukeko.workbench.workspaces.hand_tree import HandTree
from pukeko.workbench.workspaces.tasks import Dataset, Task
from pukeko.workbench.workspaces.trial import Trial

ROLE_OPTIONS = {role: "ignore" if role == "ignored" else str(role) for role in ColumnRole}
SHARED_ROLES = (ColumnRole.ID, ColumnRole.IGNORED)


@dataclass(eq=False)
class Workspace:
    dataset: Dataset
    table: Table
    # The filters and resamplers that go before every model, and are refitted in each fold.
    recipe: list[str] = field(default_factory=list)
    trials: list[Trial] = field(default_factory=list)
    trees: list[HandTree] = field(default_factory=list)
    path: Path | None = None
    _earlier_recipes: list[list[str]] = field(default_factory=list)
    _saved: Any = ([], [], [])

    @classmethod
    def of(cls, source: str, **options: Any) -> "Workspace":
        dataset = Dataset(source).changed(**options)
        return cls(dataset, dataset.read())

    @property
    def has_unsaved_work(self) -> bool:
        return self._work() != self._saved

    def mark_saved(self, path: Path) -> None:
        self.path, self._saved = path, self._work()

    def _work(self) -> Any:
        return (
            list(self.recipe),
            list(self.trials),
            [tree.spec for tree in self.trees if not tree.is_bare],
        )

    def reread(self, **options: Any) -> None:
        dataset = self.dataset.changed(**options)
        with collected_notes():
            table = dataset.read()
        check_cancelled()
        self.dataset, self.table = dataset, table

    def set_role(self, name: str, role: ColumnRole) -> None:
        old, options = self.table[name], dict[str, Any]()
        if old.role is ColumnRole.TARGET and role is not old.role:
            raise DataError(f"{name!r} is the target. Choose another target first.")
        for own, option in ROLE_OPTIONS.items():
            given = self.dataset.options.get(option)
            if own in SHARED_ROLES:
                options[option] = [n for n in given or () if n != name] + [name] * (own is role)
            elif own is not ColumnRole.INPUT:
                options[option] = name if own is role else None if given == name else given
        if role is ColumnRole.TARGET:
            options |= {"positive": None, "costs": None}
        else:
            options["target"] = self.table.target.name
        self.reread(**options)
        if self.table[name].role is not role:
            # Only a type overrules the guess that a column is an identifier or free text.
            kind = self.table[name].kind
            self.set_type(name, Kind.NOMINAL if kind is Kind.TEXT else kind)

    def set_type(self, name: str, kind: Kind | Sequence[str]) -> None:
        own = str(kind) if isinstance(kind, str) else list(kind)
        self.reread(types=self.dataset.options.get("types", {}) | {name: own})

    def set_costs(self, costs: Sequence[Sequence[Any]]) -> None:
        """From (actual, predicted, cost) entries. Those that are as usual are left out."""
        entries = self.table.with_costs(costs).costs.entries
        unusual = [[a, p, cost] for a, p, cost in entries if cost != (a != p)]
        self.dataset = self.dataset.changed(costs=unusual)
        self.table = self.table.with_costs(unusual)

    def set_recipe(self, specs: Sequence[str]) -> None:
        recipe = [str(build(spec, PREPARERS)) for spec in specs]
        if recipe != self.recipe:
            self._earlier_recipes.append(self.recipe)
            self.recipe = recipe

    def undo_recipe(self) -> None:
        if not self._earlier_recipes:
            raise SpecError("There is no change to undo.")
        self.recipe = self._earlier_recipes.pop()

    def after_recipe(self, spec: str) -> str:
        return " | ".join([*self.recipe, spec])

    def without_recipe(self, spec: str) -> str:
        return spec.removeprefix(self.after_recipe(""))

    def as_models_see(self) -> Table:
        """The table for judging which models suit. A recipe is tried on a sample."""
        try:
            return (
                preview(self.table, self.recipe, len(self.recipe))[0] if self.recipe else self.table
            )
        except PukekoError:
            return self.table

    def evaluate(self, spec: str, by: str | None = None) -> Trial:
        return self.run(Task("evaluate", self.dataset, (self.after_recipe(spec),), by), self.table)

    def run(self, task: Task, table: Table) -> Trial:
        evaluation = evaluate(table, task.specs, task.by)
        result = evaluation.results[0]
        # The figures are worked out on first use, which is not to be while a screen is drawn.
        _ = result.metrics, result.spread, result.classes and result.by_class
        number = max((trial.number for trial in self.trials), default=0) + 1
        task = replace(task, specs=(result.model,), by=evaluation.by)
        trial = Trial(number, task, evaluation, fingerprint(evaluation.table))
        check_cancelled()
        self.trials.append(trial)
        return trial

    def select(self, spec: str, by: str | None = None) -> tuple[Task, Selection]:
        selection = select(self.table, self.after_recipe(spec), by)
        return Task("select", self.dataset, (selection.spec,), selection.by), selection

    def plant(self, spec: str, test: float | str) -> HandTree:
        """Start a tree. It takes the place of any that is still a bare root."""
        if (share := number_in(str(test))) is None:
            raise SpecError(f"The test share must be a number such as 0.3, not {test!r}.")
        tree = HandTree(self.dataset, self.table, tuple(self.recipe), spec, share)
        check_cancelled()
        self.trees = [*(own for own in self.trees if not own.is_bare), tree]
        return tree

    def beside(self, baseline: Trial) -> tuple[Task, Evaluation]:
        """A run with the others that met the same folds, as one evaluation."""
        by_spec: dict[str, Trial] = {}
        for trial in [baseline, *filter(baseline.shares_folds_with, self.trials)]:
            by_spec.setdefault(trial.spec, trial)
        joint = replace(
            baseline.evaluation,
            results=[trial.result for trial in by_spec.values()],
            models=[trial.evaluation.models[0] for trial in by_spec.values()],
            names={spec: trial.name for spec, trial in by_spec.items()},
        )
        return replace(baseline.task, specs=tuple(by_spec)), joint

    def comparisons(self, baseline: Trial) -> list[tuple[Task, Evaluation]]:
        """All the runs, in sets that met the same folds."""
        firsts: list[Trial] = []
        for trial in [baseline, *self.trials]:
            if not any(map(trial.shares_folds_with, firsts)):
                firsts.append(trial)
        return [self.beside(first) for first in firsts]

    def write_report(self, baseline: Trial, path: str) -> None:
        sets = self.comparisons(baseline)
        sections = {f"{n}. Tested by {task.by}": own for n, (task, own) in enumerate(sets, start=1)}
        title = f"Models of {Path(self.dataset.source).name}"
        report(sections, path, title=title, recipe=[task.command() for task, _ in sets])

    def sorted_trials(self, key: str) -> list[Trial]:
        """By number, spec or evaluator, or else best first by a metric."""
        plain = {"number": lambda t: t.number, "spec": lambda t: t.spec, "by": lambda t: t.task.by}
        if key in plain:
            return sorted(self.trials, key=plain[key])
        sign = -1 if metric_named(key).higher_is_better else 1
        return sorted(
            self.trials,
            key=lambda t: np.nan_to_num(sign * t.result.metrics.get(key, np.nan), nan=np.inf),
        )
