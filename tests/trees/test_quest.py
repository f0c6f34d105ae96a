import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.tables import crossed
from tests.trees.nodes import nodes_of, root_split


def test_the_manuals_iris_tree():
    nodes = nodes_of("sample:iris", "quest")
    first, second = (nodes[at]["split"] for at in (0, 2))
    assert (first["column"], second["column"]) == ("petallength", "petalwidth")
    assert first["threshold"] == pytest.approx(2.09701836576332, abs=1e-13)
    assert second["threshold"] == pytest.approx(1.64421096848612, abs=1e-13)
    assert (nodes[3]["prediction"], round(nodes[3]["probability"], 6)) == (
        "Iris-versicolor",
        0.923077,
    )


def test_a_column_that_differs_only_in_spread_is_found_by_levenes_test():
    rng = np.random.default_rng(0)
    y = np.arange(400) % 2 == 0
    wide = np.repeat(rng.normal(size=(100, 2)) * [4, 1], 2, axis=0).ravel() * np.repeat(
        [1, -1] * 100, 2
    )
    split = root_split(pd.DataFrame({"noise": rng.normal(size=400), "x": wide, "y": y}), "quest")
    assert (split["column"], split["criterion"]) == ("x", "Levene's F")
    assert split["statistic"] == pytest.approx(stats.levene(wide[y], wide[~y], center="mean")[0])


def test_labels_are_parted_along_their_discriminant_coordinate():
    rows = crossed((40, 5, 5), (3, 25, 22), (38, 6, 4), (4, 21, 26))
    conditions = [node["condition"] for node in nodes_of(rows, "quest(max_depth=1)")[1:]]
    assert conditions == ["x in {x0, x2}", "x in {x1, x3}"]


def test_on_noise_many_labels_are_not_favoured():
    rng = np.random.default_rng(0)
    picks = {"quest": 0, "cart": 0}
    for _ in range(200):
        rows = pd.DataFrame(
            {name: rng.integers(n, size=400) for name, n in [("few", 2), ("many", 20), ("y", 2)]}
        )
        for name in picks:
            split = root_split(rows.astype("category"), f"{name}(max_depth=1, min_improvement=0)")
            picks[name] += split["column"] == "many"
    assert 80 <= picks["quest"] <= 120
    assert picks["cart"] > 190
