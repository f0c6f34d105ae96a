"""A newcomer's slips get a message that names the cause."""

import numpy as np
import pandas as pd
import pytest

import pukeko


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (lambda t: pukeko.evaluate("c45", t), "data comes first"),
        (lambda t: pukeko.write("m.csv", t), "DataFrame first"),
        (lambda t: pukeko.predict(t.to_pandas(), t), "not a DataFrame.$"),
        (lambda t: pukeko.read("sample:iris", taget="class"), "Did you mean 'target'"),
        (lambda t: pukeko.read("sample:credit", ignore="age, job"), "once for each"),
        (lambda t: pukeko.build("weka.classifiers.trees.J48 -C 0.25"), "describe J48"),
        (lambda t: pukeko.build("J48 -C 0.25"), "Weka's notation"),
        (lambda t: pukeko.show(pukeko.train(t, "cart"), percentiles=10), "--view gains"),
        (lambda t: pukeko.export(pukeko.train(t, "cart"), "svg", "t.png"), "would hold SVG"),
        (lambda t: pukeko.train(pukeko.read("sample:credit", target="age"), "chaid"), "chaid_reg"),
        (lambda t: pukeko.evaluate(t, "zero_r")[0]["acuracy"], "Did you mean 'accuracy'"),
    ],
)
def test_a_slip_is_named(slip, cause):
    with pytest.raises(pukeko.PukekoError, match=cause):
        slip(pukeko.read("sample:iris"))


def test_results_are_found_by_any_of_their_names(tmp_path):
    found = pukeko.evaluate("sample:iris", "J48")
    assert found["J48"]["AUC"] == found["c45"]["auc"]
    pukeko.write(found.to_pandas(), tmp_path / "r.csv")
    assert pd.read_csv(tmp_path / "r.csv")["n"][0] == 150


def test_figures_that_are_too_good_get_a_note():
    rows = pukeko.read("sample:credit").to_pandas()
    assert "training rows too" in " ".join(pukeko.evaluate(rows, "c45", test=rows[:200]).notes)
    assert "training rows" not in " ".join(
        pukeko.evaluate(rows[200:], "c45", test=rows[:200]).notes
    )
    is_bad = rows["class"] == "bad"
    rows.insert(0, "recovered", is_bad * (rows.index % 10 < 7) * rows["credit_amount"])
    assert "'recovered' predicts" in str(pukeko.profile(rows))
    assert "leak" in " ".join(pukeko.evaluate(rows.assign(recovered=is_bad), "c45").notes)


def remembering(self, table):
    self.means = np.ones(3)


@pytest.mark.parametrize(
    ("methods", "cause"),
    [
        ({}, "must define the method _fit"),
        ({"_fit": remembering}, "must define the method _scores"),
        ({"_fit": remembering, "_scores": lambda _, t: np.ones(len(t))}, "column for each class"),
        ({"_fit": remembering, "_scores": lambda _, t: -np.ones((len(t), 3))}, "add up to 1"),
        (
            {"_fit": remembering, "_scores": lambda s, t: np.tile(s.means / 3, (len(t), 1))},
            r"self\.means_",
        ),
    ],
)
def test_a_slip_in_a_plugin_is_named(declare, tmp_path, methods, cause):
    declare("mine", type("Mine", (pukeko.Classifier,), methods))
    with pytest.raises(pukeko.PukekoError, match=cause):
        pukeko.save(pukeko.train("sample:iris", "mine"), tmp_path / "m.pukeko")
