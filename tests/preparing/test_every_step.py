"""The checks that every installed filter and resampler passes."""

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator

import pukeko
from tests.tables import mixed, mixed_frame

SPECS = {
    "keep": "keep(columns=[size, colour])",
    "drop": "drop(columns=size)",
    "derive": 'derive(expression="size / count")',
    "ga_select": "ga_select(population=6, patience=2, folds=2)",
}


def specs_of(*roles):
    return [SPECS.get(entry.name, entry.name) for entry in pukeko.registry().entries(roles)]


RESAMPLERS = specs_of(pukeko.Role.RESAMPLER)
each_step = pytest.mark.parametrize("spec", specs_of(*pukeko.PREPARERS))


@each_step
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learns_checks(spec):
    arrays = spec.replace("size, colour", "x0").replace("size / count", "2 * x0")
    step = pukeko.build(arrays.replace("size", "x0"))
    check_estimator(step, expected_failed_checks=dict(step.excused_checks))


@each_step
def test_a_saved_pipeline_gives_the_same_answers_by_name(tmp_path, spec):
    inputs, target = mixed(n_classes=3)
    fitted = pukeko.build(f"{spec} | naive_bayes").fit(inputs, target)
    with pukeko.threads(1):
        again = pukeko.build(f"{spec} | naive_bayes").fit(inputs, target)
    pukeko.save(again, tmp_path / "m.pukeko")
    loaded = pukeko.load(tmp_path / "m.pukeko")
    needed = inputs[loaded.columns_read()[::-1]]
    np.testing.assert_array_equal(loaded.predict_proba(needed), fitted.predict_proba(inputs))
    assert str(pukeko.show(loaded)) == str(pukeko.show(fitted))


@each_step
def test_constant_and_empty_columns_are_taken(spec):
    rows = mixed_frame(n_rows=60).assign(size=1.0, count=np.nan, colour="red")
    table = pukeko.read(rows, types={"count": "numeric"})
    assert pukeko.train(table, f"{spec} | logistic").classify(table).probabilities.min() >= 0


@pytest.mark.parametrize("spec", RESAMPLERS)
@pytest.mark.parametrize("n_rare", [1, 2, 4])
def test_a_tiny_minority_with_weights_survives(spec, n_rare):
    inputs, _ = mixed(n_rows=80)
    rows = inputs.assign(w=np.linspace(0.5, 2, 80), y=["rare"] * n_rare + ["usual"] * (80 - n_rare))
    table = pukeko.read(rows, weight="w")
    made = pukeko.transform(table, spec)
    assert made.class_weights().all() or spec == "add_noise"
    assert made.schema == table.schema
    assert set(made.to_pandas()["colour"].dropna()) <= set(inputs["colour"])


@pytest.mark.parametrize(
    "spec",
    [
        "smote | c45",
        "random_over | random_forest(n=30)",
        "ga_select(patience=5) | logistic",
        "smote | ga_select(patience=5) | logistic",
    ],
)
def test_noise_stays_noise(spec):
    rng = np.random.default_rng(0)
    rows = (
        pd.DataFrame(rng.normal(size=(1000, 20))).add_prefix("x").assign(y=rng.random(1000) < 0.2)
    )
    result = pukeko.evaluate(rows, [spec], by="cv(folds=5)")[0]
    assert result.n == 1000
    assert result["auc"] == pytest.approx(0.5, abs=0.06)


def test_a_search_after_smote_validates_on_original_rows():
    rng = np.random.default_rng(0)
    inputs, target = rng.normal(size=(600, 30)), rng.random(600) < 0.1
    fitted = pukeko.build("smote | ga_select(base=knn, population=6, epochs=2)").fit(inputs, target)
    assert fitted.steps_[-1].history_[-1]["merit"] < 0.68
