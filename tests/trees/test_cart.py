import itertools

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import pukeko
from pukeko.toolkit.trees import frontier
from pukeko.toolkit.trees.cost_complexity import complexities
from pukeko.toolkit.trees.counts import squares_of
from tests import peers
from tests.tables import crossed, mixed, mixed_frame
from tests.trees.nodes import nodes_of, root_split


@pytest.mark.parametrize(
    ("counts", "gini", "twoing"),
    [([(10, 8), (11, 13)], 0.0046, 0.009259), ([(4, 14), (17, 7)], 0.1157, 0.23148)],
)
def test_the_manuals_improvements(counts, gini, twoing):
    rows = crossed(*counts)
    assert round(root_split(rows, "cart")["statistic"], 4) == gini
    assert root_split(rows, "cart(criterion=twoing)")["statistic"] == pytest.approx(twoing, 1e-4)


def test_the_manuals_iris_tree():
    nodes = nodes_of("sample:iris", "cart(max_depth=5, min_parent=5, min_child=2)")
    splits = [nodes[at]["split"] for at in (0, 2)]
    assert [(s["column"], s["threshold"], round(s["statistic"], 4)) for s in splits] == [
        ("petallength", 2.45, 0.3333),
        ("petalwidth", 1.75, 0.2598),
    ]
    assert (nodes[3]["prediction"], round(nodes[3]["probability"], 6)) == (
        "Iris-versicolor",
        0.907407,
    )


def test_the_manuals_housing_tree(data):
    nodes = nodes_of(data("housing"), "cart_regressor(max_depth=2)")
    splits = [node["split"] for node in nodes[:2]]
    assert [(s["column"], s["threshold"], round(s["statistic"], 2)) for s in splits] == [
        ("RM", 6.941, 38.22),
        ("LSTAT", 14.4, 14.45),
    ]
    assert [round(node["prediction"], 4) for node in nodes[5:]] == [32.113, 45.0967]
    stump = pukeko.train(data("housing"), "cart_regressor(max_depth=1)")
    assert round(pukeko.show(stump, "risk").data()["risk"], 2) == 46.20


@pytest.mark.parametrize("n_rows", [400, 3000])
def test_the_same_trees_as_scikit_learn(n_rows):
    rng = np.random.default_rng(n_rows)
    X = rng.normal(size=(n_rows, 4)).astype(np.float32).astype(float)
    y, weights = X[:, 0] * X[:, 1] + X[:, 2] + rng.normal(size=n_rows), rng.uniform(1, 3, n_rows)
    limits = {"max_depth": 5, "min_weight_fraction_leaf": 25 / weights.sum()}
    ours = "(max_depth=5, min_child=25, min_improvement=0)"
    peer = DecisionTreeRegressor(**limits).fit(X, y, weights)
    fitted = pukeko.build(f"cart_regressor{ours}").fit(X, y, weights)
    np.testing.assert_allclose(fitted.predict(X), peer.predict(X))
    prices = complexities(fitted.tree_, squares_of(fitted.tree_.counts) / weights.sum())
    path = peer.cost_complexity_pruning_path(X, y, weights).ccp_alphas
    np.testing.assert_allclose(np.unique(prices), path, atol=1e-12)
    alone = pukeko.build(f"cart_regressor{ours}").set_params(surrogates=0).fit(X, y, weights)
    np.testing.assert_allclose(alone.feature_importances_, peer.feature_importances_)
    classes = np.digitize(y, [-1, 1])
    peer = DecisionTreeClassifier(**limits).fit(X, classes, weights)
    fitted = pukeko.build(f"cart{ours}").fit(X, classes, weights)
    np.testing.assert_allclose(fitted.predict_proba(X), peer.predict_proba(X))


@pytest.mark.skipif(not peers.RSCRIPT, reason="R is not installed")
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [("", ""), ("priors='equal'", "parms=list(prior=c(1,1,1)/3),")],
)
def test_the_same_tree_as_rpart_with_subsets_and_surrogates(tmp_path, ours, theirs):
    inputs, target = mixed(5, 2000, n_classes=3, missing=0.05)
    inputs = inputs.assign(twin=inputs["size"].fillna(0) + inputs["noise"]).drop(columns="grade")
    inputs.join(target).to_csv(tmp_path / "rows.csv", index=False)
    printed = peers.r(f"""library(rpart)
        d <- read.csv("{tmp_path / "rows.csv"}", stringsAsFactors=TRUE, na.strings="")
        m <- rpart(class ~ ., d, {theirs} cp=-1, xval=0, maxdepth=3, minsplit=100, minbucket=50)
        cat(format(t(predict(m, d)), digits=12))""")
    fitted = pukeko.build(f"cart(max_depth=3, min_child=50, min_improvement=0, {ours})")
    probabilities = fitted.fit(inputs, target).predict_proba(inputs)
    np.testing.assert_allclose(probabilities.ravel(), np.array(printed.split(), float), atol=1e-9)


@pytest.mark.parametrize(("n_labels", "n_classes"), [(6, 2), (7, 4), (13, 3)])
def test_the_subset_is_the_best_of_all(n_labels, n_classes):
    counts = np.random.default_rng(3).integers(1, 15, (n_labels, n_classes))

    def purity(lines):
        return (lines.sum(axis=0) ** 2).sum() / lines.sum()

    subsets = map(np.array, itertools.product([False, True], repeat=n_labels))
    best = max(purity(counts[s]) + purity(counts[~s]) for s in subsets if s[0] and not s.all())
    found = root_split(crossed(*counts), "cart(min_child=1)")["statistic"]
    assert found == pytest.approx((best - purity(counts)) / counts.sum())


@pytest.mark.parametrize("spec", ["cart", "quest", "cart_regressor"])
def test_sorted_lists_and_histograms_give_one_tree(monkeypatch, spec):
    rows = mixed_frame(2, 500, 3)
    rows = rows.assign(**{"class": rows["class"].str[1].astype(float)})
    plain = pukeko.train(rows, spec).tree_
    monkeypatch.setattr(frontier, "HISTOGRAM_SIZE", 8)
    listed = pukeko.train(rows, spec).tree_
    np.testing.assert_allclose(listed.counts, plain.counts)
    np.testing.assert_allclose(listed.splits.tests.keys, plain.splits.tests.keys)


def test_a_missing_value_follows_a_surrogate_and_then_the_larger_branch():
    x = np.arange(30.0)
    inputs = pd.DataFrame({"x": x, "mirror": np.where(x == 20, 0, -x)})
    fitted = pukeko.build("cart").fit(inputs, x < 10)
    asked = pd.DataFrame({"x": [np.nan] * 3, "mirror": [-2, -25, np.nan]})
    assert list(fitted.predict(asked)) == [True, False, False]


def test_costs_and_priors_go_by_name():
    rows = crossed((80, 20), (95, 5))
    for spec in ("cart(costs={c1: {c0: 5}})", "cart(priors=equal)", "chaid(priors={c1: 1, c0: 1})"):
        assert [node["prediction"] for node in nodes_of(rows, spec)[1:]] == ["c1", "c0"]
    costly = nodes_of(pukeko.read(rows, costs={"c1": {"c0": 5}}), "quest")[1]
    assert (costly["prediction"], costly["probability"]) == ("c1", 0.2)
    with pytest.raises(pukeko.PukekoError, match="priors leave out 'c1'"):
        pukeko.train(rows, "cart(priors={c0: 0.5})")


@pytest.mark.parametrize("name", ["cart", "quest"])
def test_pruning_keeps_the_signal_and_drops_the_noise(name):
    rng = np.random.default_rng(0)
    inputs = pd.DataFrame(rng.normal(size=(600, 4)), columns=list("abcd"))
    flipped = rng.random(600) < 0.1
    assert len(pukeko.build(name).fit(inputs, flipped).tree_) > 15
    assert len(pukeko.build(f"{name}(prune=True)").fit(inputs, flipped).tree_) == 1
    pruned = pukeko.build(f"{name}(prune=True)").fit(inputs, (inputs["c"] > 0) ^ flipped)
    assert set(pruned.summary().split()) & set("abcd") == {"c"}


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("max_depth=0", "max_depth"),
        ("min_parent=200", "too few rows"),
        ("min_improvement=0.9", "min_improvement"),
    ],
)
@pytest.mark.parametrize("name", ["cart", "quest", "chaid"])
def test_a_leaf_says_why_it_stopped(name, options, reason):
    [root] = nodes_of("sample:iris", f"{name}({options})")
    assert reason in root["stop"]


@pytest.mark.parametrize("name", ["cart", "quest", "chaid"])
def test_no_branch_is_below_min_child(name):
    nodes = nodes_of(mixed_frame(1, 1000, 3), f"{name}(min_child=40)")
    assert len(nodes) > 7
    assert min(node["n"] for node in nodes) >= 40
