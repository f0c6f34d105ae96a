import numpy as np
import pandas as pd
import pytest

import pukeko
from pukeko.toolkit.trees import frontier, model, tally
from tests import peers
from tests.tables import mixed, mixed_frame
from tests.trees.naive_c45 import NaiveC45

# Weka 3.9.6: leaves, nodes, right on the training rows, right in ten-fold cross-validation.
J48 = {
    "weather.nominal": (5, 8, 14, 7),
    "weather.numeric": (5, 8, 14, 9),
    "iris": (5, 9, 147, 144),
    "credit-g": (103, 140, 855, 705),
    "diabetes": (20, 39, 646, 567),
    "vote": (6, 11, 423, 419),
    "soybean": (61, 93, 658, 625),
    "labor": (3, 5, 50, 42),
    "breast-cancer": (4, 6, 217, 216),
    "glass": (30, 59, 206, 143),
    "segment-challenge": (34, 67, 1485, 1436),
    "hypothyroid": (15, 29, 3765, 3756),
}


def figures(source):
    tree = pukeko.train(source, "c45").tree_
    evaluations = (pukeko.evaluate(source, "c45", by) for by in ("training", "cv(shuffle=weka)"))
    return (tree.is_leaf.sum(), len(tree), *(e[0].confusion.trace() for e in evaluations))


@pytest.mark.parametrize("name", J48)
def test_j48s_figures(data, name):
    assert figures(data(name)) == J48[name]


def test_j48s_figures_on_the_samples():
    assert figures("sample:credit") == J48["credit-g"]
    assert figures("sample:iris") == J48["iris"]


@pytest.mark.parametrize(("name", "size"), [("adult", (696, 911)), ("gmsc", (414, 827))])
def test_j48s_tree_size_on_large_data(data, name, size):
    tree = pukeko.train(data(name), "c45").tree_
    assert (tree.is_leaf.sum(), len(tree)) == size


@pytest.mark.skipif(not peers.WEKA, reason="PUKEKO_WEKA is not set")
@pytest.mark.parametrize(
    ("spec", "options"),
    [
        ("c45", ""),
        ("c45(prune=False)", "-U"),
        ("c45(subtree_raising=False)", "-S"),
        ("c45(confidence=0.05, min_leaf=5)", "-C 0.05 -M 5"),
    ],
)
@pytest.mark.parametrize("seed", range(2))
def test_the_same_tree_as_weka_on_new_data(tmp_path, monkeypatch, spec, options, seed):
    monkeypatch.setattr(model, "SUMMARY_NODES", 10**9)
    path = tmp_path / "rows.arff"
    pukeko.write(pukeko.read(mixed_frame(seed, 1500, n_classes=2 + seed)), path)
    ours = peers.branches(pukeko.train(path, spec).summary().splitlines()[:-2])
    theirs = peers.branches(peers.j48_lines(path, *options.split()))
    assert [(depth, test, label) for depth, test, _, label, _ in ours] == [
        (depth, test, label) for depth, test, _, label, _ in theirs
    ]
    np.testing.assert_allclose([line[4] for line in ours], [line[4] for line in theirs], atol=0.011)


@pytest.mark.parametrize("seed", range(12))
def test_kernels_agree_with_the_naive_algorithm(monkeypatch, seed):
    if seed % 2:
        # Take the paths that large data takes: sorted lists, and children in batches.
        monkeypatch.setattr(frontier, "HISTOGRAM_SIZE", tally.HISTOGRAM_SIZE // 128)
        monkeypatch.setattr(frontier, "BATCH_ROWS", 1)
    rng = np.random.default_rng(seed)
    rows = mixed_frame(seed, 160, n_classes=2 + seed % 3, missing=0.25 * (seed % 4 > 0))
    table = pukeko.read(rows).changed(weights=rng.choice([0.5, 1, 2.25], 160))
    prune, raising = seed != 1, seed != 2
    tree = pukeko.train(table, f"c45(prune={prune}, subtree_raising={raising})").tree_
    n_labels = [len(column.labels) * (column.kind == "nominal") for column in table.inputs]
    naive = NaiveC45(
        table.matrix(), table.y, table.weights, n_labels, len(table.classes), prune, raising
    ).by_level()
    np.testing.assert_allclose(tree.counts, [node.counts for node in naive], atol=1e-9)
    splits = [node for node in naive if node.children]
    tests = tree.splits.tests
    assert list(tests.columns) == [node.column for node in splits]
    cuts = tests.keys[tests.starts[:-1]][~tests.by_label]
    assert list(cuts) == [node.threshold for node in splits if node.threshold is not None]


@pytest.mark.parametrize("name", ["glass", "diabetes", "segment-challenge"])
@pytest.mark.parametrize("scale", [1e-9, 0.37, 1e7])
def test_the_same_tree_at_any_scale(data, name, scale):
    rows = pukeko.read(data(name)).to_pandas()
    scaled = rows.apply(lambda column: column * scale if column.dtype == float else column)
    plain, other = (pukeko.train(frame, "c45").tree_ for frame in (rows, scaled))
    np.testing.assert_array_equal(plain.counts, other.counts)
    np.testing.assert_allclose(plain.splits.tests.keys * scale, other.splits.tests.keys)


def test_large_numbers_that_are_close_can_be_told_apart():
    inputs = pd.DataFrame({"moment": 1.7e9 + np.arange(200)})
    target = np.arange(200) > 120
    assert pukeko.build("c45").fit(inputs, target).score(inputs, target) == 1


def test_a_missing_or_unseen_value_blends_the_branches(notes):
    inputs = pd.DataFrame({"x": ["a"] * 6 + ["b"] * 2})
    fitted = pukeko.build("c45").fit(inputs, ["p"] * 6 + ["q"] * 2)
    blended = fitted.predict_proba(pd.DataFrame({"x": [None, "new", "b"]}))
    assert blended.tolist() == [[0.75, 0.25], [0.75, 0.25], [0, 1]]
    assert "not seen in training in 1 row" in notes[-1]


def test_laplace_adds_one_to_each_count():
    inputs = pd.DataFrame({"x": ["a"] * 6 + ["b"] * 2})
    fitted = pukeko.build("c45(laplace=True)").fit(inputs, ["p"] * 6 + ["q"] * 2)
    assert fitted.predict_proba(inputs[5:7]).tolist() == [[7 / 8, 1 / 8], [1 / 4, 3 / 4]]


def test_a_test_rows_value_is_never_a_threshold():
    table = pukeko.read(pd.DataFrame({"x": [1, 2, 3, 4.5, 7, 8, 9], "y": list("aaaabbb")}))
    tree = pukeko.train(table.take(np.array([0, 1, 2, 4, 5, 6])), "c45").tree_
    assert tree.splits.tests.keys[0] == 3


def test_row_order_does_not_matter():
    inputs, target = mixed(3, 500)
    order = np.random.default_rng(0).permutation(500)
    shuffled = pukeko.build("c45").fit(inputs.iloc[order], target.iloc[order])
    assert shuffled.summary() == pukeko.build("c45").fit(inputs, target).summary()


def test_id3_finds_quinlans_tree(data):
    fitted = pukeko.train(data("weather.nominal"), "id3")
    root = pukeko.show(fitted).data()["nodes"][0]["split"]
    assert (root["column"], round(root["statistic"], 3)) == ("outlook", 0.247)
    assert fitted.columns_read() == ["outlook", "humidity", "windy"]
    assert len(fitted.tree_) == 8
