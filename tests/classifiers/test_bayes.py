import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

import pukeko
from pukeko.toolkit.binning import mdl_cuts


def chain(n_rows=3000):
    """Within a class, b follows a, c follows b, and d follows nothing."""
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=n_rows)
    columns, last = {}, y
    for name in "abc":
        last = columns[name] = last ^ (rng.random(n_rows) < 0.15)
    columns["d"] = rng.integers(2, size=n_rows)
    return pd.DataFrame(columns).map("v{}".format), y


def arcs(spec, inputs, target):
    fitted = pukeko.build(spec).fit(inputs, target)
    names = list(inputs)
    return {(names[p], names[c]) for c, parents in enumerate(fitted.parents_) for p in parents}


def test_naive_bayes_gives_the_textbooks_answer_on_the_weather(data):
    fitted = pukeko.train(pukeko.read(data("weather.nominal")), "naive_bayes")
    day = pd.DataFrame([["sunny", "cool", "high", "TRUE"]], columns=fitted.columns_read())
    yes = 10 / 16 * 3 / 12 * 4 / 12 * 4 / 11 * 4 / 11
    no = 6 / 16 * 4 / 8 * 2 / 8 * 5 / 7 * 4 / 7
    np.testing.assert_allclose(fitted.predict_proba(day), np.array([[no, yes]]) / (yes + no))


def test_normal_curves_agree_with_scikit_learn():
    rows = pukeko.read("sample:iris").to_pandas()
    inputs, target = rows.iloc[:, :4], rows.iloc[:, 4]
    ours = pukeko.build("naive_bayes").fit(inputs, target).predict_proba(inputs)
    np.testing.assert_allclose(
        ours, GaussianNB().fit(inputs, target).predict_proba(inputs), atol=1e-6
    )


@pytest.mark.parametrize(
    ("name", "cuts"),
    [
        ("iris", [[5.55, 6.15], [2.95, 3.35], [2.45, 4.75], [0.8, 1.75]]),
        ("diabetes", [[6.5], [99.5, 127.5, 154.5], [], [], [14.5, 121], [27.85], [0.5275], [28.5]]),
    ],
)
def test_the_cuts_are_wekas(data, name, cuts):
    table = pukeko.read(data(name))
    assert [mdl_cuts(column, table).tolist() for column in table.inputs] == cuts


@pytest.mark.parametrize("structure", ["k2", "tan"])
def test_the_true_arcs_are_found_in_any_order_of_columns(structure):
    inputs, target = chain()
    for columns in ("abcd", "dcba"):
        found = arcs(f'bayes_net(structure="{structure}")', inputs[list(columns)], target)
        # A tree must take in every column.
        assert {arc for arc in found if structure == "k2" or "d" not in arc} == {
            ("a", "b"),
            ("b", "c"),
        }


@pytest.mark.parametrize("structure", ["k2", "tan"])
def test_an_experts_arcs_hold(structure):
    spec = f'bayes_net(structure="{structure}", require=[["d", "a"]], forbid=[["b", "c"]])'
    found = arcs(spec, *chain())
    assert ("d", "a") in found
    assert ("b", "c") not in found


def test_a_cycle_and_a_misspelt_column_are_named():
    with pytest.raises(pukeko.SpecError, match="cycle"):
        arcs('bayes_net(require=[["a", "b"], ["b", "a"]])', *chain())
    with pytest.raises(pukeko.PukekoError, match="'aa'"):
        arcs('bayes_net(require=[["aa", "b"]])', *chain())
