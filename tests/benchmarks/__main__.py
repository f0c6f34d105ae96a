"""Time pukeko beside its peers: `python -m tests.benchmarks [PART OF A NAME ...]`."""

import compileall
import importlib
import pkgutil
import sys
import warnings
from pathlib import Path

import pukeko
from tests import benchmarks
from tests.benchmarks.timing import BENCHMARKS, PeerMissing


def main(wanted):
    warnings.simplefilter("ignore", pukeko.Note)
    # An install has its bytecode already, and a checkout may be told to keep none.
    for folder in ("platform", "plugins"):
        compileall.compile_dir(Path(__file__).parents[2] / folder, quiet=1)
    for module in pkgutil.iter_modules(benchmarks.__path__):
        if module.name.startswith("bench_"):
            importlib.import_module(f"{benchmarks.__name__}.{module.name}")
    print("| work | pukeko | peer | peer's | result | target | |\n|---|--:|---|--:|--:|--:|---|")
    for name, benchmark in BENCHMARKS.items():
        if not wanted or any(part in name for part in wanted):
            try:
                for row in benchmark():
                    print(row, flush=True)
            except PeerMissing as missing:
                print(f"| {name} | | | | | | skipped: set {missing} |")


main(sys.argv[1:])
