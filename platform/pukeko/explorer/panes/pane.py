"""What the panes share."""

from collections.abc import Callable, Iterator
from typing import Any, ClassVar, cast

from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.widgets import Button, Select

from pukeko.core.errors import PukekoError
from pukeko.explorer.app import Explorer
from pukeko.explorer.widgets.text import plain
from pukeko.workbench.workspaces.tasks import Task
from pukeko.workbench.workspaces.workspace import Workspace


class Pane(Vertical, can_focus=True):
    """Each binding is also a command in the palette, and can be a button."""

    DEFAULT_CLASSES = "pane"
    # The control that has the focus at first.
    FIRST: ClassVar[str]

    @property
    def explorer(self) -> Explorer:
        return cast(Explorer, self.app)

    @property
    def workspace(self) -> Workspace:
        return cast(Workspace, self.explorer.workspace)

    def update(self) -> None:
        """Show the workspace as it now is."""

    def tasks(self) -> list[Task]:
        """What would repeat this pane's result."""
        return []

    def enter(self) -> None:
        self.query_one(self.FIRST).focus()

    def commands(self) -> Iterator[tuple[str, str, Callable[[], Any]]]:
        for own in cast(list[Binding], self.BINDINGS):
            yield own.description, own.tooltip, getattr(self, f"action_{own.action}")

    def buttons(self, *actions: str, primary: str = "") -> Iterator[Button]:
        by_action = {own.action: own for own in cast(list[Binding], self.BINDINGS)}
        for own in map(by_action.__getitem__, actions):
            variant: Any = "primary" if own.action == primary else "default"
            yield Button(
                own.description,
                variant,
                id=own.action,
                tooltip=f"{own.tooltip} ({own.key})",
                compact=True,
            )

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id:
            event.stop()
            getattr(self, f"action_{event.button.id}")()

    def attempt(self, change: Callable[..., Any], *arguments: Any) -> None:
        """Make a quick change to the workspace, and show it."""
        try:
            change(*arguments)
        except PukekoError as error:
            self.explorer.complain(str(error))
        self.update()


class Bar(Horizontal):
    """One line of controls."""


class Chooser(Select[Any]):
    """A drop-down list that speaks up only when the user changes it."""

    def __init__(self, id: str, *options: str) -> None:
        pairs = [(plain(option), option) for option in options or [""]]
        super().__init__(pairs, allow_blank=False, compact=True, id=id)
        self.settled: Any = pairs[0][1]

    def offer(self, options: list[Any], value: Any) -> None:
        self.settled, self.disabled = value, len(options) < 2
        with self.prevent(Select.Changed):
            self.set_options(
                (plain("-" if option is None else option), option) for option in options
            )
            self.value = value

    def on_select_changed(self, event: Select.Changed) -> None:
        if event.value == self.settled or event.value != self.value:
            event.stop()
        self.settled = self.value
