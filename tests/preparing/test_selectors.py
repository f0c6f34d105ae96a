import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import pukeko
from pukeko_ga_select.judges import Judge, LogisticJudge
from tests.tables import crossed, mixed_frame

TRUE_FIVE = [f"x{index}" for index in range(5)]


def paklins_problem(seed):
    x = np.random.default_rng(seed).random((500, 50))
    return x, x[:, 0] * x[:, 1] - x[:, 2] - x[:, 3] + x[:, 4] ** 2 >= -0.7


def fitted(spec, data="sample:credit"):
    return pukeko.build(spec).fit(pukeko.read(data))


def test_the_search_finds_the_five_true_columns():
    found = [pukeko.build("ga_select").fit(*paklins_problem(seed)).chosen_ for seed in range(10)]
    assert found.count(TRUE_FIVE) >= 7


def test_the_fitness_is_paklins():
    for spec, rho in (("rho=0.2", 0.2), ("knots={0: 0.4, 0.1: 0.3}", 0.3)):
        history = pukeko.build(f"ga_select({spec}, patience=4)").fit(*paklins_problem(0)).history_
        assert all(
            e["fitness"] == pytest.approx(e["merit"] + rho * (50 - e["size"]) / 50) for e in history
        )
        assert np.diff([epoch["fitness"] for epoch in history]).min() >= 0
        assert len({epoch["fitness"] for epoch in history[-5:]}) == 1


def test_columns_are_forced_in_and_out():
    chosen = pukeko.build("ga_select(include=[x40], exclude=x2)").fit(*paklins_problem(0)).chosen_
    assert {"x3", "x40"} <= set(chosen)
    assert "x2" not in chosen


def test_the_quick_judge_agrees_with_the_plain_one():
    table = pukeko.read(mixed_frame(n_rows=600)).changed(weights=np.linspace(0.5, 2, 600))
    sides = table.take(np.arange(400)), table.take(np.arange(400, 600))
    quick, plain, like = LogisticJudge("logistic", *sides), Judge("logistic", *sides), None
    for chosen in np.random.default_rng(0).random((12, 5)) < 0.5:
        assert quick.auc(chosen, like) == pytest.approx(plain.auc(chosen, like), abs=1e-3)
        like = chosen


def test_madelon_comes_down_to_a_few_columns(data):
    model, test = (
        fitted("ga_select | logistic", data("madelon-train")),
        pukeko.read(data("madelon-valid")),
    )
    assert len(model.columns_read()) <= 30
    assert roc_auc_score(test.y, model.classify(test).probabilities[:, 1]) >= 0.6


def test_german_credit_is_not_stripped():
    full, selected = pukeko.evaluate("sample:credit", ["logistic", "ga_select | logistic"]).results
    assert selected["auc"] > full["auc"] - 0.015


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_stepwise_keeps_the_true_columns_and_scores_them_by_deviance(direction):
    x, y = paklins_problem(0)
    selector = pukeko.build(f"stepwise(direction={direction}, alpha=0.001)").fit(x[:, :15], y)
    assert selector.chosen_ == TRUE_FIVE
    without, whole = (pukeko.build("logistic").fit(x[:, at:5], y).deviance_ for at in (1, 0))
    assert selector.scores_["x0"] == pytest.approx(without - whole, rel=0.01)


def test_backward_keeps_a_column_that_parts_the_classes():
    x = np.random.default_rng(0).normal(size=(100, 4))
    assert pukeko.build("stepwise(direction=backward)").fit(x, x[:, 1] > 0).chosen_ == ["x1"]


@pytest.mark.parametrize("search", ["best_first", "genetic"])
def test_cfs_is_wekas(search):
    selector = fitted(f"cfs(search={search})")
    assert selector.chosen_ == ["checking_status", "duration", "credit_history"]
    assert selector.merit_ == pytest.approx(0.076, abs=5e-4)


@pytest.mark.parametrize(
    ("name", "measure", "scores"),
    [
        (
            "credit-g",
            "info_gain",
            {
                "checking_status": 0.094739,
                "credit_history": 0.043618,
                "duration": 0.0329,
                "savings_status": 0.028115,
            },
        ),
        ("vote", "gain_ratio", {"physician-fee-freeze": 0.7221169}),
        ("labor", "info_gain", {"wage-increase-first-year": 0.2948}),
    ],
)
def test_rankings_are_wekas(data, name, measure, scores):
    selector = fitted(f"rank_select(measure={measure}, n={len(scores)})", data(name))
    assert {c: selector.scores_[c] for c in selector.chosen_} == pytest.approx(scores, rel=3e-4)


def test_relief_and_a_larger_cfs_are_wekas(data):
    scores = fitted("rank_select(measure=relief_f)", "sample:iris").scores_
    assert np.round([scores["petalwidth"], scores["sepallength"]], 3).tolist() == [0.376, 0.14]
    selector = fitted("cfs", data("soybean"))
    assert (len(selector.chosen_), round(selector.merit_, 3)) == (18, 0.702)


def test_chi_square_is_pearsons():
    rows = crossed((133, 25), (22, 143))
    assert fitted("rank_select(measure=chi_square)", rows).scores_["x"] == pytest.approx(162.2958)


def test_only_relief_sees_an_exclusive_or():
    x = np.random.default_rng(0).random((400, 8))
    y = (x[:, 5] > 0.5) ^ (x[:, 6] > 0.5)
    assert pukeko.build("rank_select(measure=relief_f, n=2)").fit(x, y).chosen_ == ["x5", "x6"]
    assert pukeko.build("rank_select(least=0.01)").fit(x, y).chosen_ == []


def test_select_counts_the_folds(run):
    report = json.loads(run("select", "sample:credit", "-m", "impute | cfs", "--json").stdout)
    columns = pd.DataFrame(report["columns"]).set_index("name")
    assert list(columns.index[columns.chosen]) == ["checking_status", "credit_history", "duration"]
    assert (columns.folds["checking_status"], columns.folds["own_telephone"]) == (10, 0)
    assert "10 of 10" in run("select", "sample:credit", "-m", "cfs").stdout
    assert "does not choose" in run("select", "sample:credit", "-m", "smote", status=2).stderr
