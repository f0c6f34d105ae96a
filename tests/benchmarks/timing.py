"""Clocks, data, and the rows of the printed table."""

import functools
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

import pukeko
from tests import peers

BENCHMARKS = {}
SCRATCH = tempfile.TemporaryDirectory()
PUKEKO = str(Path(sys.executable).with_name("pukeko"))
# Each figure is the best of up to this many runs; slow work stops repeating after the budget.
RUNS, BUDGET = 7, 5.0


class PeerMissing(Exception):
    pass


def benchmark(function):
    BENCHMARKS[function.__name__] = function
    return function


def seconds(work):
    times = []
    while len(times) < RUNS and sum(times) < BUDGET:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def warm_seconds(work):
    work()
    return seconds(work)


def fit_seconds(spec, inputs, target, jobs=1):
    with pukeko.threads(jobs):
        return warm_seconds(lambda: pukeko.build(spec).fit(inputs, target))


def command_seconds(*command):
    return seconds(lambda: subprocess.run(list(map(str, command)), capture_output=True, check=True))


def peak_megabytes(*command):
    # A child starts with its parent's peak, so it is started from a small process.
    script = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], capture_output=True, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(subprocess.check_output([sys.executable, "-c", script, *map(str, command)])) / 1024


def data_file(name):
    if "PUKEKO_DATA" not in os.environ:
        raise PeerMissing("PUKEKO_DATA")
    return next(Path(os.environ["PUKEKO_DATA"]).glob(f"{name}.*"))


@functools.cache
def frame(name):
    """The inputs and the target."""
    rows = pukeko.read(data_file(name)).to_pandas()
    return rows.iloc[:, :-1], rows.iloc[:, -1]


def coded(inputs):
    """Labels as their codes, for scikit-learn's trees."""
    labelled = inputs.select_dtypes("category")
    return inputs.assign(**{name: labelled[name].cat.codes for name in labelled})


@functools.cache
def converted(name, ending, n_rows=None):
    table = pukeko.read(data_file(name))
    if n_rows:
        table = table.take(pd.RangeIndex(n_rows) % len(table))
    path = Path(SCRATCH.name) / f"{name}-{n_rows}.{ending}"
    pukeko.write(table, path)
    return path


def weka_command(*arguments):
    if not peers.WEKA:
        raise PeerMissing("PUKEKO_WEKA")
    return peers.weka_command(*arguments)


def weka_build_seconds(name, data, *options):
    """The time that Weka itself reports for building the model."""
    command = weka_command(f"classifiers.{name}", "-t", converted(data, "arff"), "-no-cv", *options)
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return float(re.search(r"Time taken to build model: ([\d.]+)", text)[1])


def r_seconds(library, call, data, setup=""):
    """Time an R call on the data frame `d`, whose target is `y`."""
    if not peers.RSCRIPT:
        raise PeerMissing("PUKEKO_RSCRIPT")
    script = f"""suppressMessages(library({library}))
        d <- read.csv("{converted(data, "csv")}", stringsAsFactors=TRUE, na.strings="")
        names(d)[ncol(d)] <- "y"; d$y <- factor(d$y); {setup}
        cat(system.time({call})[["elapsed"]])"""
    return float(peers.r(script).split()[-1])


def python_seconds(script):
    """Run a script in the peers' own environment. It prints its time last."""
    if not peers.PYTHON:
        raise PeerMissing("PUKEKO_PEER_PYTHON")
    return float(subprocess.check_output([peers.PYTHON, "-c", script]).split()[-1])


def row(work, ours, peer, theirs, result, target, is_met):
    verdict = "" if is_met is None else "met" if is_met else "short"
    return f"| {work} | {ours} | {peer} | {theirs} | {result} | {target} | {verdict} |"


def faster(work, ours, peer, theirs, target=None):
    ratio = theirs / ours
    goal = (f"{target:g}x", ratio >= target) if target else ("", None)
    return row(work, f"{ours:.3f} s", peer, f"{theirs:.3f} s", f"{ratio:.1f}x", *goal)


def within(work, ours, peer, theirs, margin):
    gap = ours - theirs
    figures = f"{ours:.3f} s", peer, f"{theirs:.3f} s", f"{gap:+.2f} s"
    return row(work, *figures, f"+{margin} s", gap <= margin)


def faster_than_best(work, ours, peer_seconds, target):
    best = min(peer_seconds, key=peer_seconds.get)
    for peer, theirs in peer_seconds.items():
        yield faster(work, ours, peer, theirs, target if peer == best else None)
