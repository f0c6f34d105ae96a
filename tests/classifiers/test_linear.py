import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

import pukeko
from pukeko.toolkit import logistic
from tests.tables import crossed, mixed


def complete(**options):
    inputs, target = mixed(missing=0, **options)
    inputs = inputs.drop(columns="grade")
    return inputs, target, pd.get_dummies(inputs, drop_first=True, dtype=float)


def test_a_two_by_two_table_gives_woolfs_odds_ratio_and_error():
    rows = crossed((70, 30), (20, 25))
    fitted = pukeko.build("logistic").fit(pukeko.read(rows, positive="c1"))
    _, term = fitted.coefficients()
    assert (term["class"], term["term"]) == ("c1", "x=x1")
    assert term["odds_ratio"] == pytest.approx(25 / 20 / (30 / 70))
    assert term["standard_error"] == pytest.approx((1 / 70 + 1 / 30 + 1 / 20 + 1 / 25) ** 0.5)


def test_coefficients_and_errors_are_in_the_columns_own_units():
    inputs, target, _ = complete()
    numbers = inputs[["size", "count"]] * [1000, 0.01] + 50
    fitted = pukeko.build("logistic").fit(numbers, target)
    terms = pd.DataFrame(fitted.coefficients())
    design = np.column_stack([np.ones(len(numbers)), numbers])
    chances = 1 / (1 + np.exp(-design @ terms.coefficient))
    errors = (target == terms["class"][0]) - chances
    np.testing.assert_allclose(errors @ design / design.std(axis=0).clip(1), 0, atol=1e-4)
    information = design.T @ (design * (chances * (1 - chances))[:, None])
    expected = np.sqrt(np.linalg.inv(information).diagonal())
    np.testing.assert_allclose(terms.standard_error, expected, rtol=1e-3)


@pytest.mark.parametrize("n_classes", [2, 4])
def test_logistic_agrees_with_scikit_learn(n_classes):
    inputs, target, dummies = complete(n_classes=n_classes)
    weights = np.random.default_rng(0).uniform(0.5, 3, len(target))
    peer = LogisticRegression(penalty=None, tol=1e-10, solver="newton-cg").fit(
        dummies, target, weights
    )
    ours = pukeko.build("logistic").fit(inputs, target, weights).predict_proba(inputs)
    np.testing.assert_allclose(ours, peer.predict_proba(dummies), atol=1e-4)


def test_the_method_for_large_problems_reaches_the_same_fit(monkeypatch):
    inputs, target, _ = complete(n_classes=3)
    newton = pukeko.build("logistic").fit(inputs, target).predict_proba(inputs)
    monkeypatch.setattr("pukeko.toolkit.logistic.MOST_COEFFICIENTS", 1)
    fitted = pukeko.build("logistic").fit(inputs, target)
    assert np.isnan(fitted.errors_).all()
    np.testing.assert_allclose(fitted.predict_proba(inputs), newton, atol=5e-3)


@pytest.mark.parametrize("spec", ["logistic", "logistic(ridge=0)", "lda"])
def test_separable_and_collinear_columns_are_fitted(spec):
    x = np.r_[-20:-10, 10:20].astype(float)
    inputs = pd.DataFrame({"x": x, "twice": 2 * x, "sign": np.where(x > 0, "+", "-"), "one": 1})
    assert (pukeko.build(spec).fit(inputs, x > 0).predict(inputs) == (x > 0)).all()


def test_lda_agrees_with_scikit_learn():
    inputs, target, dummies = complete(n_classes=3)
    peer = LinearDiscriminantAnalysis().fit(dummies, target).predict_proba(dummies)
    ours = pukeko.build("lda").fit(inputs, target).predict_proba(inputs)
    np.testing.assert_allclose(ours, peer, atol=1e-4)


@pytest.mark.parametrize(("n_labels", "n_classes"), [(250, 2), (4, 12)])
def test_steps_without_the_hessian_reach_the_same_fit(monkeypatch, n_labels, n_classes):
    inputs, target, _ = complete(n_rows=3000, n_classes=n_classes)
    inputs["zone"] = np.random.default_rng(0).integers(n_labels, size=3000).astype(str)
    rough = pukeko.build("logistic(ridge=0.1)").fit(inputs, target)
    monkeypatch.setattr(logistic, "MOST_SOLVED", 10**6)
    monkeypatch.setattr(logistic, "FEW_CLASSES", 10**6)
    exact = pukeko.build("logistic(ridge=0.1)").fit(inputs, target)
    np.testing.assert_allclose(rough.predict_proba(inputs), exact.predict_proba(inputs), atol=1e-3)


def test_few_rows_for_each_number_still_reach_the_penalised_fit():
    rng = np.random.default_rng(0)
    numbers = scale(rng.normal(size=(400, 210)))
    target = numbers[:, 0] + rng.normal(size=400) > 0
    ours = pukeko.build("logistic(ridge=2)").fit(numbers, target)
    peer = LogisticRegression(C=0.25, tol=1e-10, solver="newton-cg").fit(numbers, target)
    np.testing.assert_allclose(ours.predict_proba(numbers), peer.predict_proba(numbers), atol=1e-4)
    assert np.isfinite(ours.errors_).all()
    parted = pukeko.build("logistic").fit(numbers, target)
    assert (parted.predict(numbers) == target).all()
    assert np.isnan(parted.errors_).all()
