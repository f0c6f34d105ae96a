import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pukeko
from pukeko.workbench import verifying
from tests.tables import crossed, mixed_frame


def indices(found):
    data = found.data()
    return {own["name"]: own["psi"] for own in data["columns"]} | {"score": data["score"]["psi"]}


@pytest.mark.parametrize("values", [["a", "b"], [0.0, 1.0]])
def test_a_shift_from_50_to_70_percent(run, values):
    pukeko.save(pukeko.train(crossed([90, 10], [40, 60], labels=values), "cart"), "m.pukeko")
    pd.DataFrame({"x": np.repeat(values, [70, 30])}).to_csv("new.csv", index=False)
    found = json.loads(run("drift", "m.pukeko", "new.csv", "--json", "--fail-above", 0.17).stdout)
    assert [found["columns"][0]["psi"], found["score"]["psi"]] == pytest.approx(
        [0.1695] * 2, abs=5e-5
    )
    assert "'x'" in run("drift", "m.pukeko", "new.csv", "--fail-above", 0.16, status=1).stderr


def test_new_labels_are_listed_and_empty_bins_stay_finite():
    model = pukeko.train(crossed([90, 10], [40, 60]), "naive_bayes")
    found = pukeko.drift(model, pd.DataFrame({"x": ["X0"] * 50 + ["fresh"] * 40 + [None] * 10}))
    [column] = found.data()["columns"]
    assert column["new_labels"] == {"fresh": 40}
    shares = {own["bin"]: own["now"] for own in column["bins"]}
    assert shares == {"x0": 0.5, "x1": 0, "(new labels)": 0.4, "(missing)": 0.1}
    assert 1 < column["psi"] < 10
    assert "'fresh'" in str(found)


@pytest.mark.parametrize("spec", ["c45", "scorecard", "random_forest(n=50)", "bagging", "zero_r"])
def test_rows_from_the_same_source_raise_no_alarm(spec):
    model = pukeko.train(mixed_frame(0, 3000), spec)
    rows = mixed_frame(1, 3000).drop(columns="class")
    assert max(indices(pukeko.drift(model, rows)).values()) < 0.1
    moved = indices(pukeko.drift(model, rows.assign(size=rows["size"] + 1.5)))
    assert moved["size"] > 1
    assert (moved["score"] > 0.25) == (spec != "zero_r")


def test_a_model_from_fit_needs_a_baseline():
    rows = mixed_frame()
    model = pukeko.build("logistic").fit(rows.drop(columns="class"), rows["class"])
    with pytest.raises(pukeko.DataError, match="no baseline"):
        pukeko.drift(model, rows)
    assert set(indices(pukeko.drift(model, rows, baseline=rows)).values()) == {0}


@pytest.mark.parametrize("dialect", ["sqlite", "duckdb", "postgresql"])
def test_verify_passes_a_true_query_and_stops_a_false_one(run, monkeypatch, dialect):
    run("train", "sample:credit", "-m", "scorecard", "-o", "m.pukeko")
    command = "export", "m.pukeko", "--to", "sql", "--dialect", dialect, "--verify", "sample:credit"
    done = run(*command)
    assert "matches predict on 1,000 rows" in done.stderr
    assert done.stdout.startswith("WITH")
    spoilt = done.stdout.replace("'no checking'", "'no chequing'")
    monkeypatch.setattr(verifying, "export", lambda *_, **__: spoilt)
    assert "does not match" in run(*command, "-o", "q.sql", status=1).stderr
    assert not Path("q.sql").exists()
