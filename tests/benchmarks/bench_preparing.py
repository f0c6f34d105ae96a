import time

import numpy as np
from imblearn.over_sampling import SMOTENC
from imblearn.under_sampling import EditedNearestNeighbours
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score, silhouette_score
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import scale

import pukeko
from pukeko_ga_select.judges import Panel
from tests.benchmarks import timing
from tests.benchmarks.timing import benchmark, faster, fit_seconds, seconds

CUBE_SETUP = """x <- as.matrix(d[d$y == 0, -ncol(d)]); x[is.na(x)] <- 0
    p <- rep(sum(d$y == 1) / nrow(x), nrow(x))"""


def filled(name):
    inputs, target = timing.frame(name)
    return inputs.fillna(inputs.mode().iloc[0]), target


@benchmark
def resampling():
    for spec, data, peer, goal in (
        ("smote", "adult", SMOTENC("auto"), 10),
        ("enn", "gmsc", EditedNearestNeighbours(), 3),
    ):
        rows, ours = filled(data), fit_seconds(spec, *timing.frame(data))
        theirs = seconds(lambda: peer.fit_resample(*rows))  # noqa: B023
        yield faster(f"`{spec}`, {data}", ours, "imbalanced-learn", theirs, goal)
    call = "samplecube(cbind(p, x), p, comment=FALSE)"
    theirs = timing.r_seconds("sampling", call, "gmsc", CUBE_SETUP)
    yield faster(
        "`cube`, gmsc", fit_seconds("cube", *timing.frame("gmsc")), "R sampling", theirs, 30
    )


@benchmark
def gmmusa_fit():
    inputs, target = filled("gmsc")
    points = scale(inputs[target == "0"])
    # One size of mixture is enough to pass the target, and takes minutes.
    theirs = seconds(lambda: silhouette_score(points, GaussianMixture(2).fit_predict(points)))
    ours = fit_seconds("gmmusa", *timing.frame("gmsc"))
    yield faster("`gmmusa`, gmsc, 2 to 8 components", ours, "scikit-learn, 2 only", theirs, 10)


@benchmark
def ga_select_fit():
    inputs, target = timing.frame("madelon-train")
    ours, judged, aucs = fit_seconds("ga_select", inputs, target), [], Panel.aucs
    Panel.aucs = lambda panel, subsets, hasty: judged.extend(subsets) or aucs(
        panel, subsets, hasty=hasty
    )
    pukeko.build("ga_select").fit(inputs, target)
    Panel.aucs = aucs
    points, y = scale(inputs[sorted(inputs)]), target.cat.codes.to_numpy()
    folds, start = list(StratifiedKFold(4).split(points, y)), time.perf_counter()
    for own in (points[:, chosen] for chosen, _ in judged if np.any(chosen)):
        for train, test in folds:
            model = LogisticRegression(solver="newton-cholesky").fit(own[train], y[train])
            roc_auc_score(y[test], model.decision_function(own[test]))
    theirs = time.perf_counter() - start
    yield faster("`ga_select`, Madelon", ours, "scikit-learn, the same subsets", theirs, 5)
