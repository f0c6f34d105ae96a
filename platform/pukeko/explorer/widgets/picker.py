"""A searchable list of components."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.message import Message
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from pukeko.explorer.dialogs import Dialog
from pukeko.explorer.widgets.text import plain
from pukeko.workbench.workspaces.choices import Choice


class Picker(Vertical):
    BINDINGS: ClassVar = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
    ]

    @dataclass
    class Picked(Message):
        name: str

    def __init__(self, choices: Sequence[Choice] = (), chosen: str = "") -> None:
        super().__init__()
        self.chosen = chosen
        self.choices, self.shown = list(choices), list[Choice]()

    def compose(self) -> ComposeResult:
        yield Input(placeholder="Search", compact=True)
        options = OptionList(compact=True)
        options.can_focus = False
        yield options
        yield Static(classes="help")

    def on_mount(self) -> None:
        self.show(self.choices)

    def show(self, choices: Sequence[Choice]) -> None:
        self.choices, words = list(choices), self.query_one(Input).value
        ranked = [(rank, c) for c in choices if (rank := c.likeness(words)) is not None]
        self.shown = [choice for _, choice in sorted(ranked, key=lambda pair: pair[0])]
        options = self.query_one(OptionList).clear_options()
        options.add_options(
            Option(plain(c.entry.name, "dim italic" * bool(c.obstacle))) for c in self.shown
        )
        names = [choice.entry.name for choice in self.shown]
        if names:
            options.highlighted = (
                names.index(self.chosen) if self.chosen in names and not words else 0
            )
        if choices and not self.shown:
            self.query_one(".help", Static).update("Nothing is called that.")

    def action_move(self, step: int) -> None:
        options = self.query_one(OptionList)
        options.action_cursor_down() if step > 0 else options.action_cursor_up()

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        self.show(self.choices)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        event.stop()
        if event.option_index < len(self.shown):
            choice, help = self.shown[event.option_index], self.query_one(".help", Static)
            help.update(plain(choice.obstacle or choice.entry.declaration.summary))
            help.set_class(bool(choice.obstacle), "problem")

    @on(Input.Submitted)
    @on(OptionList.OptionSelected)
    def _pick(self, event: Message) -> None:
        event.stop()
        if (index := self.query_one(OptionList).highlighted) is not None:
            self.chosen = self.shown[index].entry.name
            self.query_one(Input).clear()
            self.post_message(self.Picked(self.chosen))


class PickDialog(Dialog[str]):
    def __init__(self, title: str, choices: Sequence[Choice]) -> None:
        super().__init__(title)
        self.choices = choices

    def body(self) -> ComposeResult:
        yield Picker(self.choices)

    def on_picker_picked(self, event: Picker.Picked) -> None:
        self.dismiss(event.name)
