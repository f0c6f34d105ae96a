import numpy as np
import pandas as pd
import pyreadstat
import pytest

import pukeko


@pytest.fixture
def survey(tmp_path):
    rows = pd.DataFrame(
        {"income": [3, 1, 2, 9, 3, 1.0] * 5, "age": [20, 999, 41.5, 33, 50, 60] * 5}
    )
    rows["risk"] = (rows["income"] == 1) * 1.0
    pyreadstat.write_sav(
        rows,
        tmp_path / "survey.sav",
        column_labels={"income": "Household income"},
        variable_value_labels={
            "income": {1: "low", 2: "middle", 3: "high", 9: "refused"},
            "age": {999: "unknown"},
            "risk": {0: "good", 1: "bad"},
        },
        missing_ranges={"income": [9], "age": [{"lo": 900, "hi": 999}]},
        variable_measure={"income": "ordinal", "age": "scale", "risk": "nominal"},
    )
    return tmp_path / "survey.sav", rows


def test_labels_levels_and_user_missing_codes_are_kept(survey):
    table = pukeko.read(survey[0])
    income = table["income"]
    assert (income.kind, income.labels) == ("ordinal", ("low", "middle", "high"))
    assert list(income.values[:4]) == [2, 0, 1, -1]
    np.testing.assert_array_equal(table["age"].values[:3], [20, np.nan, 41.5])
    assert table.classes == ("good", "bad")
    shown = pukeko.profile(table).data()["columns"][0]
    assert (shown["title"], shown["missing_codes"]) == ("Household income", [[9, 9]])


@pytest.mark.parametrize("ignored", ["age", "income"])
def test_a_file_of_the_bare_codes_scores_the_same(survey, tmp_path, ignored):
    path, rows = survey
    rows.to_csv(tmp_path / "codes.csv", index=False)
    pukeko.save(pukeko.train(pukeko.read(path, ignore=ignored), "c45"), tmp_path / "m.pukeko")
    by_labels, by_codes = (
        pukeko.predict(tmp_path / "m.pukeko", data).to_pandas()
        for data in (path, tmp_path / "codes.csv")
    )
    pd.testing.assert_frame_equal(by_labels, by_codes)
    assert by_labels["prediction"].nunique() == 2


def test_public_files(data):
    assert pukeko.read(data("electric"))["DAYOFWK"].missing.sum() == 130
    odd = pukeko.read(data("spss-testdata"))
    assert odd["factor_n_duplicated"].labels[:2] == ("A (1)", "A (2)")
    assert odd["date"].kind == "date"


def test_a_damaged_file_is_refused(survey, file_of):
    with pytest.raises(pukeko.DataError, match="damaged"):
        pukeko.read(file_of(survey[0].read_bytes()[:300], "cut.sav"))
