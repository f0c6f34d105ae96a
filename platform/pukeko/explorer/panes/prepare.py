"""The Prepare tab: the recipe that goes before every model."""

from functools import partial
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.widgets import Input, Label, OptionList, Static

from pukeko.core.declarations import PREPARERS
from pukeko.explorer.panes.pane import Bar, Pane
from pukeko.explorer.widgets.form import Form, SpecDialog
from pukeko.explorer.widgets.picker import PickDialog
from pukeko.explorer.widgets.rows import RowsView
from pukeko.explorer.widgets.text import plain
from pukeko.workbench.workspaces import glances
from pukeko.workbench.workspaces.choices import choices_for
from pukeko.workbench.workspaces.tasks import Task

EMPTY = "Add a filter or a resampler. The steps are refitted inside each fold, so they cannot leak."


class PreparePane(Pane):
    FIRST = "#steps"
    BINDINGS: ClassVar = [
        Binding("a", "add", "Add", tooltip="Add a filter or a resampler"),
        Binding("d", "remove", "Remove", tooltip="Remove this step"),
        Binding("minus", "earlier", "Up", tooltip="Move this step earlier"),
        Binding("plus", "later", "Down", tooltip="Move this step later"),
        Binding("u", "undo", "Undo", tooltip="Undo the last change to the recipe"),
    ]

    step = 0

    def compose(self) -> ComposeResult:
        self.line = Input(placeholder="The chosen step's spec", compact=True)
        yield Bar(*self.buttons("add", "remove", "earlier", "later", "undo", primary="add"))
        yield Bar(Label("Step"), self.line)
        with Horizontal():
            with Vertical(classes="side"):
                yield OptionList(id="steps", compact=True)
                yield Form(self.line, PREPARERS)
            with Vertical():
                for side in ("before", "after"):
                    yield Static(id=f"{side}-gist", classes="caption")
                    yield RowsView(id=side)

    def update(self) -> None:
        recipe, steps = self.workspace.recipe, self.query_one("#steps", OptionList)
        self.step = max(min(self.step, len(recipe) - 1), 0)
        with steps.prevent(OptionList.OptionHighlighted):
            steps.clear_options().add_options(
                plain(f"{n} {spec}") for n, spec in enumerate(recipe, 1)
            )
            steps.highlighted = self.step if recipe else None
        self.line.disabled = not recipe
        if not (self.line.has_focus or self.query_one(Form).has_focus_within):
            self.line.value = recipe[self.step] if recipe else ""
        self.query_one("#after-gist", Static).update("Working…")
        work = partial(glances.preview, self.workspace.table, recipe, self.step)
        self.explorer.ask(self, work, self._show_preview, self._show_problem)

    def tasks(self) -> list[Task]:
        recipe = " | ".join(self.workspace.recipe)
        return [Task("transform", self.workspace.dataset, (recipe,))] if recipe else []

    def _show_preview(self, tables: Any) -> None:
        sample = "A sample. " * (len(self.workspace.table) > glances.ROWS_PREVIEWED)
        for side, table in zip(("before", "after"), tables):
            gist = f"{side.capitalize()}: {sample}{glances.gist(table)}"
            self.query_one(f"#{side}-gist", Static).update(plain(gist))
            self.query_one(f"#{side}", RowsView).show(table)
        if not self.workspace.recipe:
            self._show_problem(EMPTY)

    def _show_problem(self, problem: str) -> None:
        self.query_one("#after-gist", Static).update(plain(problem))
        self.query_one("#after", RowsView).show(None)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_index != self.step:
            self.step = event.option_index
            self.update()

    def on_form_changed(self, event: Form.Changed) -> None:
        recipe = list(self.workspace.recipe)
        if recipe and event.spec == self.line.value != recipe[self.step]:
            recipe[self.step] = event.spec
            self.attempt(self.workspace.set_recipe, recipe)

    def _set(self, recipe: list[str], step: int) -> None:
        self.step = step
        self.enter()
        self.call_after_refresh(self.attempt, self.workspace.set_recipe, recipe)

    def action_add(self) -> None:
        def add(spec: str | None) -> None:
            if spec:
                self._set([*self.workspace.recipe, spec], len(self.workspace.recipe))

        def picked(choices: Any, name: str | None) -> None:
            if any(choice.entry.name == name and choice.needs_parameters for choice in choices):
                self.app.push_screen(
                    SpecDialog(f"Set up {name}", str(name), PREPARERS, choices), add
                )
            else:
                add(name)

        def offer(choices: Any) -> None:
            self.app.push_screen(PickDialog("Add a step", choices), partial(picked, choices))

        self.explorer.work(
            "Listing the steps", partial(choices_for, PREPARERS, self.workspace.table), offer
        )

    def action_remove(self) -> None:
        self._set(
            [spec for at, spec in enumerate(self.workspace.recipe) if at != self.step], self.step
        )

    def action_earlier(self) -> None:
        self._move(self.step - 1)

    def action_later(self) -> None:
        self._move(self.step + 1)

    def _move(self, to: int) -> None:
        recipe = list(self.workspace.recipe)
        if 0 <= to < len(recipe):
            recipe.insert(to, recipe.pop(self.step))
            self._set(recipe, to)

    def action_undo(self) -> None:
        self.enter()
        self.call_after_refresh(self.attempt, self.workspace.undo_recipe)
