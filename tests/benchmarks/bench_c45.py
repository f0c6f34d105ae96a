from sklearn.tree import DecisionTreeClassifier

from tests.benchmarks import timing
from tests.benchmarks.timing import PUKEKO, benchmark, command_seconds, faster, fit_seconds


@benchmark
def c45_fit():
    for data in ("gmsc", "adult", "covertype-sample"):
        inputs, target = timing.frame(data)
        work, ours = f"`c45` fit, {data}", fit_seconds("c45", inputs, target)
        yield faster(work, ours, "J48", timing.weka_build_seconds("trees.J48", data), 20)
        others = {"C5.0": timing.r_seconds("C50", "C5.0(d[-ncol(d)], d$y)", data)}
        if data != "adult":
            tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2)
            numbers = timing.coded(inputs)
            others["scikit-learn"] = timing.seconds(lambda: tree.fit(numbers, target))  # noqa: B023
        yield from timing.faster_than_best(work, ours, others, 3)


@benchmark
def c45_evaluate():
    for data, target in (("gmsc", 20), ("adult", 6)):
        path = timing.converted(data, "arff")
        weka = command_seconds(*timing.weka_command("classifiers.trees.J48", "-t", path))
        for jobs in (1, 2):
            ours = command_seconds(PUKEKO, "evaluate", path, "-m", "c45", "--jobs", jobs)
            yield faster(f"`evaluate -m c45 --jobs {jobs}`, {data}", ours, "Weka", weka, target)


@benchmark
def c45_growth():
    inputs, target = timing.frame("flights")
    tenth = inputs.sample(frac=0.1, random_state=1).index
    small = fit_seconds("c45", inputs.loc[tenth], target.loc[tenth])
    large = fit_seconds("c45", inputs, target)
    figures = f"{large:.3f} s", "a tenth of the rows", f"{small:.3f} s", f"{large / small:.1f}x"
    yield timing.row("`c45` fit, flights", *figures, "13x at most", large <= 13 * small)
    peak = timing.peak_megabytes(PUKEKO, "evaluate", timing.data_file("flights"), "-m", "c45")
    yield timing.row(
        "`evaluate -m c45`, flights", f"{peak:.0f} MB", "", "", "", "1.5 GB", peak < 1430
    )
