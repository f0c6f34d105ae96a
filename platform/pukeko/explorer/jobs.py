"""Work on other threads, so that the screen keeps answering."""

import contextvars
import os
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from textual.message import Message

from pukeko.core.errors import reason_for
from pukeko.core.monitor import Cancelled, Task, monitored

NICENESS = 10


@dataclass(eq=False)
class Job:
    title: str
    work: Callable[[], Any]
    then: Callable[[Any], Any] | None
    otherwise: Callable[[str], Any]
    # Called on the working thread, for every step of every task.
    watch: Callable[[Task], None] | None = None
    stop: threading.Event = field(default_factory=threading.Event)
    task: Task | None = None
    is_compiling: bool = False
    notes: list[str] = field(default_factory=list)

    def start(self, post: Callable[[Message], Any]) -> None:
        # A daemon, so that a library call that cannot be stopped does not hold up quitting.
        context = contextvars.copy_context()
        threading.Thread(target=context.run, args=(self._run, post), daemon=True).start()

    def _run(self, post: Callable[[Message], Any]) -> None:
        listeners = {
            "on_note": self.notes.append,
            "on_progress": self._follow,
            "on_compile": self._compiling,
        }
        if sys.platform == "linux":
            # There it holds for this thread and those that it starts, so the screen's goes first.
            os.nice(NICENESS)
        try:
            with monitored(stop=self.stop, depth=0, **listeners):
                ending = Finished(self, self.work())
        except Cancelled:
            ending = Finished(self, was_cancelled=True)
        except Exception as error:
            ending = Finished(self, error=reason_for(error))
        post(ending)

    def _compiling(self) -> None:
        self.is_compiling = True

    def _follow(self, task: Task) -> None:
        self.is_compiling = False
        if not task.depth:
            self.task = task
        if self.watch:
            self.watch(task)


@dataclass
class Finished(Message):
    job: Job
    value: Any = None
    error: str | None = None
    was_cancelled: bool = False
