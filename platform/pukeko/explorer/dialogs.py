"""Questions, asked over the panes. Escape answers any of them with None."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Button, Collapsible, Input, OptionList, Static
from textual.widgets.option_list import Option

from pukeko.core.declarations import Role
from pukeko.core.registry import registry
from pukeko.explorer.widgets.text import ReportView, plain
from pukeko.reports.document import Block

SAMPLES = {
    "sample:credit": "1,000 German loans, good and bad",
    "sample:iris": "150 flowers of three kinds",
}
READING = {
    "encoding": "such as cp1251",
    "separator": "such as ; or tab",
    "decimal": ". or ,",
    "dates": "day-first or month-first",
    "sheet": "of a workbook",
    "table": "of an SQLite database",
}
MOST_FILES = 500


class Dialog[Answer](ModalScreen[Answer | None]):
    """Implement `body`. The first button gives `answer()`, and any other its own label."""

    BINDINGS: ClassVar = [Binding("escape", "dismiss", "Close")]

    def __init__(self, title: str, *buttons: str, closing: str = "Cancel") -> None:
        super().__init__()
        self.heading, self.buttons, self.closing = title, buttons, closing

    def body(self) -> ComposeResult:
        yield from ()

    def answer(self) -> Any:
        return self.buttons[0]

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(plain(self.heading), classes="title")
            yield from self.body()
            with Horizontal(classes="buttons"):
                for at, label in enumerate([*self.buttons, self.closing]):
                    yield Button(
                        label,
                        "primary" if self.buttons and not at else "default",
                        name=label,
                        compact=True,
                    )

    def on_button_pressed(self, event: Button.Pressed) -> None:
        name: Any = event.button.name
        self.dismiss(
            None if name == self.closing else self.answer() if name == self.buttons[0] else name
        )

    def on_input_submitted(self) -> None:
        self.dismiss(self.answer())


class Prompt(Dialog[list[str]]):
    """Asks for some lines of text, each with a label and what it starts as."""

    def __init__(self, title: str, fields: Sequence[tuple[str, str]], hint: str = "") -> None:
        super().__init__(title, "OK")
        self.fields, self.hint = fields, hint

    def body(self) -> ComposeResult:
        with VerticalScroll(classes="fields", can_focus=False):
            for label, text in self.fields:
                yield Horizontal(Static(plain(label)), Input(text, compact=True), classes="field")
        if self.hint:
            yield Static(plain(self.hint), classes="help")

    def answer(self) -> list[str]:
        return [box.value.strip() for box in self.query(Input)]


class Choose(Dialog[int]):
    def __init__(self, title: str, options: Sequence[Text]) -> None:
        super().__init__(title)
        self.options = options

    def body(self) -> ComposeResult:
        yield OptionList(*self.options, compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index)


class Reader(Dialog[None]):
    def __init__(self, title: str, blocks: Sequence[Block]) -> None:
        super().__init__(title, closing="Close")
        self.blocks = blocks

    def body(self) -> ComposeResult:
        yield ReportView(*self.blocks)


class Copied(Dialog[None]):
    """Not every terminal lets a program set the clipboard, so the text is shown too."""

    def __init__(self, text: str) -> None:
        super().__init__("Copied to the clipboard", closing="Close")
        self.text = text

    def body(self) -> ComposeResult:
        yield VerticalScroll(Static(plain(self.text)), classes="fields")


class OpenDialog(Dialog[tuple[str, dict[str, Any]]]):
    """Lists the samples and files that begin with what is typed."""

    BINDINGS: ClassVar = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
    ]

    def __init__(
        self,
        title: str,
        start: str = "",
        problem: str = "",
        options: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(title, "Open")
        self.start, self.problem, self.options = start, problem, dict(options or {})

    def body(self) -> ComposeResult:
        yield Input(self.start, "Type a path, or choose below", id="path", compact=True)
        files = OptionList(compact=True)
        files.can_focus = False
        yield files
        if self.problem:
            yield Static(plain(self.problem), classes="help problem")
        with Collapsible(title="How to read it", collapsed="--" not in self.problem):
            for name, hint in READING.items():
                box = Input(self.options.get(name) or "", hint, name=name, compact=True)
                yield Horizontal(Static(name), box, classes="field")

    def on_mount(self) -> None:
        self._list()

    @on(Input.Changed, "#path")
    def _list(self) -> None:
        typed = self.query_one("#path", Input).value
        found = {name: about for name, about in SAMPLES.items() if name.startswith(typed)} | _files(
            typed
        )
        files = self.query_one(OptionList).clear_options()
        files.add_options(
            Option(Text("  ").join([plain(n), plain(about, "dim")]), n)
            for n, about in found.items()
        )
        files.highlighted = None if not found or typed in found else 0

    def action_move(self, step: int) -> None:
        files = self.query_one(OptionList)
        files.action_cursor_down() if step > 0 else files.action_cursor_up()

    def answer(self) -> tuple[str, dict[str, Any]]:
        files, path = self.query_one(OptionList), self.query_one("#path", Input).value.strip()
        if files.highlighted is not None:
            path = str(files.get_option_at_index(files.highlighted).id)
        reading = {box.name: box.value or None for box in self.query(Input) if box.name}
        return os.path.expanduser(path), self.options | reading  # noqa: PTH111

    @on(OptionList.OptionSelected)
    @on(Input.Submitted)
    def _open(self, event: Any) -> None:
        event.prevent_default()
        path, options = self.answer()
        if path.endswith(os.sep):
            box = self.query_one("#path", Input)
            box.value, box.cursor_position = path, len(path)
        elif path:
            self.dismiss((path, options))


def _files(typed: str) -> dict[str, str]:
    folder, start = os.path.split(typed)
    try:
        entries = sorted(Path(folder).expanduser().iterdir())
    except (OSError, RuntimeError, ValueError):
        return {}
    shown = [
        e
        for e in entries
        if e.name.casefold().startswith(start.casefold()) and (start or e.name[0] != ".")
    ]
    names = [os.path.join(folder, e.name) + os.sep * os.path.isdir(e) for e in shown[:MOST_FILES]]  # noqa: PTH118
    endings = [
        end for entry in registry().entries([Role.READER]) for end in entry.declaration.aliases
    ]
    names = [
        n for n in names if start or n.lower().endswith((*endings, ".gz", ".workspace", os.sep))
    ]
    return dict.fromkeys(sorted(names, key=lambda name: name.endswith(os.sep)), "")
