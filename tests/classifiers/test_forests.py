import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.tree import DecisionTreeClassifier

import pukeko
from tests.tables import mixed


def test_with_all_columns_drawn_a_random_tree_is_a_gini_tree():
    inputs, target = mixed(n_rows=600, n_classes=3, missing=0)
    numbers = inputs[["size", "count", "noise"]]
    peer = DecisionTreeClassifier(max_depth=3, min_samples_leaf=15).fit(numbers, target)
    ours = pukeko.build("random_tree(columns=3, max_depth=3, min_leaf=15)").fit(numbers, target)
    np.testing.assert_allclose(ours.predict_proba(numbers), peer.predict_proba(numbers))


@pytest.mark.parametrize("n_classes", [2, 3])
def test_boosting_agrees_with_scikit_learn(n_classes):
    inputs, target = mixed(n_rows=900, n_classes=n_classes)
    numbers = inputs[["size", "count", "noise"]].round(1)
    peer = HistGradientBoostingClassifier(
        learning_rate=0.05, max_iter=8, max_leaf_nodes=6, min_samples_leaf=25, l2_regularization=10
    )
    spec = "gradient_boosting(n=8, leaves=6, min_leaf=25, columns=1)"
    np.testing.assert_allclose(
        pukeko.build(spec).fit(numbers, target).predict_proba(numbers),
        peer.fit(numbers, target).predict_proba(numbers),
        atol=1e-5,
    )


@pytest.mark.parametrize(
    "spec", ["random_tree(max_depth=1)", "gradient_boosting(n=1, leaves=2, learning_rate=1)"]
)
@pytest.mark.parametrize(
    ("values", "marked"),
    [
        (list("abcdef"), [1, 0, 0, 1, 0, 1]),
        (["a", "b", None, "c"], [1, 0, 1, 0]),
        ([1, 2, None, 3], [1, 0, 1, 0]),
        ([1, 2, None, 3], [0, 0, 1, 1]),
    ],
)
def test_one_split_takes_subsets_of_labels_and_places_missing_values(spec, values, marked):
    inputs, target = pd.DataFrame({"x": values * 50}), marked * 50
    assert pukeko.build(spec).fit(inputs, target).predict(inputs).tolist() == target


@pytest.mark.parametrize("spec", ["random_forest", "gradient_boosting"])
def test_being_missing_can_be_all_that_matters(spec):
    target = np.arange(400) % 2
    inputs = pd.DataFrame({"x": np.where(target, np.nan, np.arange(400) % 7)})
    assert pukeko.build(spec).fit(inputs, target).score(inputs, target) == 1


def test_a_rows_score_does_not_depend_on_the_rows_around_it():
    inputs, target = mixed(n_rows=5000)
    fitted = pukeko.build("random_forest(n=5)").fit(inputs, target)
    alone = [fitted.predict_proba(inputs[row : row + 1])[0] for row in range(20)]
    assert fitted.forest_.sizes[0] > 1000
    np.testing.assert_array_equal(fitted.predict_proba(inputs)[:20], alone)


def test_out_of_bag_is_close_to_a_test_sample_and_noise_is_unimportant():
    fitted = pukeko.build("random_forest(min_leaf=10)").fit(*mixed(n_rows=3000))
    assert fitted.oob_score_ == pytest.approx(fitted.score(*mixed(1, n_rows=3000)), abs=0.025)
    assert fitted.feature_importances_[0] > 4 * fitted.feature_importances_[-1]


def test_out_of_bag_does_not_see_a_rows_group():
    rng = np.random.default_rng(0)
    people = pd.DataFrame(
        {"who": range(300), "x": rng.random(300), "y": rng.choice(["a", "b"], 300)}
    )
    table = pukeko.read(pd.concat([people] * 4), group="who")
    assert pukeko.train(table, "random_forest").oob_score_ < 0.6
