import functools
import shutil

import numpy as np
import pandas as pd
import pytest

import pukeko
from tests.databases import DATABASES, assert_scores_match, scored_in
from tests.tables import mixed_frame
from tests.trees.test_exports import HOSTILE

COSTS = "costs={c1: {c2: 4}}"
DERIVED = (
    "derive(name=a, expression='log(size) + sqrt(count - 1) + size / count')"
    "| derive(name=b, expression='count % 2 + min(size, noise) - exp(size) + size ** count')"
    "| derive(name=c, expression=\"1 if grade > 'low' and not colour in ['red'] else -noise\")"
    "| derive(name=d, expression='missing(a) + (size < 0 or count >= 3) + floor(abs(size))')"
)
# With the number of classes.
IN_PMML = [
    ("c45", 3),
    ("cart", 3),
    ("chaid", 2),
    ("quest", 2),
    ("random_under | c45", 2),
    ("logistic", 2),
    ("logistic", 3),
    ("lda", 3),
    ("naive_bayes", 3),
    ("discretize | naive_bayes", 2),
    ("scorecard", 2),
    ("scorecard(special=[0, 5], cuts={size: [-9, 0, 1]})", 2),
    ("smote | scorecard", 2),
    ("threshold(base=scorecard, cutoff=0.3)", 2),
    ("woe | logistic", 2),
    ("merge_rare(most=2) | impute(indicators=True, nominal=label) | standardize | cart", 2),
    ("clip_outliers(tail=0.1) | one_hot | normalize | rank_select(n=4) | logistic", 3),
    ("discretize(bins=4) | id3", 2),
    (f"{DERIVED} | logistic", 2),
    (f"threshold(base=random_over | logistic, {COSTS})", 3),
    ("calibrate(base=cart)", 3),
    ("cart_regressor", 0),
    ("impute | chaid_regressor", 0),
]
ONLY_IN_SQL = [
    ("zero_r", 2),
    ("naive_bayes(numeric=bins)", 2),
    ("quantile | c45(prune=False)", 2),
    ("random_forest(n=5)", 2),
    ("one_hot | random_forest(n=3, max_depth=5)", 3),
    ("gradient_boosting(n=4)", 2),
    ("gradient_boosting(n=3)", 3),
    ("bagging(base=cart, n=3)", 2),
    ("random_subspace(n=2)", 2),
    ("balanced_subsets(base=logistic, n=2)", 2),
    *(
        (f"vote(rule={rule})", 3)
        for rule in "mean majority product geometric_mean maximum minimum median".split()
    ),
    (f"vote(bases=[cost_sensitive(method=decide, {COSTS}), smote | woe | logistic])", 2),
    (f"metacost(base=cart, n=2, {COSTS})", 2),
    (f"cost_sensitive({COSTS})", 2),
    ("threshold(base=vote, sensitivity=0.9, folds=2)", 3),
    ("calibrate(base=threshold(cutoff=0.2), method=isotonic)", 2),
    ("tune(base=cart, grid={max_depth: [2, 3]}, folds=2)", 2),
]


def frame(seed, n_classes, **options):
    rows = mixed_frame(seed, 500, n_classes=n_classes or 2, **options)
    return rows if n_classes else rows.assign(**{"class": rows["size"].fillna(0) * 3.1})


@functools.cache
def fitted_on(spec, n_classes):
    return pukeko.train(frame(0, n_classes), spec)


def new_rows():
    """With gaps, unseen labels, far values, and training rows, which sit on thresholds."""
    rows = pd.concat([frame(9, 2, missing=0.3)[:150], frame(0, 2)[:150]], ignore_index=True)
    rows = rows.drop(columns="class").astype({"grade": object})
    rows.loc[::9, ["colour", "grade"]] = "unseen"
    rows.loc[[1, 2], "noise"] = [1e4, -1e4]
    return rows


@pytest.mark.parametrize("dialect", DATABASES)
@pytest.mark.parametrize(("spec", "n_classes"), IN_PMML + ONLY_IN_SQL)
def test_sql_matches_predict(dialect, spec, n_classes):
    fitted, rows = fitted_on(spec, n_classes), new_rows()
    rows.loc[1::9, "colour"] = " RED"
    assert_scores_match(scored_in(dialect, fitted, rows), fitted, rows)


@pytest.mark.parametrize("dialect", DATABASES)
@pytest.mark.parametrize("spec", ["logistic", "scorecard", "random_forest(n=2)"])
def test_dates_truths_whole_numbers_and_hostile_text(dialect, spec):
    rng = np.random.default_rng(0)
    seconds, whole = rng.integers(1.5e9, 1.7e9, 400), rng.integers(1, 9, 400)
    rows = pd.DataFrame(
        {
            "score_of": whole,
            "day": pd.to_datetime(seconds, unit="s"),
            "flag": rng.random(400) < 0.5,
            HOSTILE[0]: rng.choice(HOSTILE, 400),
        }
    )
    risk = (seconds - 1.6e9) / 5e7 + rows["flag"] + (rows[HOSTILE[0]] == HOSTILE[1]) + 3 / whole
    target = np.where(risk + rng.normal(size=400) > 2, HOSTILE[0], HOSTILE[2])
    fitted = pukeko.train(rows.assign(y=target), f"derive(expression='3 / score_of') | {spec}")
    assert {"day", "flag", HOSTILE[0]} <= set(fitted.columns_read())
    assert_scores_match(scored_in(dialect, fitted, rows), fitted, rows)


@pytest.mark.parametrize("dialect", DATABASES)
@pytest.mark.parametrize("spec", ["scorecard", "logistic", "cart", "c45"])
def test_a_table_that_holds_other_results_misleads_no_query(dialect, spec):
    fitted, rows = fitted_on(spec, 2), new_rows()
    earlier = scored_in("sqlite", pukeko.train(frame(3, 2), spec), rows[::-1]).assign(score=700.0)
    rows = rows.join(earlier.drop(columns=rows.columns))
    found = DATABASES[dialect](pukeko.export(fitted, "sql", table="my rows"), rows)
    found = found.iloc[:, len(rows.columns) :].rename(columns=lambda name: name.removesuffix("_1"))
    assert_scores_match(found, fitted, rows)
    assert pukeko.verify(fitted, rows, dialect=dialect).passes


def in_pypmml(fitted, rows):
    if not shutil.which("java"):
        pytest.skip("Java is not installed")
    from pypmml import Model

    return Model.fromString(pukeko.export(fitted, "pmml")).predict(rows)


@pytest.mark.parametrize(("spec", "n_classes"), IN_PMML)
def test_pmml_matches_predict(spec, n_classes):
    fitted, rows = fitted_on(spec, n_classes), new_rows()
    assert_scores_match(in_pypmml(fitted, rows), fitted, rows)


@pytest.mark.parametrize("spec", ["c45", "cart", "logistic", "scorecard"])
def test_names_and_labels_stay_text_in_pmml(spec):
    rows = pd.DataFrame({HOSTILE[2]: HOSTILE * 20, "y": HOSTILE[:2] * 40})
    fitted = pukeko.train(rows, spec)
    assert_scores_match(in_pypmml(fitted, rows[[HOSTILE[2]]]), fitted, rows)


@pytest.mark.parametrize(
    ("to", "spec", "named"),
    [
        ("sql", "vote(bases=[c45, knn])", "knn"),
        ("sql", "pca | logistic", "pca"),
        ("sql", "adaboost(n=2)", "adaboost"),
        ("sql", "stacking(folds=2)", "stacking"),
        ("sql", "vote(bases=[c45, threshold(cutoff=0.2)])", "A cut-off within vote"),
        ("pmml", "quantile | logistic", "quantile"),
        ("pmml", "random_forest(n=2)", "random_forest"),
        ("pmml", "vote", "vote"),
    ],
)
def test_what_cannot_be_exported_is_refused_by_name(to, spec, named):
    with pytest.raises(pukeko.CapabilityError, match=f"^{named} cannot be exported exactly"):
        pukeko.export(fitted_on(spec, 2), to)


def test_a_subclass_does_not_inherit_a_formula_that_it_has_outgrown(declare):
    from pukeko_logistic import Logistic

    class Sharper(Logistic):
        def _scores(self, table):
            return pukeko.shares(super()._scores(table) ** 2)

    declare("sharper", Sharper)
    with pytest.raises(pukeko.CapabilityError, match="sharper cannot"):
        pukeko.export(pukeko.train("sample:iris", "sharper"), "sql")
