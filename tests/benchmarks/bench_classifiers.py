import functools
import warnings

import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from threadpoolctl import threadpool_limits

import pukeko
from tests.benchmarks import timing
from tests.benchmarks.timing import PUKEKO, benchmark, faster, fit_seconds, weka_build_seconds

STACK = "stacking(bases=[bayes_net, logistic, c45, mlp, svm], meta=logistic, folds=10)"
J48 = "-I", 10, "-W", "weka.classifiers.trees.J48"


def peer_seconds(model, inputs, target):
    with (
        threadpool_limits(1),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        return timing.seconds(lambda: model.fit(inputs, target.cat.codes))


def encoded(model):
    labelled = make_column_selector(dtype_include="category")
    encoder = make_column_transformer((OneHotEncoder(), labelled), remainder=StandardScaler())
    return make_pipeline(encoder, model)


@benchmark
def forest_fit():
    for data, goal in (("gmsc", 3), ("mnist-10k", 2)):
        inputs, target = timing.frame(data)
        ranger = "ranger(x=d[-ncol(d)], y=d$y, num.trees=100, num.threads=2, verbose=FALSE)"
        peers = {
            "ranger": timing.r_seconds("ranger", ranger, data),
            "scikit-learn": peer_seconds(RandomForestClassifier(n_jobs=2), inputs, target),
        }
        ours = fit_seconds("random_forest", inputs, target, jobs=2)
        work = f"`random_forest` fit, {data}, 2 threads"
        yield from timing.faster_than_best(work, ours, peers, goal)


@benchmark
def forest_scoring():
    inputs, target = timing.frame("gmsc")
    rows = inputs.iloc[pd.RangeIndex(1_000_000) % len(inputs)].copy()
    ours, theirs = (
        timing.seconds(functools.partial(model.fit(inputs, target).predict_proba, rows))
        for model in (pukeko.build("random_forest"), RandomForestClassifier(n_jobs=2))
    )
    work = "scoring 1M rows of gmsc, `random_forest`, 2 threads"
    yield faster(work, ours, "scikit-learn", theirs, 2)


@benchmark
def boosting_fit():
    for data in ("gmsc", "covertype-sample"):
        inputs, target = timing.frame(data)
        peer = HistGradientBoostingClassifier(max_iter=200, max_leaf_nodes=20, early_stopping=False)
        peer.set_params(learning_rate=0.05, l2_regularization=10, max_features=0.5)
        ours, theirs = (
            fit_seconds("gradient_boosting", inputs, target),
            peer_seconds(peer, inputs, target),
        )
        yield faster(f"`gradient_boosting` fit, {data}", ours, "scikit-learn", theirs)


@benchmark
def ensemble_fit():
    for spec, name in (("bagging", "Bagging"), ("adaboost", "AdaBoostM1")):
        ours = fit_seconds(spec, *timing.frame("adult"))
        theirs = weka_build_seconds(f"meta.{name}", "adult", *J48)
        yield faster(f"`{spec}` of 10 `c45`, adult", ours, "Weka", theirs, 20)


@benchmark
def function_fit():
    for spec, data, name, peer in (
        ("logistic", "adult", "Logistic", LogisticRegression(max_iter=1000)),
        ("mlp", "credit-g", "MultilayerPerceptron", MLPClassifier(32, early_stopping=True)),
    ):
        rows, work = timing.frame(data), f"`{spec}` fit, {data}"
        ours = fit_seconds(spec, *rows)
        yield faster(work, ours, "Weka", weka_build_seconds(f"functions.{name}", data), 20)
        yield faster(work, ours, "scikit-learn", peer_seconds(encoded(peer), *rows), 2)


@benchmark
def stack_evaluate():
    ours = timing.command_seconds(PUKEKO, "evaluate", "sample:credit", "-m", STACK)
    work = "`evaluate` a stack of five, credit-g, 2 threads"
    yield timing.row(work, f"{ours:.1f} s", "", "", "", "15 s", ours < 15)
