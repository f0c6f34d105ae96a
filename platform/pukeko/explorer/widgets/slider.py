"""A value between 0 and 1, set by the arrow keys or the mouse."""

from dataclasses import dataclass
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.message import Message
from textual.reactive import reactive
from textual.widget import Widget


class Slider(Widget, can_focus=True):
    BINDINGS: ClassVar = [
        Binding("left", "move(-0.01)", "Lower"),
        Binding("right", "move(0.01)", "Higher"),
        Binding("shift+left", "move(-0.1)", show=False),
        Binding("shift+right", "move(0.1)", show=False),
    ]

    value = reactive(0.5, init=False)

    @dataclass
    class Moved(Message):
        value: float

    def validate_value(self, value: float) -> float:
        return round(min(max(value, 0.001), 0.999), 3)

    def watch_value(self, value: float) -> None:
        self.post_message(self.Moved(value))

    def action_move(self, step: float) -> None:
        self.value = round(self.value + step, 2)

    def on_mouse_down(self, event: events.MouseEvent) -> None:
        self.value = round(event.x / max(self.size.width - 1, 1), 2)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button:
            self.on_mouse_down(event)

    def render(self) -> Text:
        before = round(self.value * (self.size.width - 1))
        return Text.assemble(
            "━" * before, ("●", "bold"), ("─" * (self.size.width - 1 - before), "dim")
        )
