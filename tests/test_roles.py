"""The rules that hold between components, shown with small ones made for the purpose."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV, cross_val_score

import pukeko
from pukeko import Handles
from tests.tables import mixed, mixed_frame


class Spy(pukeko.Classifier):
    def _fit(self, table):
        self.seen_ = table

    def _scores(self, table):
        return np.tile(pukeko.shares(self.seen_.class_weights()), (len(table), 1))


class Balance(pukeko.Resampler):
    def _resample(self, table):
        least = np.bincount(table.y).min()
        rows = [np.flatnonzero(table.y == index)[:least] for index in range(len(table.classes))]
        return table.take(np.concatenate(rows))


class First(pukeko.Filter):
    def _fit(self, table):
        self.kept_ = table.inputs[0].name

    def _apply(self, table):
        return table.select([self.kept_])

    def _columns_behind(self, outputs):
        return outputs


def test_balancing_moves_the_scores_and_not_the_probabilities(declare):
    declare("spy", Spy), declare("balance", Balance)
    inputs, target = mixed()
    fitted = pukeko.build("balance | spy").fit(inputs, target)
    np.testing.assert_allclose(fitted.predict_scores(inputs)[0], [1 / 2, 1 / 2])
    np.testing.assert_allclose(fitted.predict_proba(inputs)[0], [1 / 3, 2 / 3])


def test_only_training_rows_are_resampled(declare):
    declare("balance", Balance)
    assert pukeko.evaluate(mixed_frame(), "balance | c45")[0].n == 300


def test_a_pipeline_reads_only_what_its_model_uses(declare):
    declare("first", First)
    inputs, target = mixed()
    fitted = pukeko.build("first | c45").fit(inputs, target)
    assert fitted.columns_read() == ["size"]
    assert list(fitted.predict(inputs[["size"]])) == list(fitted.predict(inputs))


def test_a_learner_of_plain_numbers_gets_them_from_any_table(declare):
    declare("spy", Spy, Handles.NUMERIC | Handles.MULTICLASS)
    inputs = pd.DataFrame({"x": [1, None, 4, 4], "c": ["a", "b", None, "c"]})
    fitted = pukeko.build("spy").fit(inputs, list("ppqq"), sample_weight=[1, 2, 1, 0])
    assert fitted.seen_.matrix().tolist() == [[1, 0], [2.5, 1], [2.5, 1], [4, 1]]
    assert "One-hot coded: 'c'" in fitted.summary()


def test_what_cannot_be_adapted_is_refused_by_name():
    with pytest.raises(pukeko.CapabilityError, match="'size', 'count', 'noise' are numeric"):
        pukeko.evaluate(mixed_frame(), "id3")


def test_scikit_learn_tunes_and_scores_our_models(declare):
    declare("first", First)
    inputs, target = mixed()
    assert cross_val_score(pukeko.build("c45"), inputs, target, scoring="roc_auc").mean() > 0.75
    search = GridSearchCV(pukeko.build("first | c45"), {"c45__max_depth": [0, 1]})
    assert str(search.fit(inputs, target).best_estimator_) == "first | c45(max_depth=1)"


def test_classes_are_sorted_and_keep_their_type():
    inputs, target = mixed()
    numbered = pd.Categorical(target.map({"c1": 10, "c2": 9}), [10, 9])
    fitted = pukeko.build("c45").fit(inputs, numbered)
    assert list(fitted.classes_) == [9, 10]
    assert list(fitted.classes_[fitted.predict_proba(inputs).argmax(1)]) == list(
        fitted.predict(inputs)
    )
