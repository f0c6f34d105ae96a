import os
import subprocess
import sys
import tempfile
import time

from tests.benchmarks import timing
from tests.benchmarks.timing import PUKEKO, benchmark, command_seconds, within


@benchmark
def start_up():
    light = command_seconds(sys.executable, "-c", "import click, pluggy")
    for command in ("--help", "list"):
        ours = command_seconds(PUKEKO, command)
        yield within(f"`{command}`", ours, "importing click, pluggy", light, 0.15)
    heavy = command_seconds(sys.executable, "-c", "import pandas, sklearn, numba")
    ours = command_seconds(PUKEKO, "evaluate", timing.data_file("credit-g"), "-m", "c45")
    peer = "importing pandas, sklearn, numba"
    yield within("`evaluate -m c45`, credit-g", ours, peer, heavy, 0.4)


@benchmark
def first_run():
    command = [PUKEKO, "evaluate", "sample:credit", "-m", "c45", "-m", "zero_r"]
    with tempfile.TemporaryDirectory() as empty_cache:
        start = time.perf_counter()
        environment = os.environ | {"NUMBA_CACHE_DIR": empty_cache}
        subprocess.run(command, env=environment, capture_output=True, check=True)
        taken = time.perf_counter() - start
    yield timing.row("first run, compiling", f"{taken:.1f} s", "", "", "", "20 s", taken < 20)
