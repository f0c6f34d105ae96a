"""Helper processes for long runs of small fits, which threads cannot share out.

A small fit is mostly Python, and holds the interpreter's lock. Run as a script, this is a helper.
"""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from typing import Any, Self

from pukeko.core.monitor import check_cancelled
from pukeko.core.plugin_files import load_plugin
from pukeko.core.registry import registry
from pukeko.data.table import Table
from pukeko.evaluation.running import Answers, Job, Runner
from pukeko.workbench.runners.remote import Reply, Request

# A helper takes a second or two to start, and gets its own copy of the table.
SECONDS_TO_WATCH, SECONDS_LEFT, MOST_CELLS = 0.3, 5.0, 5_000_000


class _Helper:
    def __init__(self) -> None:
        files = [own.package for own in registry().plugins if own.is_file]
        # -P keeps the current folder off the path, so that nothing lying there is imported.
        command = [sys.executable, "-P", "-m", __name__, *files]
        self.process: Any = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self.tables: tuple[Table, ...] = ()

    def reply(self, job: Job) -> Reply:
        tables = job.training, job.testing
        pickle.dump(
            (Request.of(job), None if tables == self.tables else tables), self.process.stdin
        )
        self.process.stdin.flush()
        self.tables = tables
        return pickle.load(self.process.stdout)

    def close(self) -> None:
        self.process.kill()
        with contextlib.suppress(OSError), self.process:
            pass


class ProcessRunner(Runner):
    """The thread that made it works here. Any other may hand its jobs to a process."""

    def __init__(self) -> None:
        self._owner = threading.current_thread()
        self._helpers: list[_Helper] = []
        self._idle = queue.SimpleQueue[_Helper]()
        self._started = time.monotonic()
        self._n_done = 0
        self._n_expected = 0
        self._is_broken = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for helper in self._helpers:
            helper.close()

    @contextlib.contextmanager
    def expecting(self, n_jobs: int) -> Iterator[None]:
        """Only the outermost block counts, since it holds the others."""
        before = self._n_expected
        if not before:
            self._started, self._n_done, self._n_expected = time.monotonic(), 0, n_jobs
        try:
            yield
        finally:
            self._n_expected = before

    def answers(self, job: Job) -> Answers:
        reply = self._delegated(job) if self._is_worth_sending(job) else None
        check_cancelled()
        # Whatever a helper could not do is done here, where any error shows as it is.
        answers = reply.opened() if reply and reply.answers else job.run()
        self._n_done += 1
        return answers

    def _is_worth_sending(self, job: Job) -> bool:
        cells = len(job.training) * len(job.training.columns)
        if threading.current_thread() is self._owner or cells > MOST_CELLS or self._is_broken:
            return False
        spent = time.monotonic() - self._started
        left = spent * (self._n_expected - self._n_done) / max(self._n_done, 1)
        return not self._idle.empty() or (
            spent > SECONDS_TO_WATCH and self._n_done > 2 and left > SECONDS_LEFT
        )

    def _delegated(self, job: Job) -> Reply | None:
        try:
            try:
                helper = self._idle.get_nowait()
            except queue.Empty:
                self._helpers.append(helper := _Helper())
            reply = helper.reply(job)
        except (OSError, EOFError, pickle.PickleError):
            self._is_broken = True
            return None
        self._idle.put(helper)
        return reply


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A plugin's stray print must not end up among the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    for path in sys.argv[1:]:
        load_plugin(path)
    tables: Any = ()
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            request, new = pickle.load(sys.stdin.buffer)
            tables = new or tables
            pickle.dump(request.reply(*tables), replies)
            replies.flush()


if __name__ == "__main__":
    _serve()
