"""Resamplers and selectors find nothing where there is nothing, and lose no class."""

import numpy as np
import pandas as pd
import pytest

import pukeko
from tests.tables import mixed

RESAMPLERS = [entry.name for entry in pukeko.registry().entries([pukeko.Role.RESAMPLER])]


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
