import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm, rankdata
from sklearn.decomposition import PCA
from sklearn.preprocessing import minmax_scale, scale

import pukeko
from pukeko.toolkit.binning import bins_of
from tests.tables import mixed

NAN = np.nan
ROWS = pd.DataFrame({"x": [1, 2, NAN, 9], "a b": [2, 0, 5, 3], "k": ["u", "v", "v", None]})


def applied(spec, rows=ROWS, to=None, **more):
    return pukeko.build(spec).fit(rows, **more).transform(rows if to is None else to)


@pytest.mark.parametrize(
    ("spec", "peer"),
    [
        ("standardize", scale),
        ("normalize", minmax_scale),
        ("normalize(gamma=0.5)", lambda x: x / (1 + 0.5 * (x.max() + 0.001))),
        ('quantile(output="uniform")', lambda x: (rankdata(x) - 0.5) / len(x)),
        ("quantile", lambda x: norm.ppf((rankdata(x) - 0.5) / len(x))),
    ],
)
def test_scales(spec, peer):
    inputs, _ = mixed(missing=0)
    changed = applied(spec, inputs)
    np.testing.assert_allclose(changed["size"], peer(inputs["size"]), atol=1e-12)
    assert changed["colour"].tolist() == inputs["colour"].tolist()


def test_a_learner_leaves_a_filters_scale_alone():
    summary = pukeko.build("normalize(columns=size) | svm").fit(*mixed()).summary()
    assert "Standardised: 'count', 'grade', 'noise'." in summary


def test_imputing():
    assert applied("impute").iloc[2:].to_numpy().tolist() == [[4, 5, "v"], [9, 3, "v"]]
    assert applied("impute", sample_weight=[3, 1, 1, 1]).iloc[2:, [0, 2]].to_numpy().tolist() == [
        [2.8, "v"],
        [9, "u"],
    ]
    marked = applied("impute(numeric=median, nominal=label, indicators=True)")
    assert list(marked) == ["x", "x_missing", "a b", "k", "k_missing"]
    assert (marked.x[2], marked.x_missing[2], marked.k[3]) == (2, 1, "(missing)")
    assert applied("impute(numeric=-1, columns=x)").k.isna().any()


def test_bins():
    rows = pd.DataFrame({"x": [0, 1, 2, 3, 4, 30, NAN]})
    assert applied("discretize(bins=3)", rows).x.value_counts().to_dict() == {
        "<= 1.5": 2,
        "(1.5, 3.5]": 2,
        "> 3.5": 2,
    }
    assert applied("discretize(bins=3, method=width)", rows).x.cat.codes.tolist() == [0] * 5 + [
        2,
        -1,
    ]
    made = pukeko.transform("sample:iris", "discretize(method=mdl)")
    assert made["petalwidth"].labels == ("<= 0.8", "(0.8, 1.75]", "> 1.75")


def test_labels():
    rows = pd.DataFrame({"k": list("aaabbbcd"), "two": list("nynynyny")})
    assert list(applied("one_hot", rows)) == ["k=a", "k=b", "k=c", "k=d", "two=y"]
    merged = applied("merge_rare(min_share=0.2)", rows, to=rows.replace("b", "new")).k
    assert merged.cat.codes.tolist() == [0, 0, 0, -1, -1, -1, 2, 2]
    assert merged[7] == "(other)"


@pytest.mark.parametrize("shape", [(50, 6), (6, 50)])
def test_components_are_scikit_learns(shape):
    points = np.random.default_rng(0).normal(size=shape).cumsum(axis=1)
    peer = PCA(0.9, svd_solver="full").fit_transform(scale(points))
    np.testing.assert_allclose(applied("pca(variance=0.9)", points), peer, atol=1e-9)


@pytest.mark.parametrize(
    ("expression", "values"),
    [
        ("x / `a b`", [0.5, NAN, NAN, 3]),
        ("-x ** 2 + max(`a b`, 3) % 2", [0, -3, NAN, -80]),
        ("k == 'v'", [0, 1, 1, NAN]),
        ("k not in ['u']", [0, 1, 1, NAN]),
        ("1 < x <= 2 or `a b` > 4", [0, 1, 1, 0]),
        ("x > 1 and k != 'v'", [0, 0, 0, NAN]),
        ("0 if missing(x) else log(x)", [0, np.log(2), 0, np.log(9)]),
        ("9 ** 9 ** 9 ** 9", [NAN] * 4),
    ],
)
def test_expressions(expression, values):
    np.testing.assert_allclose(applied(f'derive(name=z, expression="{expression}")').z, values)


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("""derive(expression="__import__('os').system('true')")""", "cannot hold"),
        ('derive(expression="age.real")', "cannot hold"),
        ('derive(expression="lg(age)")', "Did you mean 'log'"),
        ('derive(expression="agee + 1")', "Did you mean 'age'"),
        ('derive(expression="age +")', "Cannot read"),
        ('derive(expression="purpose + 1")', "holds labels"),
        ("""derive(expression="purpose == 'new cra'")""", "Did you mean 'new car'"),
        ("""derive(expression="`class` == 'bad'")""", "its role is target"),
        ("standardize(columns=[purpose])", "'purpose' is nominal"),
        ("keep(columns=[duraton])", "Did you mean 'duration'"),
    ],
)
def test_mistakes_are_named(spec, words):
    with pytest.raises(pukeko.PukekoError, match=words):
        pukeko.transform("sample:credit", spec)


def test_transform_keeps_ids_and_rows_without_a_target(run, file_of):
    path = file_of("id,x,y\n" + "".join(f"k{n},{n % 7},{'aab '[n % 4]}\n" for n in range(40)))
    lines = run("transform", path, "-m", "normalize").stdout.splitlines()
    assert (len(lines), lines[0], lines[4]) == (41, "id,x,y", "k3,0.5,")
    result = run("transform", path, "-m", "smote | normalize", "-o", "out.csv")
    assert "would flatter" in result.stderr
    assert pd.read_csv("out.csv").id.isna().tolist() == [False] * 30 + [True] * 10
    other = file_of("x,id\n12,new\n", "other.csv")
    assert (
        run("transform", path, "-m", "smote | normalize", "--apply-to", other).stdout
        == "x,id\n2,new\n"
    )


@pytest.mark.parametrize("n_cuts", [0, 3, 32, 200])
def test_a_bin_is_the_number_of_cuts_below_a_value(n_cuts):
    values, cuts = np.append(np.arange(-1, 201, 0.5), np.nan), np.arange(float(n_cuts))
    expected = [sum(cut < value for cut in cuts) for value in values[:-1]]
    assert bins_of(pukeko.Column.numeric("x", values), cuts).tolist() == [*expected, -1]
