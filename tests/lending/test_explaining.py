import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit

import pukeko
from tests.tables import mixed_frame

ROWS = mixed_frame(0, 1000)


def effects_of(model, rows):
    """By row and column. Only effects above 0 are given."""
    found = pukeko.predict(model, rows, reasons=5).to_pandas()
    pairs = [zip(found[f"reason_{n}"], found[f"effect_{n}"]) for n in range(1, 6)]
    by_row = pd.DataFrame([{k: v for k, v in own if v > 0} for own in zip(*pairs)])
    assert (np.diff(found.filter(like="effect_").fillna(0)) <= 1e-9).all()
    return found, by_row.fillna(0)


def test_a_scorecards_reasons_are_the_points_short_of_the_best():
    model = pukeko.train(ROWS, "threshold(base=scorecard, cutoff=0.3)")
    found, effects = effects_of(model, ROWS)
    card = model.members_[0].details()
    best = card["base_points"] + sum(max(b["points"] for b in c["bins"]) for c in card["card"])
    np.testing.assert_allclose(effects.sum(axis=1), best - found["score"])


@pytest.mark.parametrize("spec", ["logistic", "one_hot | standardize | logistic"])
def test_logistic_reasons_are_log_odds_beyond_the_average_row(spec):
    rows = ROWS.dropna()
    model, positive = pukeko.train(rows, spec), pukeko.read(rows).positive
    _, effects = effects_of(model, rows)
    for name in ("size", "colour"):
        # With the other columns held still, the log odds show one column's effect.
        varied = rows.iloc[[0] * len(rows)].assign(**{name: rows[name].to_numpy()})
        logits = logit(pukeko.predict(model, varied)[f"p_{positive}"].values)
        np.testing.assert_allclose(effects[name], (logits - logits.mean()).clip(0), atol=1e-6)


def test_a_forests_effects_add_up_to_its_vote():
    model = pukeko.train(ROWS, "random_forest(n=7)")
    effects = model.effects(model.prepared(pukeko.read(ROWS)), 1)
    start = np.mean([values[0, 1] for _, values in model.forest_.trees()])
    np.testing.assert_allclose(
        start + effects.sum(axis=0), model.predict_proba(ROWS)[:, 1], atol=1e-12
    )
    assert effects_of(model, ROWS)[1].mean().idxmax() in ("size", "colour")


def test_other_models_reasons_come_from_the_usual_value():
    model, positive = pukeko.train(ROWS, "vote"), pukeko.read(ROWS).positive
    found, effects = effects_of(model, ROWS)
    usual = pukeko.predict(model, ROWS.assign(size=ROWS["size"].median()))
    expected = found[f"p_{positive}"] - usual[f"p_{positive}"].values
    np.testing.assert_allclose(effects["size"], expected.clip(0), atol=1e-9)


@pytest.mark.parametrize("spec", ["c45", "cart"])
def test_a_trees_reason_is_true_of_the_row(spec):
    rows = pd.DataFrame({"x": np.arange(100.0) * 2, "y": ["a"] * 60 + ["b"] * 40})
    found = pukeko.predict(pukeko.train(rows, spec), pd.DataFrame({"x": [3, 199, None]}), reasons=1)
    cut = 118 if spec == "c45" else 119
    assert list(found.to_pandas()["reason"]) == [f"x <= {cut}", f"x > {cut}", "x is missing"]


@pytest.mark.parametrize(("spec", "metric"), [("knn", "auc"), ("cart_regressor", "rmse")])
def test_shuffling_finds_the_columns_that_matter(spec, metric):
    rows, test = ROWS, mixed_frame(1, 1000)
    if metric == "rmse":
        rows, test = (own.assign(**{"class": 2 * own["size"].fillna(0)}) for own in (rows, test))
    found = pukeko.show(pukeko.train(rows, spec), "importance", test).data()
    assert (found["metric"], next(iter(found["importance"]))) == (metric, "size")
    assert abs(found["importance"]["noise"]) < 0.02 < found["importance"]["size"]


def test_the_cut_off_table_counts_money(run):
    costs = "--cost", "bad", "good", 0.6, "--cost", "good", "good", -0.1, "--cost", "good", "bad", 0
    run("train", "sample:credit", "-m", "scorecard", "-o", "m.pukeko", *costs)
    rows = pukeko.read("sample:credit").to_pandas()
    approved = rows[pukeko.predict("m.pukeko", "sample:credit")["p_bad"].values < 0.2]
    is_bad, amounts = approved["class"] == "bad", approved["credit_amount"]
    expected = {
        "approval_rate": len(approved) / 1000,
        "bad_rate": is_bad.mean(),
        "profit": 0.1 * amounts[~is_bad].sum() - 0.6 * amounts[is_bad].sum(),
        "approved_amount": amounts.sum(),
    }
    options = "--amount", "credit_amount", "--json"
    shown = run("show", "m.pukeko", "--view", "cutoffs", "--data", "sample:credit", *options)
    measured = run(
        *("evaluate", "sample:credit", "-m", "scorecard", "--by", "training", *costs, *options),
        *("--report", "r.html"),
    )
    for table in (json.loads(shown.stdout), json.loads(measured.stdout)["results"][0]["cutoffs"]):
        [line] = [own for own in table["rows"] if own["cutoff"] == 0.2]
        assert {key: line[key] for key in expected} == pytest.approx(expected)
    assert "for each unit of credit_amount" in Path("r.html").read_text()
    refused = run("evaluate", "sample:credit", "-m", "c45", "--amount", "purpose", status=2)
    assert "'purpose'" in refused.stderr
