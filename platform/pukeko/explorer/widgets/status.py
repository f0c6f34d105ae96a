"""The line that says what is under way, or what last happened."""

from rich.text import Text
from textual.widgets import Static

from pukeko.explorer.jobs import Job
from pukeko.explorer.widgets.text import plain

BAR = 16


class Status(Static):
    said = ""
    _ticks = 0

    def say(self, text: str) -> None:
        self.said = text
        self.update(plain(text))
        self.tooltip = plain(text) if text else None

    def follow(self, job: Job | None) -> None:
        if job is None:
            return
        task, self._ticks = job.task, self._ticks + 1
        if task and task.total:
            done = round(BAR * task.done / task.total)
            bar = Text.assemble(
                "━" * done, ("─" * (BAR - done), "dim"), f" {task.done / task.total:.0%}"
            )
        else:
            at = self._ticks % BAR
            bar = Text.assemble(("─" * at, "dim"), "━", ("─" * (BAR - at - 1), "dim"))
        remark = "Compiling, only this once. " * job.is_compiling
        self.update(
            Text(" ").join(
                [bar, plain(f"{job.title}."), plain(f"{remark}Escape stops it.", "dim")]
            ),
        )

    def on_click(self) -> None:
        if getattr(self.app, "job", None):
            self.app.call_later(self.app.run_action, "stop")
