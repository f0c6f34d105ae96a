import numpy as np
import pandas as pd
import pytest

import pukeko
from tests.tables import mixed_frame


class Memory(pukeko.Classifier):
    """Sure of the second class for a key that it was trained on, and of the first otherwise."""

    def _fit(self, table):
        self.keys_ = table["key"].values

    def _scores(self, table):
        return np.eye(2)[np.isin(table["key"].values, self.keys_).astype(int)]


class Doubler(pukeko.Resampler):
    def _resample(self, table):
        return table.take(np.tile(np.arange(len(table)), 2))


@pytest.fixture
def shown(declare):
    """The probabilities that the learner `spy` is trained on."""
    seen = []

    class Spy(pukeko.Classifier):
        def _fit(self, table):
            seen.extend(c.values for c in table.inputs if c.name.startswith("p("))

        def _scores(self, table):
            return np.full((len(table), 2), 0.5)

    declare("memory", Memory), declare("spy", Spy), declare("doubler", Doubler)
    return seen


def keyed(copies=1, **roles):
    rows = pd.DataFrame({"key": np.arange(60) + 0.5, "who": range(60), "y": ["a", "b"] * 30})
    return pukeko.read(pd.concat([rows] * copies), **roles)


@pytest.mark.parametrize(
    "spec", ["stacking(bases=[memory, memory], meta=spy)", "cascading(bases=[memory, memory, spy])"]
)
@pytest.mark.parametrize("way", ["plain", "groups", "copies"])
def test_the_next_learner_sees_no_row_that_a_base_knows(shown, spec, way):
    table = keyed(3, group="who") if way == "groups" else keyed()
    pukeko.train(table, f"doubler | {spec}" if way == "copies" else spec)
    assert len(shown) == 2
    assert not np.any(shown)


def test_the_spy_does_see_a_leak(shown):
    pukeko.train(keyed(), "cascading(bases=[memory, spy], out_of_fold=False)")
    pukeko.train(keyed(3), "stacking(bases=[memory], meta=spy)")
    assert shown[0].all()
    assert shown[1].mean() > 0.8


def test_the_passport_comes_from_members_that_did_not_see_the_row(shown):
    fitted = pukeko.train(keyed(3, group="who"), "balanced_subsets(base=memory, alpha=0.6)")
    assert np.isfinite(fitted.passport_).mean() > 0.95
    assert np.nanmax(fitted.passport_[:, 1]) == 0


@pytest.mark.parametrize("spec", ["stacking", "stacking_c"])
def test_a_stack_does_not_trust_a_base_that_memorises(spec):
    table = pukeko.read(mixed_frame(n_rows=600))
    specs = ["knn(k=1)", "logistic", f"{spec}(bases=[knn(k=1), logistic])"]
    weak, strong, stack = pukeko.evaluate(table, specs, by="cv(folds=3)").data()["results"]
    assert weak["auc"] + 0.1 < strong["auc"] < stack["auc"] + 0.01


@pytest.mark.parametrize("method", ["sigmoid", "isotonic"])
def test_calibration_mends_an_overconfident_model(method):
    specs = ["random_tree", f'calibrate(base=random_tree, method="{method}")']
    plain, mended = pukeko.evaluate(pukeko.read("sample:credit"), specs).data()["results"]
    assert mended["brier"] < 0.21 < 0.28 < plain["brier"]


def test_tuning_reaches_a_nested_parameter_and_prefers_what_holds_up():
    spec = 'tune(base=bagging(base=knn, n=2), grid={"base.k": [1, 25]})'
    fitted = pukeko.train(pukeko.read(mixed_frame(n_rows=400)), spec)
    assert str(fitted.members_[0]) == "bagging(base=knn(k=25), n=2)"
    with pytest.raises(pukeko.SpecError, match="Did you mean 'min_leaf'"):
        pukeko.build("tune(grid={min_laef: [1]})")
