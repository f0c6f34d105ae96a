"""The checks that every installed model passes, found through the registry."""

import zipfile

import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

import pukeko
from tests.tables import mixed

MODELS = {entry.name: entry for entry in pukeko.registry().entries(pukeko.MODELS)}
SETTINGS = {
    "balanced_subsets": {"n": 3, "base": "naive_bayes"},
    "gradient_boosting": {"n": 30, "learning_rate": 0.3},
    "random_forest": {"n": 10},
    "threshold": {"cutoff": 0.5},
}
each_model = pytest.mark.parametrize("name", MODELS)


def rows_for(name, **options):
    entry = MODELS[name]
    inputs, target = mixed(n_rows=200, n_classes=3, **options)
    if pukeko.Handles.NUMERIC not in entry.declaration.handles:
        inputs = inputs.select_dtypes(exclude="number")
    if entry.role is pukeko.Role.REGRESSOR:
        target = target.str[1].astype(float) * 1.5
    return inputs, target


def built(name):
    """With few members and rounds, since the checks fit each model a hundred times."""
    model = pukeko.build(name)
    return model.set_params(**SETTINGS.get(name, {}))


@pytest.fixture(autouse=True)
def even_costs(monkeypatch):
    """The checks choose their own classes, so costs by name cannot be given beforehand."""

    def needed_costs(table, own, owner):
        return table.spend_costs([(table.classes[0], table.classes[0], 0)])

    monkeypatch.setattr(pukeko.Table, "needed_costs", needed_costs)


def outputs(model, inputs):
    return getattr(model, "predict_proba", model.predict)(inputs)


@each_model
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learns_checks(name):
    model = built(name)
    check_estimator(model, expected_failed_checks=dict(model.excused_checks))


@each_model
def test_a_saved_model_gives_the_same_answers(tmp_path, name):
    inputs, target = rows_for(name)
    fitted, path = built(name).fit(inputs, target), tmp_path / "m.pukeko"
    pukeko.save(fitted, path)
    loaded = pukeko.load(path)
    np.testing.assert_array_equal(outputs(loaded, inputs), outputs(fitted, inputs))
    assert str(pukeko.show(loaded)) == str(pukeko.show(fitted))
    assert not [member for member in zipfile.ZipFile(path).namelist() if "pickle" in member]


@each_model
def test_columns_and_labels_are_matched_by_name(name):
    inputs, target = rows_for(name)
    fitted = built(name).fit(inputs, target)
    other = inputs.iloc[:, ::-1].assign(
        extra=1.0, grade=inputs["grade"].cat.reorder_categories(["high", "low", "mid"])
    )
    np.testing.assert_array_equal(outputs(fitted, other), outputs(fitted, inputs))


@each_model
def test_fitting_is_repeatable_and_leaves_the_input_alone(name):
    inputs, target = rows_for(name)
    before = inputs.copy()
    with pukeko.threads(1):
        first = outputs(built(name).fit(inputs, target), inputs)
    with pukeko.threads(3):
        second = outputs(built(name).fit(inputs, target), inputs)
    np.testing.assert_array_equal(first, second)
    assert inputs.equals(before)
    if first.ndim == 2:
        assert first.min() >= 0
        np.testing.assert_allclose(first.sum(axis=1), 1)


@each_model
def test_a_selector_may_leave_no_column(tmp_path, name):
    inputs, target = rows_for(name)
    pukeko.save(
        (pukeko.build("keep(columns=[])") | built(name)).fit(inputs, target), tmp_path / "m"
    )
    assert np.ptp(outputs(pukeko.load(tmp_path / "m"), inputs), axis=0).max() == 0
    assert "Keeps 0" in str(pukeko.show(tmp_path / "m"))


@pytest.mark.parametrize("name", [entry.name for entry in pukeko.registry().entries()])
def test_every_parameter_is_explained(name):
    description = pukeko.describe(name).data()
    assert description["description"]
    assert all(parameter["help"] for parameter in description["parameters"])
