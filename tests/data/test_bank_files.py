"""What real exports hold, beyond a clean table."""

import numpy as np
import pandas as pd
import pytest

import pukeko
from tests.tables import crossed

BODY = "id,amount,kind,y\nk1,10,a,no\nk2,20,b,yes\nk3,30,a,no\n"


@pytest.mark.parametrize(
    "content",
    [
        f"{BODY}Total,60,,\n,,,\nFigures are unaudited,,,\n",
        f"{BODY}\nSource: core banking,,,\n* in euros,,,\n",
        f"Loan,,Borrower,\n{BODY}",
    ],
)
def test_footnotes_and_bands_are_no_rows(file_of, content):
    table = pukeko.read(file_of(content))
    assert table.to_pandas().equals(pukeko.read(file_of(BODY)).to_pandas())
    assert any("Skipped" in note for note in table.notes)


def test_a_last_row_that_has_only_its_key_stays(file_of):
    assert len(pukeko.read(file_of(f"{BODY}k4,,,\n"))) == 4


def test_a_dash_among_numbers_is_named(file_of):
    assert "not as 0" in " ".join(pukeko.read(file_of(BODY.replace("20", "-"))).notes)


@pytest.mark.parametrize(
    ("cell", "day"),
    [("20210807", 7), ("2021-08", 1), ("202108", 1), ("8/2021", 1), ("Aug-2021", 1)],
)
def test_short_dates_are_read_where_dates_are_asked_for(file_of, cell, day):
    table = pukeko.read(file_of(f"d,y\n{cell},a\n{cell},b\n"), types={"d": "date"})
    assert table.to_pandas()["d"][0] == pd.Timestamp(2021, 8, day)


def test_percentages_are_scored_in_the_units_of_training(file_of):
    def written(spell):
        lines = (f"{spell(n)},{'ab'[n > 30]}" for n in range(3, 60))
        return file_of("\n".join(["ratio,y", *lines]))

    fractions, signed, plain = (lambda n: n / 100), "{}%".format, str
    model = pukeko.train(written(fractions), "c45")
    expected = pukeko.predict(model, written(fractions)).to_pandas()
    assert pukeko.predict(model, written(signed)).to_pandas().equals(expected)
    for trained, scored in ((signed, plain), (plain, signed)):
        model = pukeko.train(written(trained), "c45")
        assert pukeko.predict(model, written(scored)).to_pandas().equals(expected)
    with pytest.raises(pukeko.DataError, match="held percentages in training"):
        pukeko.predict(pukeko.train(written(signed), "c45"), written(fractions))


def test_an_empty_column_is_named_in_scoring(notes):
    rows = pukeko.read("sample:credit").to_pandas()
    pukeko.predict(pukeko.train(rows, "logistic"), rows.assign(age=np.nan))
    assert "The model reads 'age', which has no value in any row." in notes


def test_outcomes_make_the_classes_of_this_file_and_of_later_ones(run):
    statuses = ["Paid", "Paid", "Current", "Default", "Late"] * 20
    pd.DataFrame({"x": [1, 1, 5, 9, 9] * 20, "status": statuses}).to_csv("s.csv", index=False)
    outcomes = "--outcome", "bad", "default, late", "--outcome", "good", "Paid"
    assert "'Current'" in run("train", "s.csv", "-m", "scorecard", "-o", "m", *outcomes).stderr
    [line, *_] = pukeko.show("m", "cutoffs", "s.csv").data()["rows"][-1:]
    assert (line["approval_rate"], line["bad_rate"]) == (0.5, 0)


@pytest.mark.parametrize("by", ["cv", "holdout"])
def test_a_table_of_counts_is_tested_as_its_cases_are(by):
    cases = crossed([62, 118], [141, 4], [25, 154], [93, 13])
    counts = cases.groupby(["x", "y"]).size().reset_index(name="n")
    found, expected = (
        pukeko.evaluate(table, "c45", by)[0].metrics
        for table in (pukeko.read(counts, weight="n"), pukeko.read(cases))
    )
    assert found == pytest.approx(expected)


def test_other_weighted_rows_stay_whole():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"x": rng.random(400), "w": 20, "y": rng.choice(["a", "b"], 400)})
    assert pukeko.evaluate(pukeko.read(rows, weight="w"), "knn(k=1)")[0]["accuracy"] < 0.6
