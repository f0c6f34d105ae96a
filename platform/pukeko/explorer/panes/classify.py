"""The Classify tab: choose a model, evaluate it, and put it to use."""

from functools import partial
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.widgets import Input, Label, Static

from pukeko.core.declarations import MODELS, Role
from pukeko.explorer.dialogs import OpenDialog, Prompt
from pukeko.explorer.panes.pane import Bar, Pane
from pukeko.explorer.panes.results import Results
from pukeko.explorer.widgets.form import Form, SpecDialog
from pukeko.explorer.widgets.picker import Picker
from pukeko.explorer.widgets.text import plain
from pukeko.workbench.evaluating import evaluator_for
from pukeko.workbench.model_files import save
from pukeko.workbench.scoring import predict_into
from pukeko.workbench.workspaces.choices import choices_for
from pukeko.workbench.workspaces.tasks import Task
from pukeko.workbench.workspaces.trial import Trial

MOST_COSTED_CLASSES = 12


class ClassifyPane(Pane):
    FIRST = "Picker Input"
    BINDINGS: ClassVar = [
        Binding("ctrl+r", "run", "Run", tooltip="Evaluate the model"),
        Binding("e", "evaluator", "Evaluator", tooltip="Choose how it is tested", show=False),
        Binding("c", "costs", "Costs", tooltip="Price each kind of error"),
        Binding("m", "save_model", "Save model", tooltip="Fit it on all rows, and save it"),
        Binding("p", "score", "Score a file", tooltip="Predict the rows of another file"),
    ]

    _listed_for: Any = None

    def compose(self) -> ComposeResult:
        self.line = Input(
            "c45" if self.workspace.table.classes else "cart_regressor", id="spec", compact=True
        )
        self.by = Input(
            placeholder=evaluator_for(self.workspace.table, None).spec_name(), id="by", compact=True
        )
        yield Bar(
            Label("Model"), Static(id="recipe"), self.line, *self.buttons("run", primary="run")
        )
        yield Bar(
            Label("Test "), self.by, *self.buttons("evaluator", "costs", "save_model", "score")
        )
        with Horizontal():
            yield Vertical(Picker(chosen=self.line.value), Form(self.line, MODELS), classes="side")
            yield Results()

    def update(self) -> None:
        workspace, results = self.workspace, self.query_one(Results)
        self.query_one("#recipe", Static).update(plain(workspace.after_recipe("")))
        if self._listed_for != (state := (workspace.table, list(workspace.recipe))):
            self._listed_for, picker = state, self.query_one(Picker)
            self.explorer.ask(
                picker, lambda: choices_for(MODELS, workspace.as_models_see()), picker.show
            )
        if results.trial not in workspace.trials:
            results.show(workspace.trials[-1] if workspace.trials else None)

    def tasks(self) -> list[Task]:
        return [trial.task] if (trial := self.query_one(Results).trial) else []

    def on_picker_picked(self, event: Picker.Picked) -> None:
        self.line.value = event.name
        self.query_one("#run").focus()

    def on_input_submitted(self) -> None:
        self.action_run()

    def on_results_cutoff_chosen(self, event: Results.CutoffChosen) -> None:
        self.line.value = (
            f"threshold(base={self.workspace.without_recipe(event.spec)}, cutoff={event.cutoff})"
        )
        self.action_run()

    def action_run(self) -> None:
        def show(trial: Trial) -> None:
            self.query_one(Results).show(trial)
            if not self.explorer.status.said:
                self.explorer.status.say(
                    f"Run {trial.number} is done. Try another model, and see Compare."
                )

        work = partial(self.workspace.evaluate, self.line.value, self.by.value.strip() or None)
        self.explorer.work("Evaluating", work, show)

    def action_evaluator(self) -> None:
        def chosen(spec: str | None) -> None:
            self.by.value = self.by.value if spec is None else spec

        def offer(choices: Any) -> None:
            self.app.push_screen(
                SpecDialog("How to test", self.by.value or "cv", [Role.EVALUATOR], choices), chosen
            )

        self.explorer.ask(self.by, partial(choices_for, [Role.EVALUATOR], None), offer)

    def action_costs(self) -> None:
        table = self.workspace.table
        if not 0 < len(classes := table.classes) <= MOST_COSTED_CLASSES:
            self.explorer.complain(
                f"Costs can be set here for up to {MOST_COSTED_CLASSES} classes."
            )
            return
        pairs = sorted(
            ((a, p) for a in classes for p in classes), key=lambda pair: pair[0] == pair[1]
        )
        known = {(a, p): cost for a, p, cost in table.costs.entries}
        fields = [(f"{a} called {p}", f"{known.get((a, p), float(a != p)):.12g}") for a, p in pairs]

        def given(answers: list[str] | None) -> None:
            if answers:
                self.attempt(
                    self.workspace.set_costs, [(*pair, cost) for pair, cost in zip(pairs, answers)]
                )
                self.query_one(Results).show_page()

        hint = (
            "A gain is a cost below 0. To act on costs, use threshold, cost_sensitive or metacost."
        )
        self.app.push_screen(Prompt("What each decision costs", fields, hint), given)

    def _trial(self) -> Trial | None:
        if (trial := self.query_one(Results).trial) is None:
            self.explorer.complain("Run a model first.")
        return trial

    def action_save_model(self) -> None:
        if trial := self._trial():
            self.explorer.save_as(
                f"run {trial.number}, fitted again on all the rows",
                ".pukeko",
                lambda path: save(trial.model, path),
            )

    def action_score(self) -> None:
        def chosen(trial: Trial, found: Any) -> None:
            if found:
                source, reading = found
                self.explorer.save_as(
                    "the scores",
                    "-scores.csv",
                    lambda path: predict_into(trial.model, source, path, **reading),
                    sparing=source,
                )

        if trial := self._trial():
            self.app.push_screen(
                OpenDialog(f"Score which rows with run {trial.name}?"), partial(chosen, trial)
            )
