import numpy as np
import pytest

import pukeko
from tests.tables import mixed, mixed_frame


def test_views_of_views_share_one_sort():
    table = pukeko.read(mixed_frame())
    view = table.take(np.arange(0, 300, 2)).take(np.array([5, 1, 5]))
    ranks, distinct = view["noise"].ranks()
    assert distinct is table["noise"].ranks()[1]
    np.testing.assert_array_equal(view["noise"].values, table["noise"].values[[10, 2, 10]])
    np.testing.assert_array_equal(np.append(distinct, np.nan)[ranks], view["noise"].values)
    assert list(view.origins.parents[:, 0]) == [10, 2, 10]


def test_plain_strings_are_inputs_unless_they_are_keys(tmp_path):
    rows = mixed_frame().assign(key=[f"k{number}" for number in range(300)])
    rows.to_parquet(tmp_path / "rows.parquet")
    for source in (rows, tmp_path / "rows.parquet"):
        table = pukeko.read(source, target="class")
        assert (table["colour"].role, table["key"].role) == ("input", "id")


def test_values_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        pukeko.read(mixed_frame())["size"].values[0] = 1


def test_costs_go_by_name_and_unlisted_errors_cost_one():
    table = pukeko.read("sample:credit", costs={"bad": {"good": 5}})
    assert table.costs.matrix(["good", "bad"]).tolist() == [[0, 1], [5, 0]]
    assert table.costs.matrix(["bad", "good"]).tolist() == [[0, 5], [1, 0]]


def test_weights_that_are_shares_act_like_no_weights():
    inputs, target = mixed()
    shares = pukeko.build("c45").fit(inputs, target, np.full(300, 1 / 300))
    assert shares.summary() == pukeko.build("c45").fit(inputs, target).summary()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"target": "clas"}, "Did you mean 'class'"),
        ({"positive": "badd"}, "Did you mean 'bad'"),
        ({"costs": [("bad", "god", 5)]}, "Did you mean 'good'"),
        ({"ignore": "age", "weight": "age"}, "two roles"),
        ({"weight": "purpose"}, "must be numeric"),
        ({"types": {"age": "nomnal"}}, "Did you mean 'nominal'"),
        ({"types": {"housing": ["rent", "own"]}}, "leaves out 'for free'"),
        ({"seperator": ";"}, "Did you mean 'separator'"),
    ],
)
def test_a_bad_option_names_its_cause(options, cause):
    with pytest.raises(pukeko.DataError, match=cause):
        pukeko.read("sample:credit", **options)


@pytest.mark.parametrize("n_classes", [3, 30])
@pytest.mark.parametrize("order", ["C", "F"])
def test_rounding_does_not_decide_a_tie_among_classes(n_classes, order):
    scores = np.zeros((3, n_classes), order=order)
    scores[:, -2:] = [[0.3, 0.1 + 0.2], [0.3, 0.3001], [0, 0]]
    assert pukeko.first_largest(scores).tolist() == [n_classes - 2, n_classes - 1, 0]
