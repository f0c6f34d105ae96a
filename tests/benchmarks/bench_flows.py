from functools import partial
from pathlib import Path

import pukeko
from tests.benchmarks import timing
from tests.benchmarks.timing import PUKEKO, benchmark

FLOW = """
[steps.rows]
do = "read"
file = '{}'
[steps.trial]
do = "experiment"
data = "rows"
models = {}
by = "cv(repeats={})"
"""
MODELS = ["c45", "logistic", "naive_bayes", "bagging"]


def flow_for(data, repeats):
    path = Path(timing.SCRATCH.name) / "flow.toml"
    path.write_text(FLOW.format(timing.data_file(data), MODELS, repeats))
    return path


@benchmark
def flow_overhead():
    for data, repeats in (("credit-g", 3), ("adult", 1)):
        path, table = flow_for(data, repeats), pukeko.read(timing.data_file(data))
        with pukeko.threads(1):
            fits = timing.warm_seconds(
                partial(pukeko.evaluate, table, MODELS, f"cv(repeats={repeats})")
            )
            ours = timing.seconds(partial(pukeko.run, path, fresh=True))
        figures = f"{ours:.3f} s", "its fits", f"{fits:.3f} s", f"{ours / fits - 1:+.0%}"
        yield timing.row(f"a flow, {data}", *figures, "+10%", ours < 1.1 * fits)


@benchmark
def flow_scaling():
    for data, repeats in (("credit-g", 60), ("adult", 4)):
        command = PUKEKO, "run", flow_for(data, repeats), "--fresh", "--jobs"
        one, two = (timing.command_seconds(*command, jobs) for jobs in (1, 2))
        yield timing.faster(f"a long experiment, {data}, 2 threads", two, "1 thread", one, 1.7)
