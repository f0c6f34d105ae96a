from tests.benchmarks import timing
from tests.benchmarks.timing import benchmark, faster, fit_seconds

OPTBINNING = """import time, warnings
warnings.simplefilter("ignore")
import pandas
from optbinning import OptimalBinning
rows = pandas.read_csv("{}")
target = rows.pop(rows.columns[-1])
times = []
for _ in range(2):
    start = time.perf_counter()
    for name in rows:
        OptimalBinning(solver="mip").fit(rows[name].to_numpy(), target.to_numpy())
    times.append(time.perf_counter() - start)
print(min(times))"""


@benchmark
def woe_binning():
    ours = fit_seconds("woe", *timing.frame("gmsc"))
    theirs = timing.python_seconds(OPTBINNING.format(timing.converted("gmsc", "csv")))
    yield faster("`woe` fit, gmsc", ours, "optbinning", theirs, 5)
