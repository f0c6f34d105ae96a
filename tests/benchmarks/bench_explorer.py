"""The explorer in a pseudo-terminal, timed from a key to the text that answers it."""

import fcntl
import os
import pty
import select
import statistics
import struct
import subprocess
import termios
import time

from tests.benchmarks import timing
from tests.benchmarks.timing import PUKEKO, benchmark

F2, F4, DOWN, UP, RUN = "\x1bOQ", "\x1bOS", "\x1b[B", "\x1b[A", "\x12"


class Terminal:
    def __init__(self, *command):
        self.ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 48, 160, 0, 0))
        self.process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs)

    def seconds_until(self, text, keys=""):
        os.write(self.ours, keys.encode())
        start, seen = time.perf_counter(), b""
        while text.encode() not in seen:
            assert select.select([self.ours], [], [], 60)[0], text
            seen += os.read(self.ours, 2**16)
        return time.perf_counter() - start

    def rest(self, seconds):
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            if select.select([self.ours], [], [], left)[0]:
                os.read(self.ours, 2**16)

    def usual_answer(self, *exchanges):
        return statistics.median(
            self.rest(0.3) or self.seconds_until(*own) for own in exchanges * 5
        )


@benchmark
def explorer():
    terminal = Terminal(PUKEKO, "explore", timing.data_file("flights"))
    try:
        frame = terminal.seconds_until("Classify")
        figures = [("first frame", frame, 0.7)]
        figures.append(("flights browsable", frame + terminal.seconds_until("966,409"), 3))
        terminal.rest(1)
        terminal.seconds_until("confidence", "3")
        terminal.rest(1)
        terminal.seconds_until("Escape stops", RUN)
        figures.append(
            ("a key, during a fit", terminal.usual_answer(("binary", DOWN), ("Quinlan", UP)), 0.1)
        )
        figures.append(
            (
                "another tab, during a fit",
                terminal.usual_answer(("Positive", F2), ("Evaluator", F4)),
                0.1,
            )
        )
    finally:
        terminal.process.kill()
    for work, seconds, goal in figures:
        yield timing.row(
            f"explorer: {work}", f"{seconds:.3f} s", "", "", "", f"{goal} s", seconds <= goal
        )
