import numpy as np
import pandas as pd
import pytest
from scipy.stats import ks_2samp
from sklearn import metrics

import pukeko
from tests.tables import mixed_frame


@pytest.mark.parametrize("n_classes", [2, 4])
def test_weighted_metrics_agree_with_scikit_learn(n_classes):
    weights = np.random.default_rng(1).uniform(0.2, 3, 400)
    table = pukeko.read(mixed_frame(1, 400, n_classes).assign(w=weights), weight="w")
    result = pukeko.evaluate(table, "c45(laplace=True)", "cv(folds=4)")[0]
    [whole] = result.pooled
    pair, weighted = (whole.actual, whole.predicted), {"sample_weight": whole.weights}
    for name, peer in {
        "accuracy": metrics.accuracy_score,
        "balanced_accuracy": metrics.balanced_accuracy_score,
        "kappa": metrics.cohen_kappa_score,
        "mcc": metrics.matthews_corrcoef,
    }.items():
        assert result[name] == pytest.approx(peer(*pair, **weighted))
    peer = metrics.log_loss(whole.actual, whole.outputs, **weighted)
    assert result["log_loss"] == pytest.approx(peer)
    briers = [
        metrics.brier_score_loss(whole.actual == index, whole.outputs[:, index], **weighted)
        for index in range(n_classes)
    ]
    assert result["brier"] == pytest.approx(briers[0] if n_classes == 2 else sum(briers))
    peers = metrics.precision_recall_fscore_support(*pair, **weighted)
    for name, peer in zip(["precision", "recall", "f1", "n"], peers):
        np.testing.assert_allclose(result.by_class[name], peer)
    ranked = [whole.positive] if n_classes == 2 else list(range(n_classes))
    for name, peer in {
        "auc": metrics.roc_auc_score,
        "pr_area": metrics.average_precision_score,
    }.items():
        by_fold = [
            [peer(f.actual == c, f.outputs[:, c], sample_weight=f.weights) for c in ranked]
            for f in result.folds
        ]
        expected = np.average(np.mean(by_fold, axis=0), weights=whole.class_weights[ranked])
        assert result[name] == pytest.approx(expected)
    assert result.n == pytest.approx(weights.sum())


def test_ks_is_the_two_sample_statistic():
    result = pukeko.evaluate("sample:credit", "c45", "holdout")[0]
    [fold] = result.folds
    bad, good = (fold.outputs[fold.actual == index, 1] for index in (1, 0))
    assert result["ks"] == pytest.approx(ks_2samp(bad, good).statistic)
    assert result["gini"] == pytest.approx(2 * result["auc"] - 1)


def test_wekas_report_on_credit():
    table = pukeko.read("sample:credit", costs={"bad": {"good": 5}})
    result = pukeko.evaluate(table, "c45", "cv(shuffle=weka)")[0]
    assert result.confusion.tolist() == [[588, 112], [183, 117]]
    assert result["cost"] == 112 + 5 * 183
    printed = {"kappa": 0.2467, "mae": 0.3467, "rmse": 0.4796, "rae": 0.8252, "rrse": 1.0466}
    assert {name: round(result[name], 4) for name in printed} == printed


def test_auc_is_the_mean_over_folds_unless_one_lacks_a_class():
    rows = mixed_frame(0, 47)
    assert pukeko.evaluate(rows, "zero_r")[0]["auc"] == 0.5
    pooled = pukeko.evaluate(rows, "zero_r", "loo")
    assert pooled[0]["auc"] == 0
    assert any("pool the folds" in note for note in pooled.notes)


def test_repeats_are_averaged():
    result = pukeko.evaluate("sample:iris", "c45", "cv(folds=3, repeats=4)")[0]
    assert result.n == result.confusion.sum() == 150
    assert result["accuracy"] == pytest.approx(result.by_fold["accuracy"].mean())
    assert result.spread["accuracy"] == pytest.approx(np.std(result.by_fold["accuracy"], ddof=1))


def test_a_class_new_to_the_test_file_counts_as_wrong():
    training = pd.DataFrame({"x": [1, 2, 3, 7, 8, 9.5], "y": list("aaabbb")})
    test = pd.DataFrame({"y": ["b", "c", None, "a"], "x": [9, 9, 9, 1]})
    result = pukeko.evaluate(training, "c45", test=test).data()["results"][0]
    assert (result["n"], result["accuracy"]) == (3, 2 / 3)
    assert result["confusion"]["c"] == {"a": 0, "b": 1, "c": 0}
