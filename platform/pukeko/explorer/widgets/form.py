"""A spec line, and a form of its parameters that stays in step with it."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.message import Message
from textual.widgets import Button, Input, Select, Static

from pukeko.core.declarations import Role
from pukeko.core.errors import PukekoError
from pukeko.explorer.app import Explorer
from pukeko.explorer.dialogs import Dialog
from pukeko.explorer.widgets.picker import PickDialog, Picker
from pukeko.explorer.widgets.text import plain
from pukeko.roles.building import build
from pukeko.workbench.workspaces.choices import choices_for
from pukeko.workbench.workspaces.forms import FormField, fields_of, with_component, with_text


class FieldRow(Horizontal):
    def __init__(self, field: FormField) -> None:
        super().__init__(classes="" if field.parameter else "heading")
        self.field = field

    def compose(self) -> ComposeResult:
        field = self.field
        yield Static(plain(" " * field.depth + field.label))
        if field.choices:
            options = [(plain(choice), choice) for choice in field.choices]
            yield Select(options, value=self._chosen(), allow_blank=False, compact=True)
        elif field.parameter:
            yield Input(field.text, field.default, compact=True)
        if field.roles:
            yield Button("+" if field.parameter and field.parameter.is_list else "…", compact=True)

    def _chosen(self) -> str:
        texts = self.field.text, self.field.default, self.field.choices[0]
        return next(text for text in texts if text in self.field.choices)

    def update(self, field: FormField) -> None:
        self.field = field
        with self.prevent(Input.Changed, Select.Changed):
            for box in self.query(Input):
                if not box.has_focus:
                    box.value = field.text
            for select in self.query(Select):
                select.value = self._chosen()


class Form(Vertical):
    """`line` is placed by the pane, wherever it has the width."""

    @dataclass
    class Changed(Message):
        """The line holds a valid spec."""

        spec: str

    def __init__(self, line: Input, roles: Collection[Role]) -> None:
        super().__init__()
        self.line, self.roles = line, list(roles)

    @property
    def explorer(self) -> Explorer:
        return cast(Explorer, self.app)

    def compose(self) -> ComposeResult:
        yield Static("Parameters", classes="caption")
        yield VerticalScroll(can_focus=False)
        yield Static(classes="help")

    def on_mount(self) -> None:
        self.watch(self.line, "value", self._read_line)

    def _read_line(self, spec: str) -> None:
        def read() -> tuple[list[FormField], str]:
            if not spec.strip():
                return [], ""
            fields = fields_of(spec)
            try:
                build(spec, self.roles)
            except PukekoError as error:
                return fields, str(error)
            return fields, ""

        self.explorer.ask(
            self, read, partial(self._show, spec), partial(self._say, is_problem=True)
        )

    async def _show(self, spec: str, found: tuple[list[FormField], str]) -> None:
        (fields, problem), rows = found, list(self.query(FieldRow))
        if [(f.place, f.label, f.parameter) for f in fields] == [
            (row.field.place, row.field.label, row.field.parameter) for row in rows
        ]:
            for row, field in zip(rows, fields):
                row.update(field)
        else:
            focused = next((row.field.place for row in rows if row.has_focus_within), None)
            async with self.batch():
                await self.query_one(VerticalScroll).remove_children()
                await self.query_one(VerticalScroll).mount_all(map(FieldRow, fields))
            for row in self.query(FieldRow):
                if row.field.place == focused:
                    row.query("Input, Select").focus()
        self._say(
            problem or ("" if fields or not spec else "It has no parameters."),
            is_problem=bool(problem),
        )
        if spec.strip() and not problem:
            self.post_message(self.Changed(spec))

    def _say(self, text: str, *, is_problem: bool = False) -> None:
        focused = [row.field.help for row in self.query(FieldRow) if row.has_focus_within]
        self.query_one(".help", Static).update(plain(text or "".join(focused)))
        self.query_one(".help").set_class(is_problem, "problem")

    def on_descendant_focus(self) -> None:
        self._say("")

    @on(Input.Changed)
    @on(Input.Submitted)
    @on(Input.Blurred)
    @on(Select.Changed)
    def _edit(self, event: Any) -> None:
        event.stop()
        field = event.control.parent.field
        # A half-typed base would pull the form about, so it waits for Enter.
        is_early = field.roles and isinstance(event, Input.Changed)
        if not is_early and (event.value or field.default) != (field.text or field.default):
            self._change(with_text, field, event.value)

    def _change(self, how: Any, field: FormField, text: str | None) -> None:
        try:
            if text is not None:
                self.line.value = how(self.line.value, field, text)
        except PukekoError as error:
            self._say(str(error), is_problem=True)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        event.stop()
        field = cast(FieldRow, event.button.parent).field

        def offer(choices: Any) -> None:
            self.app.push_screen(
                PickDialog(field.label, choices), partial(self._change, with_component, field)
            )

        self.explorer.ask(event.button, partial(choices_for, field.roles, None), offer)


class SpecDialog(Dialog[str]):
    """Choose a component and set its parameters."""

    def __init__(self, title: str, spec: str, roles: Collection[Role], choices: Any) -> None:
        super().__init__(title, "OK")
        self.line, self.roles, self.choices = Input(spec, compact=True), roles, choices

    def body(self) -> ComposeResult:
        yield self.line
        yield Horizontal(
            Picker(self.choices, self.line.value), Form(self.line, self.roles), classes="halves"
        )

    def on_picker_picked(self, event: Picker.Picked) -> None:
        self.line.value = event.name

    def answer(self) -> str:
        return self.line.value
