"""The Compare tab: every run so far."""

from functools import partial
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import DataTable, Static

from pukeko.core.display import shortened
from pukeko.evaluation.metric import metric_named
from pukeko.explorer.panes.pane import Bar, Pane
from pukeko.explorer.panes.results import Curves
from pukeko.explorer.widgets.text import ReportView, plain
from pukeko.reports.document import Paragraph
from pukeko.reports.evaluation import UNITS
from pukeko.reports.plots import plots_of
from pukeko.workbench.model_files import save
from pukeko.workbench.workspaces.tasks import Task
from pukeko.workbench.workspaces.trial import Trial

METRICS = {
    True: {
        "auc": "AUC",
        "accuracy": "Accuracy",
        "cost": "Cost",
        "kappa": "Kappa",
        "brier": "Brier",
    },
    False: {"rmse": "RMSE", "mae": "MAE", "r2": "R²"},
}
ALONE = "No other run met the same folds, or there is only one fold, so there is no paired test."


class ComparePane(Pane):
    FIRST = "DataTable"
    BINDINGS: ClassVar = [
        Binding("s", "sort", "Sort", tooltip="Sort by the next column"),
        Binding(
            "m", "save_model", "Save model", tooltip="Fit this run's model on all rows, and save it"
        ),
        Binding("h", "report", "HTML report", tooltip="Write every run to one page"),
        Binding("d", "remove", "Remove", tooltip="Forget this run"),
    ]

    sorted_by = "number"
    trial: Trial | None = None

    def compose(self) -> ComposeResult:
        yield Bar(
            Static(id="gist"),
            *self.buttons("sort", "remove", "report", "save_model", primary="save_model"),
        )
        yield DataTable(cursor_type="row")
        yield Horizontal(Curves(), ReportView())

    def update(self) -> None:
        self.trials, table = self.workspace.sorted_trials(self.sorted_by), self.query_one(DataTable)
        metrics = {
            k: v for trial in self.trials for k, v in METRICS[bool(trial.result.classes)].items()
        }
        targets = [trial.evaluation.table.target.name for trial in self.trials]
        mixed = {"target": "Target"} if len(set(targets)) > 1 else {}
        self.titles = {"number": "#", **mixed, "spec": "Model", **metrics, "by": "Tested by"}
        table.clear(columns=True)
        for key, title in self.titles.items():
            table.add_column(title + " ▾" * (key == self.sorted_by), key=key)
        for trial, target in zip(self.trials, targets):
            own = trial.result.metrics
            figures = [
                UNITS[metric_named(key).unit](own[key]) if key in own else "" for key in metrics
            ]
            spec = shortened(trial.spec, max(self.app.size.width - 60, 24))
            table.add_row(
                *map(plain, [trial.number, *[target] * len(mixed), spec, *figures, trial.task.by])
            )
        if self.trial not in self.trials:
            self.trial = self.trials[0] if self.trials else None
        gist = (
            "Tests are against the chosen run." if self.trials else "Run a model in Classify first."
        )
        self.query_one("#gist", Static).update(gist)
        self.query_one("Curves").parent.visible = bool(self.trials)  # type: ignore[union-attr]
        if self.trial:
            table.move_cursor(row=self.trials.index(self.trial))
            self._compare(self.trial)

    def tasks(self) -> list[Task]:
        return [task for task, _ in self.workspace.comparisons(self.trial)] if self.trial else []

    def on_data_table_row_highlighted(self, event: DataTable.RowHighlighted) -> None:
        if (
            event.cursor_row == event.data_table.cursor_row
            and self.trials[event.cursor_row] is not self.trial
        ):
            self.trial = self.trials[event.cursor_row]
            self._compare(self.trial)

    def _compare(self, baseline: Trial) -> None:
        def work() -> Any:
            _, joint = self.workspace.beside(baseline)
            numbers = {spec: f"run {name.partition('.')[0]}" for spec, name in joint.names.items()}
            return plots_of({joint.names[r.model]: r for r in joint.results}), list(
                joint.test_blocks(numbers)
            )

        def show(found: Any) -> None:
            self.query_one(Curves).show(found[0])
            self.query_one(ReportView).show(found[1] or [Paragraph(ALONE)])

        self.explorer.ask(self, work, show)

    def on_data_table_header_selected(self, event: DataTable.HeaderSelected) -> None:
        self.sorted_by = str(event.column_key.value).replace("target", "number")
        self.update()

    def action_sort(self) -> None:
        keys = [key for key in self.titles if key not in ("spec", "by", "target")]
        self.sorted_by = (
            keys[(keys.index(self.sorted_by) + 1) % len(keys)]
            if self.sorted_by in keys
            else keys[0]
        )
        self.update()

    def action_remove(self) -> None:
        if self.trial:
            self.attempt(self.workspace.trials.remove, self.trial)

    def action_save_model(self) -> None:
        if trial := self.trial:
            self.explorer.save_as(
                f"run {trial.number}, fitted again on all the rows",
                ".pukeko",
                lambda path: save(trial.model, path),
            )

    def action_report(self) -> None:
        if self.trial:
            self.explorer.save_as(
                "the report", ".html", partial(self.workspace.write_report, self.trial)
            )
