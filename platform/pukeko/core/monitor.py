"""How running work speaks to whoever started it: notes, progress and cancellation."""

import contextlib
import threading
import warnings
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any


class Note(UserWarning):
    """Something that the user should know, raised as a warning when nobody else listens."""


class Cancelled(Exception):
    """The work was asked to stop."""


@dataclass(eq=False)
class Task:
    """A piece of long work. `total` is None where its size is not known."""

    title: str
    total: float | None
    done: float = 0
    finished: bool = False
    # How many tasks enclose this one.
    depth: int = 0
    # What the work has found so far, such as a search's best fitness.
    figures: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Monitor:
    on_note: Callable[[str], None] | None = None
    on_progress: Callable[[Task], None] = lambda task: None
    on_compile: Callable[[], None] = lambda: None
    stop_signals: tuple[threading.Event, ...] = field(default=())
    depth: int = 0


_current = ContextVar("monitor", default=Monitor())  # noqa: B039 (a Monitor is immutable)


def current() -> Monitor:
    return _current.get()


@contextlib.contextmanager
def monitored(*, stop: threading.Event | None = None, **changes: Any) -> Iterator[None]:
    """Run the block with other callbacks, or with one more event that cancels it."""
    monitor = current()
    signals = monitor.stop_signals + ((stop,) if stop else ())
    token = _current.set(replace(monitor, stop_signals=signals, **changes))
    try:
        yield
    finally:
        _current.reset(token)


def note(text: str) -> None:
    if listener := current().on_note:
        listener(text)
    else:
        warnings.warn(text, Note, stacklevel=2)


@contextlib.contextmanager
def collected_notes(*, relay: bool = False) -> Iterator[list[str]]:
    """Gather the block's notes, each once. With `relay`, an enclosing listener hears them too."""
    notes: list[str] = []
    lock = threading.Lock()
    listener = current().on_note if relay else None

    def keep(text: str) -> None:
        with lock:
            if text not in notes:
                notes.append(text)
                if listener:
                    listener(text)

    with monitored(on_note=keep):
        yield notes


def check_cancelled() -> None:
    if any(signal.is_set() for signal in current().stop_signals):
        raise Cancelled


@contextlib.contextmanager
def progress(title: str, total: float | None = None) -> Iterator[Callable[..., None]]:
    """Announce a task. The function yielded adds to its progress, and stops cancelled work."""
    monitor = current()
    task = Task(title, total, depth=monitor.depth)
    lock = threading.Lock()

    def advance(amount: float, **figures: float) -> None:
        check_cancelled()
        with lock:
            task.done += amount
            task.figures = figures
            monitor.on_progress(task)

    advance(0)
    try:
        with monitored(depth=monitor.depth + 1):
            yield advance
    finally:
        task.finished = True
        monitor.on_progress(task)
