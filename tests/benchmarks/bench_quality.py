import pukeko
from tests.benchmarks import timing
from tests.benchmarks.timing import benchmark

GOALS = [
    ("gmsc", "gradient_boosting", "auc", 0.866),
    ("gmsc", "quantile | balanced_subsets", "auc", 0.860),
    ("gmsc", "scorecard", "auc", 0.858),
    ("mnist-10k", "normalize(gamma=0.5) | svm", "accuracy", 0.96),
]


@benchmark
def quality():
    for data, spec, metric, goal in GOALS:
        report = pukeko.evaluate(pukeko.read(timing.data_file(data)), [spec])
        value, work = report.data()["results"][0][metric], f"{metric} of `{spec}`, {data}"
        yield timing.row(work.replace("|", r"\|"), f"{value:.4f}", "", "", "", goal, value >= goal)
