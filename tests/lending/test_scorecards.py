import itertools
import math

import numpy as np
import pandas as pd
import pytest
from scipy.special import xlogy

import pukeko
from pukeko.toolkit.scorecards.merging import merged
from tests.databases import scored_in
from tests.tables import mixed_frame


def loans(*bins):
    """Each bin is a value, its goods and its bads."""
    rows = [(x, y) for x, *sizes in bins for y, n in zip(["good", "bad"], sizes) for _ in range(n)]
    return pd.DataFrame(rows, columns=["x", "y"])


def card_of(model, column="x"):
    card = {own["column"]: own["bins"] for own in pukeko.show(model).data()["card"]}
    return {own["bin"]: own for own in card[column]}


@pytest.mark.parametrize("values", [(1.0, 2.0), ("a", "b")])
def test_a_missing_bin_has_its_own_weight_everywhere(values):
    rows = loans((values[0], 700, 30), (values[1], 200, 40), (None, 100, 30))
    model, gap = pukeko.train(rows, "scorecard"), rows[["x"]][-1:]
    found = [
        card_of(model)["(missing)"]["woe"],
        pukeko.transform(rows, "woe")["x"].values[-1],
        scored_in("sqlite", model, gap)["woe_x"][0],
        scored_in("sqlite", pukeko.build("woe").fit(pukeko.read(rows)), gap)["woe_x"][0],
    ]
    assert found == pytest.approx([-1.0986] * 4, abs=5e-5)
    assert "-1.0986" in str(pukeko.show(model))
    value = 0.4 * math.log(7 / 3) + 0.2 * math.log(2) + 0.2 * math.log(3)
    ranked = pukeko.build("rank_select(measure=iv)").fit(pukeko.read(rows))
    assert ranked.scores_["x"] == pytest.approx(value)


@pytest.mark.parametrize("spec", ["scorecard", "random_over | scorecard(smoothing=0)"])
def test_points_stand_for_the_true_odds(spec):
    rows = loans(("a", 2000, 20), ("b", 1000, 20), ("c", 500, 20))
    model = pukeko.train(rows, spec)
    scored = pukeko.predict(model, pd.DataFrame({"x": list("abc")})).to_pandas()
    is_sampled = "|" in spec
    assert list(scored["score"]) == pytest.approx([620, 600, 580], abs=2 * is_sampled)
    assert scored["p_good"][0] / scored["p_bad"][0] == pytest.approx(
        2 ** (scored["score"][0] / 20 - 30) * 50
    )


def test_the_printed_card_gives_the_score():
    model = pukeko.train(mixed_frame(0, 2000), "scorecard(special=[0])")
    lines = model.summary().split("\n")
    row = {"size": np.nan, "colour": "unseen", "count": 0.0, "grade": "high", "noise": np.nan}
    wanted = {"count": "= 0", "grade": "high"}
    total, column = 0, None
    for line in lines:
        if "(IV" in line:
            column = line.split()[0]
        elif line.startswith(("Base", f"  {wanted.get(column, '(missing)')} ")):
            total += int(line.split()[-1])
    assert pukeko.predict(model, pd.DataFrame([row]))["score"].values[0] == total


def test_cuts_and_groups_set_by_hand_stay_and_empty_bins_are_finite():
    rows = loans((1.0, 50, 0), (2.0, 50, 1), (9.0, 3, 30), (-1.0, 2, 2))
    card = card_of(pukeko.train(rows, "scorecard(cuts={x: [1, 2, 5]}, special={x: [-1, 99]})"))
    assert list(card) == ["<= 1", "(1, 2]", "(2, 5]", "> 5", "= -1", "= 99", "(missing)"]
    assert card["<= 1"]["woe"] == pytest.approx(math.log(50.5 / 105 / (0.5 / 33)))
    assert [card[name]["woe"] for name in ("(2, 5]", "= 99", "(missing)")] == [0, 0, 0]
    rows = loans(("a", 90, 10), ("b", 10, 30), ("c", 90, 10), ("d", 50, 50))
    assert set(card_of(pukeko.train(rows, "scorecard"))) == {"a, c", "b", "d", "(missing)"}
    grouped = pukeko.train(rows, "scorecard(groups={x: [[a, b]]})")
    assert list(card_of(grouped)) == ["a, b", "c", "d", "(missing)"]


@pytest.mark.parametrize(("risk", "n_turns"), [(np.tanh, 0), (np.square, 1)])
def test_bins_are_monotone_unless_the_data_turn(risk, n_turns):
    rng = np.random.default_rng(0)
    x = rng.normal(size=5000)
    rows = pd.DataFrame({"x": x, "y": np.where(risk(x) + rng.logistic(size=5000) > 2, "bad", "ok")})
    *bins, _ = card_of(pukeko.train(rows, "scorecard(min_share=0.05)")).values()
    assert len(bins) > 4
    assert np.count_nonzero(np.diff(np.sign(np.diff([own["woe"] for own in bins])))) == n_turns
    assert min(own["good"] + own["bad"] for own in bins) >= 250


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize(("trend", "most_turns"), [("monotone", 0), ("turning", 1), ("free", 9)])
def test_merging_finds_what_trying_every_way_finds(seed, trend, most_turns):
    counts = np.random.default_rng(seed).integers(1, 30, (7, 2)).astype(float)

    def loss(starts):
        bins = np.add.reduceat(counts, [0, *starts])
        sizes = bins.sum(axis=1)
        turns = np.count_nonzero(np.diff(np.sign(np.diff(bins[:, 1] / sizes))))
        deviance = -2 * xlogy(bins, bins / sizes[:, None]).sum()
        return deviance + len(bins) if sizes.min() >= 35 and turns <= most_turns else math.inf

    ways = (own for n in range(7) for own in itertools.combinations(range(1, 7), n))
    assert loss(merged(counts, trend, 35, 1.0, 99)) == pytest.approx(min(map(loss, ways)))


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("scorecard(cuts={aeg: [3]})", "Did you mean 'age'"),
        ("scorecard(cuts={purpose: [3]})", "'purpose' is nominal"),
        ("scorecard(groups={housing: [[own], [own, rent]]})", "in two groups"),
        ("woe(groups={housing: [[onw]]}) | c45", "Did you mean 'own'"),
    ],
)
def test_a_bad_setting_names_its_cause(spec, cause):
    with pytest.raises(pukeko.PukekoError, match=cause):
        pukeko.train("sample:credit", spec)


def test_good_is_never_taken_for_the_bad_class(run):
    level, mostly_bad = loans(("a", 40, 10), ("b", 10, 40)), loans(("a", 40, 10), ("b", 10, 70))
    card = card_of(pukeko.train(level, "scorecard"))
    assert card["a"]["points"] > card["b"]["points"]
    mostly_bad.to_csv("loans.csv", index=False)
    for options in (["-m", "scorecard"], ["-m", "logistic", "--cutoffs"]):
        assert "--positive bad" in run("evaluate", "loans.csv", *options, status=2).stderr
        run("evaluate", "loans.csv", *options, "--positive", "bad")


def test_a_cut_off_in_points():
    rows = loans(("a", 2000, 20), ("b", 1000, 20), ("c", 500, 20))
    model = pukeko.train(rows, "threshold(base=impute | scorecard, pass_mark=600)")
    new = pd.DataFrame({"x": list("abc")})
    assert list(model.predict(new)) == ["good", "good", "bad"]
    assert list(scored_in("sqlite", model, new)["prediction"]) == ["good", "good", "bad"]
    table = pukeko.show(model, "cutoffs", rows, costs={"bad": {"good": 50}}).data()["rows"]
    [line] = [own for own in table if own["cutoff"] == 0.02]
    assert line["score"] == pytest.approx(600 + 20 * math.log2(49 / 50))


def test_a_special_code_that_no_column_holds_is_named(notes):
    pukeko.train("sample:credit", "scorecard(special=[4, 99999])")
    assert "No column holds the special code 99999." in notes
