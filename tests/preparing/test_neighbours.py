import numpy as np
import pytest
from scipy.spatial.distance import cdist

from pukeko.toolkit import neighbours
from pukeko.toolkit.exhaustive import Scan
from pukeko.toolkit.neighbours import Points


@pytest.mark.parametrize("by_tree", [True, False])
@pytest.mark.parametrize(("n_numbers", "n_labelled", "digits"), [(3, 0, 9), (2, 3, 0), (0, 2, 0)])
def test_the_nearest_are_those_of_a_full_search(
    monkeypatch, by_tree, n_numbers, n_labelled, digits
):
    rng = np.random.default_rng(n_numbers)
    numbers = rng.lognormal(size=(900, n_numbers)).round(digits)
    codes = rng.integers(4, size=(900, n_labelled)) + (np.arange(900) > 890)[:, None]
    both = Points(np.hstack([numbers, codes]).astype(float), n_numbers)
    points, queries = both.take(np.arange(700)), both.take(np.arange(600, 900))
    if not by_tree:
        monkeypatch.setattr(neighbours, "MOST_TREE_COLUMNS", 0)
        monkeypatch.setattr(neighbours, "FEW_PAIRS", 0)
    full = cdist(both.spread()[600:], both.spread()[:700])
    for k in (1, 40):
        distances, found = points.nearest(queries, k)
        np.testing.assert_allclose(distances, np.sort(full)[:, :k], atol=1e-6)
        np.testing.assert_allclose(np.take_along_axis(full, found, 1), distances, atol=1e-6)
        assert all(len(set(row)) == k for row in found.tolist())


@pytest.mark.parametrize(("size", "offset"), [(1e-4, 10), (1e-30, 0), (1e25, 0), (1, 1e4)])
def test_a_scan_tells_apart_what_single_precision_cannot(size, offset):
    rng = np.random.default_rng(0)
    points = size * rng.normal(size=(1000, 5)) + offset * rng.integers(2, size=(1000, 1))
    squares, found = Scan(points[:900], 5).search(points[900:], 3)
    full = cdist(points[900:], points[:900], "sqeuclidean")
    np.testing.assert_array_equal(found, full.argsort()[:, :3])
    np.testing.assert_allclose(squares, np.sort(full)[:, :3], rtol=1e-12)
