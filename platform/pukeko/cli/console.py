"""Results go to stdout; notes and progress go to stderr."""

import contextlib
import io
import os
import sys
import threading
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NoReturn

import click

from pukeko.core.display import printable
from pukeko.core.monitor import Task, monitored
from pukeko.reports.report import Report
from pukeko.reports.text import as_text

if TYPE_CHECKING:
    from pukeko.data.table import Table


# Work that ends sooner than this many seconds shows no progress bar.
PATIENCE = 0.5
FAILED = 1
SHOW_CURSOR = "\x1b[?25h"


class _Listener:
    """Prints each note once, and draws a bar for the outermost task while stderr is a terminal."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._said: set[str] = set()
        self._task: Task | None = None
        self._bar: Any = None

    def say(self, text: str) -> None:
        with self._lock:
            if text not in self._said:
                self._said.add(text)
                if self._bar:
                    self._bar.console.out(printable(text), highlight=False)
                else:
                    click.echo(printable(text), err=True)

    def follow(self, task: Task) -> None:
        if task.depth or not sys.stderr.isatty():
            return
        with self._lock:
            if task.finished:
                self._task = None
                if self._bar:
                    self._bar.stop()
                    self._bar = None
            elif self._task is not task:
                self._task = task
                timer = threading.Timer(PATIENCE, self._draw, [task])
                timer.daemon = True
                timer.start()
            elif self._bar:
                self._bar.update(0, completed=task.done)

    def _draw(self, task: Task) -> None:
        from rich import progress
        from rich.console import Console

        with self._lock:
            if self._task is task:
                self._bar = progress.Progress(
                    progress.TextColumn("{task.description}", markup=False),
                    progress.BarColumn(),
                    progress.TaskProgressColumn(),
                    progress.TimeElapsedColumn(),
                    console=Console(stderr=True),
                    transient=True,
                    redirect_stdout=False,
                    redirect_stderr=False,
                )
                self._bar.add_task(printable(task.title), total=task.total, completed=task.done)
                self._bar.start()


@contextlib.contextmanager
def listening() -> Iterator[None]:
    listener = _Listener()
    with monitored(
        on_note=lambda text: listener.say(f"Note: {text}"),
        on_progress=listener.follow,
        on_compile=lambda: listener.say("Compiling for this machine, as each method does once."),
    ):
        yield


def abandon(message: str) -> None:
    """Say a last word from a signal handler, where no lock can be taken."""
    opening = f"{SHOW_CURSOR}\n" if os.isatty(2) else ""
    with contextlib.suppress(OSError):
        os.write(2, f"{opening}{message}\n".encode())


def print_report(report: Report, as_json: bool) -> None:
    click.echo(report.to_json() if as_json else as_text(report.blocks()))


def print_tables(tables: Iterable["Table"]) -> None:
    from pukeko.data.formats.text_writers import write_csv

    for number, table in enumerate(tables):
        write_csv(table, text := io.BytesIO(), header=not number)
        print_text(text.getvalue())


def print_text(text: bytes) -> None:
    """Print UTF-8 as it is, unless to a terminal, which its control characters could drive."""
    if sys.stdout.isatty():
        click.echo("\n".join(map(printable, text.decode().split("\n"))), nl=False)
    else:
        sys.stdout.buffer.write(text)


def fail(*failures: str) -> NoReturn:
    """End a command that did its work, and found that something falls short."""
    for failure in failures:
        click.echo(printable(f"Failed: {failure}"), err=True)
    raise click.exceptions.Exit(FAILED)
