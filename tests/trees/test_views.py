import json

import numpy as np
import pandas as pd
import pytest

import pukeko
from tests.tables import crossed, mixed_frame

# One node has 318 of 1,000 rows and 207 of the 293 targets.
GAINS = crossed((111, 207), (596, 86))


def test_the_manuals_gains():
    best, rest = pukeko.show(pukeko.train(GAINS, "cart"), "gains").data()["gains"]
    assert (best["n"], best["hits"]) == (318, 207)
    assert [round(100 * best[key], 1) for key in ("gain", "response", "index")] == [
        70.6,
        65.1,
        222.2,
    ]
    assert rest["cumulative"]["gain"] == 1


def test_percentiles_take_a_leaf_in_proportion():
    rows = pukeko.show(pukeko.train(GAINS, "c45"), "gains", percentiles=25).data()["gains"]
    assert [row["nodes"] for row in rows] == [[1], [1, 2], [2], [2]]
    assert rows[0]["hits"] == pytest.approx(207 * 250 / 318)
    assert rows[1]["hits"] == pytest.approx(207 + 86 * 182 / 682)


def test_gains_of_profit_and_of_a_mean():
    fitted = pukeko.train(GAINS, "chaid(profits={c0: 0.5, c1: -2.5})")
    best = pukeko.show(fitted, "gains").data()["gains"][0]
    assert (best["node"], best["total"]) == (2, 596 * 0.5 - 86 * 2.5)
    rows = GAINS.assign(y=np.where(GAINS["y"] == "c1", 2.5, 0))
    best = pukeko.show(pukeko.train(rows, "cart_regressor"), "gains").data()["gains"][0]
    assert best["mean"] == pytest.approx(2.5 * 207 / 318)


def test_the_manuals_risk():
    risk = pukeko.show(pukeko.train(crossed((150, 13), (20, 140)), "chaid"), "risk").data()
    assert (round(risk["risk"], 6), round(risk["standard_error"], 6)) == (0.102167, 0.016852)
    assert risk["confusion"] == {"c0": {"c0": 150, "c1": 20}, "c1": {"c0": 13, "c1": 140}}


@pytest.mark.parametrize("spec", ["c45", "cart", "chaid", "quest"])
def test_views_on_test_rows_agree_with_evaluate(spec):
    training = pukeko.read(mixed_frame(0, 600), costs={"c1": {"c2": 3}})
    fitted, test = pukeko.train(training, spec), mixed_frame(1, 200)
    result = pukeko.evaluate(training, spec, test=test)[0]
    risk = pukeko.show(fitted, "risk", test).data()
    assert risk["risk"] == pytest.approx(result["mean_cost"])
    assert sum(node["n"] for node in risk["nodes"] if not node["split"]) == pytest.approx(200)
    on_training = pukeko.show(fitted, "tree", training).data()["nodes"]
    np.testing.assert_allclose([node["n"] for node in on_training], fitted.tree_.weights)


def test_a_regression_trees_risk_and_metrics():
    rows = mixed_frame().drop(columns="class").dropna(subset="size")
    table = pukeko.read(rows, target="size")
    fitted = pukeko.train(table, "cart_regressor")
    squares = (fitted.predict(rows) - rows["size"]) ** 2
    for data in (None, table):
        risk = pukeko.show(fitted, "risk", data).data()
        expected = squares.mean(), squares.std(ddof=0) / len(rows) ** 0.5
        assert (risk["risk"], risk["standard_error"]) == pytest.approx(expected)
    result = pukeko.evaluate(table, "cart_regressor", "training")[0]
    assert result["r2"] == pytest.approx(fitted.score(rows, rows["size"]))
    assert result["rmse"] == pytest.approx(squares.mean() ** 0.5)


def test_a_rule_has_one_condition_for_each_column():
    x = np.arange(90.0) / 2
    fitted = pukeko.train(pd.DataFrame({"x": x, "y": (x > 10) & (x < 30)}), "cart")
    rules = pukeko.show(fitted, "rules").data()["rules"]
    assert [rule["conditions"] for rule in rules] == [
        ["x <= 10.25"],
        ["10.25 < x <= 29.75"],
        ["x > 29.75"],
    ]


@pytest.mark.parametrize("view", ["summary", "tree", "rules", "gains", "risk"])
def test_each_view_prints_from_the_command_line(run, view):
    run(*"train sample:credit -m cart -o m.pukeko".split())
    assert run("show", "m.pukeko", "--view", view).stdout.count("\n") > 10
    assert json.loads(run("show", "m.pukeko", "--view", view, "--json").stdout)["spec"] == "cart"


@pytest.mark.parametrize(
    ("spec", "options", "cause"),
    [
        ("zero_r", {"view": "gains"}, "not a tree"),
        ("cart", {"view": "gain"}, "Did you mean 'gains'"),
        ("cart", {"view": "risk", "percentiles": 10}, "'percentiles' is for --view gains"),
        ("cart", {"view": "gains", "target_class": "c2"}, "no class called 'c2'"),
    ],
)
def test_a_view_that_does_not_apply_says_so(spec, options, cause):
    with pytest.raises(pukeko.PukekoError, match=cause):
        pukeko.show(pukeko.train(GAINS, spec), **options)
