"""The classifiers that work on scaled numbers."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.optimize import approx_fprime
from sklearn.datasets import make_circles, make_classification
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import pukeko
from pukeko_mlp.network import backward, forward


def blobs(n_rows=600, n_columns=6, n_classes=3):
    return make_classification(
        n_rows, n_columns, n_informative=4, n_classes=n_classes, random_state=0
    )


@pytest.mark.parametrize("n_columns", [6, 30])
def test_knn_agrees_with_scikit_learn(n_columns):
    points, y = blobs(n_columns=n_columns)
    peer = KNeighborsClassifier(7).fit(scale(points), y).predict_proba(scale(points))
    np.testing.assert_allclose(pukeko.build("knn(k=7)").fit(points, y).predict_proba(points), peer)


def test_the_stored_machine_has_the_solvers_margins():
    points, y = blobs(n_classes=2)
    fitted = pukeko.build("svm(c=3, gamma=0.2)").fit(points, y)
    peer = SVC(C=3, gamma=0.2).fit(scale(points), y).decision_function(scale(points))
    np.testing.assert_allclose(fitted.machine_.margins(scale(points))[:, 1], peer, atol=5e-3)


def test_a_kernel_is_refused_on_a_large_table():
    with pytest.raises(pukeko.CapabilityError, match=r"25,000 rows.*linear"):
        pukeko.build("svm").fit(*blobs(25_001))


def test_the_networks_gradient_is_the_numerical_one():
    rng, sizes = np.random.default_rng(0), np.array([5, 5, 4, 3])
    points, y, weights = rng.normal(size=(9, 3)), rng.integers(3, size=9), rng.random(9)
    rows = points, np.array([0, 2, 3]), rng.choice([1, 4, -1], (9, 1))
    parameters = rng.normal(size=(sizes[:-1] + 1) @ sizes[1:])

    def loss(own):
        return -np.mean(weights * np.log(forward(*rows, sizes, own)[-1][np.arange(9), y]))

    gradient = backward(*rows, y, weights, sizes, parameters, 0.0)
    np.testing.assert_allclose(gradient, approx_fprime(parameters, loss), atol=1e-5)


@pytest.mark.parametrize("spec", ["mlp", "svm", 'svm(kernel="polynomial")', "rbf_network", "knn"])
def test_a_ring_is_learned_in_any_units(spec):
    points, y = make_circles(600, noise=0.08, factor=0.5, random_state=0)
    points = points * [1e6, 1e-3] + 7
    assert pukeko.build(spec).fit(points[:400], y[:400]).score(points[400:], y[400:]) > 0.95


@pytest.mark.parametrize(
    "spec", ["mlp(epochs=3)", "svm", "svm(kernel=linear)", "svm(kernel=polynomial)", "rbf_network"]
)
def test_many_labels_give_what_their_columns_of_0_and_1_give(spec):
    points, y = blobs(300)
    zones = np.random.default_rng(0).integers(90, size=300) + 2 * y
    rows = pd.DataFrame(points[:, :2], columns=["a", "b"]).assign(zone=zones.astype(str))
    table = pukeko.transform(rows.assign(y=y), "standardize | one_hot")
    spelt = table.with_inputs(pukeko.Column.of(c.field, c.values) for c in table.inputs)
    assert sparse.issparse(table.points())
    np.testing.assert_array_equal(table.points().toarray(), spelt.points())
    np.testing.assert_array_equal(table.take(y > 0).matrix(), spelt.matrix()[y > 0])
    one, other = (pukeko.build(spec).fit(own).predict_proba(own) for own in (table, spelt))
    np.testing.assert_allclose(one, other, atol=1e-3)
