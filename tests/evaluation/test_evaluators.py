import numpy as np
import pandas as pd
import pytest

import pukeko
from tests.tables import mixed_frame


def folds_of(table, spec):
    folds = pukeko.build(spec).divide(table)
    return [(np.flatnonzero(fold.uses(len(table))), fold.test) for fold in folds]


@pytest.mark.parametrize("spec", ["cv(folds=7)", "cv(folds=7, shuffle=weka)"])
def test_cv_tests_each_row_once_in_even_shares(spec):
    table = pukeko.read(mixed_frame(0, 200, n_classes=3))
    tests = [test for _, test in folds_of(table, spec)]
    assert sorted(np.concatenate(tests)) == list(range(200))
    counts = np.array([np.bincount(table.y[test]) for test in tests])
    assert np.ptp(counts, axis=0).max() <= 1


@pytest.mark.parametrize("spec", ["cv", "holdout", "loo", "bootstrap(repeats=3)", "time_split"])
def test_no_group_is_on_both_sides(spec):
    groups = np.sort(np.random.default_rng(0).integers(0, 40, 300))
    table = pukeko.read(mixed_frame().assign(client=groups), group="client")
    for train, test in folds_of(table, spec):
        assert not set(groups[train]) & set(groups[test])


def test_holdout_is_stratified():
    table = pukeko.read("sample:credit")
    [(train, test)] = folds_of(table, "holdout(test=0.2)")
    assert (len(train), list(np.bincount(table.y[test]))) == (800, [140, 60])


def test_bootstrap_tests_the_rows_never_drawn():
    table = pukeko.read("sample:credit")
    [fold] = pukeko.build("bootstrap(repeats=1)").divide(table)
    assert fold.training_rows(table).weights.sum() == 1000
    assert len(fold.test) == pytest.approx(1000 / np.e, abs=50)


def test_a_time_column_makes_the_default_train_on_the_past():
    days = pd.to_datetime(np.random.default_rng(0).integers(0, 30, 300), unit="D")
    table = pukeko.read(mixed_frame().assign(day=days), time="day")
    assert pukeko.evaluate(table, "zero_r").by == "time_split"
    folds = folds_of(table, "time_split(folds=3)")
    assert len(folds) == 3
    assert all(days[train].max() < days[test].min() for train, test in folds)


def test_inner_folds_keep_copies_and_children_from_their_test_rows():
    table = pukeko.read(mixed_frame(0, 60))
    parents = np.random.default_rng(0).integers(0, 80, (50, 2))
    grown = table.take(np.arange(80) % 60).with_synthetic({}, parents)
    folds = pukeko.inner_folds(grown, 4)
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(60))
    for fold in folds:
        assert not set(grown.origins.parents[fold.train].ravel()) & set(fold.test)
        assert grown.origins.synthetic[fold.train].any()


def test_a_rare_class_and_rows_without_a_target_get_notes():
    rows = mixed_frame(0, 60)
    rows.loc[:1, "class"], rows.loc[2:4, "class"] = "rare", None
    evaluation = pukeko.evaluate(rows, "c45")
    assert evaluation[0].n == 57
    assert "Left out 3 rows" in str(evaluation)
    assert "fewer rows of 'rare' than folds" in str(evaluation)


def test_results_depend_on_the_seed_and_not_on_threads_or_other_models():
    def figures(models, **options):
        return pukeko.evaluate("sample:credit", models, **options)["c45"].metrics

    assert figures(["c45"], jobs=1) == figures(["zero_r", "c45"], jobs=3)
    assert figures(["c45"], seed=2) != figures(["c45"])
