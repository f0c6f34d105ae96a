import json
import re

import numpy as np
import pytest
from scipy import stats
from sklearn import calibration, metrics

import pukeko
from pukeko.evaluation.comparisons import Ranks, corrected_t_test, holm
from pukeko.evaluation.curves import Curves

FIRST = [71, 69, 74, 72, 68, 75, 70, 73, 69, 72]
SECOND = [74, 73, 73, 77, 70, 76, 75, 74, 74, 73]


def test_the_t_test_is_wekas():
    """The figure is from Weka 3.9.6's PairedStatsCorrected."""
    _, p = corrected_t_test(np.subtract(SECOND, FIRST), 1 / 9)
    assert p == pytest.approx(0.02558708423267527, rel=1e-6)


def test_equal_models_do_not_differ():
    assert corrected_t_test(np.zeros(10), 1 / 9) == (0, 1)


def test_holms_correction():
    np.testing.assert_allclose(holm(np.array([0.01, 0.04, 0.03, 0.005])), [0.03, 0.06, 0.06, 0.02])


def test_friedman_and_nemenyi():
    merits = np.random.default_rng(0).integers(5, size=(14, 4)) + np.arange(4)
    ranks, peer = Ranks.of("abcd", merits), stats.friedmanchisquare(*merits.T)
    assert (ranks.chi_square, ranks.p) == pytest.approx((peer.statistic, peer.pvalue))
    # Demšar's own example has 4 models on 14 tables.
    assert ranks.critical_difference == pytest.approx(1.25, abs=0.005)
    assert Ranks({"a": 1, "b": 2, "c": 2.2, "d": 3.1}, 14, 0, 0, 1.25).cliques() == [
        (1, 2.2),
        (2, 3.1),
    ]


def test_evaluate_tests_each_model_against_the_first(run):
    arguments = (
        "evaluate",
        "sample:credit",
        "-m",
        "zero_r",
        "-m",
        "logistic",
        "--cost",
        "bad",
        "good",
        5,
    )
    tests = {c["metric"]: c for c in json.loads(run(*arguments, "--json").stdout)["comparisons"]}
    assert {name: test["verdict"] for name, test in tests.items()} == dict.fromkeys(
        ["accuracy", "auc", "mean_cost"], 1
    )
    assert tests["mean_cost"]["difference"] < 0
    assert re.search(r"logistic +AUC +\+0\.28\d+ .* better", run(*arguments).stdout)
    assert "Against" not in run(*arguments, "--by", "holdout").stdout


def test_the_curves_are_scikit_learns():
    table = pukeko.read("sample:credit", costs={"bad": {"good": 5}})
    outcome = pukeko.evaluate(table, "logistic", by="holdout")[0].pooled[0]
    curves, y, p = Curves(outcome, 1), outcome.actual, outcome.outputs[:, 1]
    np.testing.assert_allclose(curves.roc(), metrics.roc_curve(y, p, drop_intermediate=False)[:2])
    precision, recall, _ = metrics.precision_recall_curve(y, p)
    np.testing.assert_allclose(curves.precision_recall(), [recall[-2::-1], precision[-2::-1]])
    peer = calibration.calibration_curve(y, p, n_bins=10, strategy="quantile")
    np.testing.assert_allclose(curves.calibration(), peer[::-1])
    assert curves.cost_at([0.2]) == 5 * (y * (p < 0.2)).sum() + ((1 - y) * (p >= 0.2)).sum()
    assert curves.lift()[1][-1] == pytest.approx(1)
