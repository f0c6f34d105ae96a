import subprocess
from pathlib import Path

import pandas as pd

import pukeko
from tests.benchmarks import timing
from tests.benchmarks.timing import benchmark, faster, warm_seconds

N_ROWS = 1_000_000


@benchmark
def reading():
    for data in ("gmsc", "flights", "adult"):
        yield from _reading(data)


def _reading(data):
    csv, arff = (timing.converted(data, ending, N_ROWS) for ending in ("csv", "arff"))
    pandas = warm_seconds(lambda: pd.read_csv(csv))
    work = f"reading 1M rows of {data}"
    yield faster(f"{work}, CSV", warm_seconds(lambda: pukeko.read(csv)), "pandas", pandas, 1)
    ours = warm_seconds(lambda: pukeko.read(arff))
    yield faster(f"{work}, ARFF", ours, "pandas, CSV", pandas, 1)
    java = timing.weka_command("")[:-1]
    weka = float(subprocess.check_output([*java, Path(__file__).with_name("Load.java"), arff]))
    yield faster(f"{work}, ARFF", ours, "Weka", weka, 2)
