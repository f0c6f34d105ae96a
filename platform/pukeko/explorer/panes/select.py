"""The Select tab: choose columns, and watch a genetic search."""

from functools import partial
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.widgets import Input, Label, Static

from pukeko.core import monitor
from pukeko.core.declarations import PREPARERS, Role
from pukeko.explorer.panes.pane import Bar, Pane
from pukeko.explorer.widgets.chart import Chart
from pukeko.explorer.widgets.form import Form
from pukeko.explorer.widgets.picker import Picker
from pukeko.explorer.widgets.text import ReportView, plain
from pukeko.reports.document import Paragraph
from pukeko.reports.plots import fitness_plot
from pukeko.roles.selector import Selector
from pukeko.workbench.workspaces.choices import choices_for
from pukeko.workbench.workspaces.tasks import Task

WELCOME = (
    "Pick a selector and press Run. Apply adds it to the recipe, where it chooses again inside "
    "each fold, so that its choice cannot flatter a model."
)


class SelectPane(Pane):
    FIRST = "Picker Input"
    BINDINGS: ClassVar = [
        Binding("ctrl+r", "run", "Run", tooltip="Choose columns"),
        Binding("a", "apply", "Apply", tooltip="Add the selector to the recipe"),
    ]

    # The last run's task, and its selector without the recipe.
    done: tuple[Task, str] | None = None

    def compose(self) -> ComposeResult:
        self.line, self.history = Input("ga_select", compact=True), list[dict[str, float]]()
        self._search: monitor.Task | None = None
        self._n_drawn = 0
        yield Bar(
            Label("Selector"),
            Static(id="recipe"),
            self.line,
            *self.buttons("run", "apply", primary="run"),
        )
        with Horizontal():
            yield Vertical(
                Picker(chosen=self.line.value), Form(self.line, PREPARERS), classes="side"
            )
            yield Vertical(Chart(), ReportView(Paragraph(WELCOME)))

    def on_mount(self) -> None:
        self.query_one(Chart).display = False
        self.set_interval(0.25, self._draw)

    def update(self) -> None:
        self.query_one("#recipe", Static).update(plain(self.workspace.after_recipe("")))
        picker = self.query_one(Picker)
        self.explorer.ask(
            picker,
            partial(choices_for, [Role.FILTER], self.workspace.table, Selector),
            lambda choices: picker.show([c for c in choices if not c.needs_parameters]),
        )

    def tasks(self) -> list[Task]:
        return [self.done[0]] if self.done else []

    def on_picker_picked(self, event: Picker.Picked) -> None:
        self.line.value = event.name
        self.query_one("#run").focus()

    def on_input_submitted(self) -> None:
        self.action_run()

    def _watch(self, task: monitor.Task) -> None:
        """Follow the first search, which is the one on all the rows."""
        if "fitness" in task.figures and not task.finished:
            self._search = self._search or task
            if task is self._search:
                self.history.append(task.figures)

    def _draw(self) -> None:
        if self._n_drawn != len(history := list(self.history)):
            self._n_drawn, chart = len(history), self.query_one(Chart)
            chart.display = bool(history)
            chart.show(fitness_plot(history) if history else None)

    def action_run(self) -> None:
        def show(found: tuple[Task, Any]) -> None:
            self.done = found[0], spec
            self.query_one(ReportView).show(found[1].blocks())
            self._draw()

        spec = self.line.value
        if not self.explorer.job:
            self.history, self._search = [], None
        self.explorer.work(
            "Selecting", partial(self.workspace.select, spec), show, watch=self._watch
        )

    def action_apply(self) -> None:
        spec = self.done[1] if self.done else self.line.value
        if self.workspace.recipe[-1:] != [spec]:
            self.attempt(self.workspace.set_recipe, [*self.workspace.recipe, spec])
        self.explorer.status.say(f"The recipe is now: {' | '.join(self.workspace.recipe)}")
