"""Results that Weka 3.9.6 gives."""

import pytest

import pukeko


@pytest.mark.parametrize(
    ("spec", "auc"),
    [
        ("naive_bayes", 0.787),
        ("bayes_net", 0.780),
        ('bayes_net(structure="tan")', 0.777),
        ("logistic", 0.785),
        ("random_forest", 0.791),
        ("mlp", 0.734),
    ],
)
def test_the_auc_on_german_credit(spec, auc):
    report = pukeko.evaluate(pukeko.read("sample:credit"), [spec], by='cv(shuffle="weka")')
    assert report.data()["results"][0]["auc"] > auc - 0.015


@pytest.mark.parametrize(
    ("name", "column", "right"),
    [("weather.nominal", "outlook", 10), ("iris", "petalwidth", 144), ("vote", "physician", 416)],
)
def test_one_r(data, name, column, right):
    table = pukeko.read(data(name))
    fitted = pukeko.train(table, "one_r")
    assert fitted.columns_read()[0].startswith(column)
    assert (fitted.classify(table).decisions == table.y).sum() == right


@pytest.mark.parametrize(
    ("wekas", "ours"),
    [("J48", "c45"), ("SMO", "svm"), ("IBk", "knn"), ("AdaBoostM1", "adaboost"), ("Vote", "vote")],
)
def test_wekas_names_resolve(wekas, ours):
    assert str(pukeko.build(wekas)) == ours
