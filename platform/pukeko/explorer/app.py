"""The explorer's frame: tabs, status line, files and background work.

Nothing heavy is imported here, so the first frame waits for no numerical library.
"""

import importlib
import inspect
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Static, TabbedContent, TabPane

from pukeko.core.display import printable
from pukeko.core.errors import reason_for
from pukeko.core.monitor import Task
from pukeko.explorer.dialogs import Copied, Dialog, OpenDialog, Prompt, Reader
from pukeko.explorer.help import HELP
from pukeko.explorer.jobs import Finished, Job
from pukeko.explorer.widgets.keys import Keys
from pukeko.explorer.widgets.status import Status

if TYPE_CHECKING:
    from pukeko.explorer.panes.pane import Pane
    from pukeko.workbench.workspaces.workspace import Workspace

TABS = ("data", "prepare", "classify", "tree", "select", "compare")
# Python's usual 5 ms lets a working thread hold up every step of a redraw.
SWITCH_SECONDS = 0.0005


class Explorer(App[None]):
    TITLE = "pukeko"
    CSS_PATH = "explorer.tcss"
    HORIZONTAL_BREAKPOINTS: ClassVar = [(0, "-narrow"), (120, "-wide")]  # type: ignore[misc]
    VERTICAL_BREAKPOINTS: ClassVar = [(0, "-short"), (34, "-tall")]  # type: ignore[misc]
    BINDINGS: ClassVar = [
        Binding("f1,question_mark", "help", "Help", key_display="F1"),
        Binding("ctrl+o", "open", "Open", show=False),
        Binding("ctrl+s", "save", "Save", show=False),
        Binding("ctrl+y", "copy_command", "Copy", show=False),
        Binding("ctrl+g", "save_flow", "Flow", show=False),
        Binding("ctrl+t", "toggle_dark", "Theme", show=False),
        Binding("ctrl+q", "quit", "Quit", priority=True),
        Binding("escape", "stop", "Stop", show=False),
        Binding("z", "zoom", "Zoom", show=False),
        *(Binding(f"{n},f{n + 1}", f"go('{tab}')", show=False) for n, tab in enumerate(TABS, 1)),
    ]

    def __init__(self, source: str | None = None, options: Mapping[str, Any] | None = None) -> None:
        super().__init__()
        self._first = source, dict(options or {})
        self.workspace: Workspace | None = None
        # The work that the user asked for, and the latest question of each widget.
        self.job: Job | None = None
        self.questions: dict[Any, Job] = {}
        self.tabs, self.status = TabbedContent(), Status()
        self.animation_level = "none"

    def compose(self) -> ComposeResult:
        with self.tabs:
            for number, tab in enumerate(TABS, start=1):
                yield TabPane(
                    f"{number} {tab.capitalize()}",
                    Static("Open a file with ctrl+o.", classes="empty"),
                    id=tab,
                )
        yield self.status
        yield Keys()

    def on_mount(self) -> None:
        self._switch_seconds = sys.getswitchinterval()
        sys.setswitchinterval(SWITCH_SECONDS)
        self.set_interval(0.1, lambda: self.status.follow(self.job))
        source, options = self._first
        if source:
            self.call_after_refresh(self._open, (source, options))
        else:
            self.push_screen(OpenDialog("Open data or a workspace", options=options), self._open)
            self.call_after_refresh(self.ask, self, partial(_pane_class, "data"))

    def on_unmount(self) -> None:
        sys.setswitchinterval(self._switch_seconds)
        for job in filter(None, [self.job, *self.questions.values()]):
            job.stop.set()

    def work(
        self,
        title: str,
        work: Callable[[], Any],
        then: Callable[[Any], Any] | None = None,
        otherwise: Callable[[str], Any] | None = None,
        watch: Callable[[Task], None] | None = None,
    ) -> None:
        """Do what the user asked for, with progress. One such job runs at a time."""
        if self.job:
            self.complain(f"{self.job.title} is still under way. Escape stops it.")
            return
        self.clear_notifications()
        self.job = Job(title, work, then, otherwise or self.complain, watch)
        self.job.start(self.post_message)
        self.status.follow(self.job)

    def ask(
        self,
        asker: Any,
        work: Callable[[], Any],
        then: Callable[[Any], Any] | None = None,
        otherwise: Callable[[str], Any] | None = None,
    ) -> None:
        """Get something to show. An asker's earlier question is dropped."""
        if earlier := self.questions.get(asker):
            earlier.stop.set()
        self.questions[asker] = Job("", work, then, otherwise or self.complain)
        self.questions[asker].start(self.post_message)

    async def on_finished(self, ending: Finished) -> None:
        job = ending.job
        asker = next((asker for asker, own in self.questions.items() if own is job), None)
        if job is self.job:
            self.job = None
            self.status.say(" ".join(dict.fromkeys(job.notes)))
        elif asker is None or not getattr(asker, "is_attached", True):
            self.questions.pop(asker, None)
            return
        try:
            if ending.error is not None:
                job.otherwise(ending.error)
            elif (
                job.then
                and not ending.was_cancelled
                and inspect.isawaitable(shown := job.then(ending.value))
            ):
                await shown
        except Exception as error:
            self.complain(reason_for(error))
        if self.questions.get(asker) is job:
            del self.questions[asker]

    def complain(self, message: str) -> None:
        self.notify(printable(message), severity="error", timeout=12, markup=False)

    def action_stop(self) -> None:
        if self.job:
            self.job.stop.set()
            self.job = None
            self.status.say("Stopped.")
        else:
            self.clear_notifications()
            self.set_focus(self.pane)

    @property
    def pane(self) -> "Pane | None":
        children = self.tabs.get_pane(self.tabs.active).children
        return next((own for own in children if own.has_class("pane")), None)  # type: ignore[misc]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        needs_data = action in ("save", "copy_command", "save_flow")
        return not (needs_data and self.workspace is None)

    def action_go(self, tab: str) -> None:
        self.screen.minimize()
        # A focused control would pull its own tab back.
        self.set_focus(None)
        self.tabs.active = tab
        if self.pane:
            self.pane.enter()

    def on_tabbed_content_tab_activated(self, event: TabbedContent.TabActivated) -> None:
        if event.tabbed_content is self.tabs:
            self.show_pane()

    def show_pane(self) -> None:
        """Build the current tab's pane if it is new, and bring it up to date."""
        tab = self.tabs.get_pane(self.tabs.active)

        async def mount(kind: Any) -> None:
            if not tab.query(".pane"):
                await tab.remove_children()
                await tab.mount(pane := kind())
                pane.update()
                if tab.id == self.tabs.active:
                    pane.enter()

        if self.pane:
            self.pane.update()
        elif self.workspace:
            self.ask(tab, partial(_pane_class, str(tab.id)), mount)

    def action_zoom(self) -> None:
        if self.screen.maximized:
            self.screen.minimize()
        elif self.focused:
            self.screen.maximize(self.focused, container=False)

    def action_help(self) -> None:
        self.push_screen(Reader("Help", HELP))

    def action_open(self) -> None:
        self._unless_unsaved(
            lambda: self.push_screen(OpenDialog("Open data or a workspace"), self._open)
        )

    def _open(self, chosen: tuple[str, dict[str, Any]] | None) -> None:
        if chosen is None:
            return
        source, options = chosen

        def read() -> Any:
            _pane_class("data")
            from pukeko.workbench.workspaces.files import open_any

            return open_any(source, **options)

        async def opened(workspace: Any) -> None:
            self.workspace = workspace
            await self.tabs.query(".pane").remove()
            self.tabs.active = TABS[0]
            self.show_pane()

        def ask_again(problem: str) -> None:
            self.push_screen(
                OpenDialog("Open data or a workspace", source, problem, options), self._open
            )

        self.work(f"Reading {Path(source).name}", read, opened, ask_again)

    def save_as(
        self,
        what: str,
        ending: str,
        write: Callable[[str], Any],
        then: Callable[[], Any] | None = None,
        sparing: str = "",
    ) -> None:
        """Ask for a file's name, and before replacing one."""
        assert self.workspace
        source = self.workspace.dataset.source

        def start(path: str) -> None:
            def done(_: Any) -> None:
                self.status.say(f"Wrote {path}.")
                if then:
                    then()

            self.work(f"Writing {Path(path).name}", partial(write, path), done)

        def named(answers: list[str] | None) -> None:
            if not answers or not answers[0]:
                return
            path = os.path.expanduser(answers[0])  # noqa: PTH111
            if not os.path.exists(path):
                start(path)
            elif Path(path).resolve() in (Path(source).resolve(), Path(sparing).resolve()):
                self.complain(f"Writing {path} would destroy the data. Name another file.")
            else:
                self.push_screen(
                    Dialog(f"Replace {path}?", "Replace"), lambda yes: start(path) if yes else None
                )

        stem = Path(source.removeprefix("sample:")).name.partition(".")[0]
        self.push_screen(Prompt(f"Save {what}", [("File", stem + ending)]), named)

    def action_save(self, then: Callable[[], Any] | None = None) -> None:
        from pukeko.workbench.workspaces.files import ENDING, save_workspace

        assert self.workspace
        write, path = partial(save_workspace, self.workspace), self.workspace.path
        if path is None:
            self.save_as("the workspace", ENDING, write, then)
        else:
            self.work(
                "Saving",
                partial(write, path),
                lambda _: (then or partial(self.status.say, f"Wrote {path}."))(),
            )

    def _tasks(self) -> list[Any]:
        tasks = self.pane.tasks() if self.pane else []
        if not tasks:
            self.complain("This tab has no result yet.")
        return tasks

    def action_copy_command(self) -> None:
        if tasks := self._tasks():
            self.copy_to_clipboard(text := " && ".join(task.command() for task in tasks))
            self.push_screen(Copied(text))

    def action_save_flow(self) -> None:
        from pukeko.workbench.workspaces.tasks import save_flow

        if tasks := self._tasks():
            self.save_as("as a flow", ".toml", partial(save_flow, tasks))

    async def action_quit(self) -> None:
        if not isinstance(self.screen, Unsaved):
            self._unless_unsaved(self.exit)

    def _unless_unsaved(self, go_on: Callable[[], Any]) -> None:
        def answered(answer: str | None) -> None:
            if answer is not None and self.job:
                self.action_stop()
            if answer == "Save":
                self.action_save(go_on)
            elif answer == "Discard":
                go_on()

        if self.workspace and self.workspace.has_unsaved_work:
            self.push_screen(
                Unsaved("The workspace has unsaved work.", "Save", "Discard"), answered
            )
        else:
            go_on()

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        yield SystemCommand("Open", "Open data or a workspace", self.action_open)
        if self.workspace:
            yield SystemCommand("Save workspace", "The recipe, runs and trees", self.action_save)
            yield SystemCommand("Copy as command", "This tab's result", self.action_copy_command)
            yield SystemCommand("Save as flow", "This tab's result", self.action_save_flow)
        for title, about, action in self.pane.commands() if self.pane else ():
            yield SystemCommand(title, about, action)
        for tab in TABS:
            yield SystemCommand(f"Go to {tab.capitalize()}", "", partial(self.action_go, tab))
        yield SystemCommand("Help", "The tabs and keys", self.action_help)
        yield from super().get_system_commands(screen)


class Unsaved(Dialog[str]):
    pass


def _pane_class(tab: str) -> Any:
    module = importlib.import_module(f"pukeko.explorer.panes.{tab}")
    return getattr(module, f"{tab.capitalize()}Pane")
