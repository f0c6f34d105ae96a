import numpy as np
import pytest
from scipy.stats import gmean
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

import pukeko
from tests.tables import mixed
from tests.test_roles import Balance

BASES = ["logistic", "naive_bayes", "lda"]


@pytest.mark.parametrize(
    ("rule", "combine"),
    [
        ("sum", np.sum),
        ("mean", np.mean),
        ("product", np.prod),
        ("geometric_mean", gmean),
        ("maximum", np.max),
        ("minimum", np.min),
        ("median", np.median),
        ("majority", lambda answers, axis: (answers == answers.max(2, keepdims=True)).sum(axis)),
    ],
)
def test_the_rules_of_a_vote(rule, combine):
    inputs, target = mixed(n_classes=3)
    answers = [pukeko.build(base).fit(inputs, target).predict_proba(inputs) for base in BASES]
    expected = combine(np.array(answers), axis=0)
    fitted = pukeko.build(f'vote(bases=[{", ".join(BASES)}], rule="{rule}")').fit(inputs, target)
    np.testing.assert_allclose(
        fitted.predict_proba(inputs), expected / expected.sum(axis=1, keepdims=True), atol=1e-5
    )


@pytest.mark.parametrize("n_classes", [2, 3])
def test_boosted_stumps_agree_with_scikit_learn(n_classes):
    inputs, target = mixed(n_classes=n_classes, missing=0)
    numbers = inputs[["size", "count", "noise"]]
    peer = AdaBoostClassifier(DecisionTreeClassifier(max_depth=1), n_estimators=8)
    stump = "random_tree(columns=3, max_depth=1, min_leaf=1e-5)"
    fitted = pukeko.build(f"adaboost(base={stump}, n=8)").fit(numbers, target)
    np.testing.assert_allclose(fitted.errors_, peer.fit(numbers, target).estimator_errors_)
    np.testing.assert_array_equal(fitted.predict(numbers), peer.predict(numbers))


@pytest.mark.parametrize(
    "spec",
    [
        "bagging(base=balance | logistic)",
        "balance | bagging(base=logistic)",
        "vote(bases=[balance | logistic, balance | lda])",
        "balanced_subsets(base=logistic)",
    ],
)
def test_an_ensemble_keeps_the_recall_of_balancing_and_true_probabilities(declare, spec):
    declare("balance", Balance)
    rng = np.random.default_rng(0)
    target = rng.random(4000) < 0.06
    inputs = rng.normal(size=(4000, 2)) + 0.8 * target[:, None]
    fitted = pukeko.build(spec).fit(inputs, target)
    assert pukeko.build("logistic").fit(inputs, target).predict(inputs)[target].mean() < 0.1
    assert fitted.predict(inputs)[target].mean() > 0.65
    assert fitted.predict_proba(inputs)[:, 1].mean() == pytest.approx(target.mean(), abs=0.01)


def test_members_differ_as_their_ensemble_says():
    inputs, target = mixed()
    subspace = pukeko.build("random_subspace(size=0.4)").fit(inputs, target)
    assert {len(member.schema_.inputs) for member in subspace.members_} == {2}
    assert len({member.schema_.inputs for member in subspace.members_}) > 3
    for spec in ("random_committee", "bagging", "cv_committee"):
        members = pukeko.build(spec).fit(inputs, target).members_
        assert len({member.summary() for member in members}) > 5


def test_three_levels_nest_and_are_saved(declare, tmp_path):
    declare("balance", Balance)
    inner = "bagging(base=balance | adaboost(base=one_r, n=3), n=2)"
    spec = f"threshold(base=stacking(bases=[{inner}, cascading], folds=2), cutoff=0.3)"
    inputs, target = mixed()
    fitted = pukeko.build(spec).fit(inputs, target)
    pukeko.save(fitted, tmp_path / "m.pukeko")
    loaded = pukeko.load(tmp_path / "m.pukeko")
    assert str(loaded) == spec
    assert loaded.score(inputs, target) > 0.7
    np.testing.assert_array_equal(loaded.predict_proba(inputs), fitted.predict_proba(inputs))
