import numpy as np
import pandas as pd
import pytest
from imblearn import over_sampling, under_sampling
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import scale

import pukeko
from pukeko_cube.resampler import balanced_sample, inclusion_chances
from pukeko_gmmusa.resampler import silhouette
from tests.tables import mixed_frame

BALANCERS = ["random_under", "random_over", "smote", "near_miss", "gmmusa", "cube", "cluster_under"]


def overlapping():
    rng = np.random.default_rng(0)
    target = (rng.random(500) < 0.2).astype(int)
    return scale(rng.normal(size=(500, 3)) + target[:, None]), target


def in_order(points):
    return points[np.lexsort(points.T)]


@pytest.mark.parametrize(
    ("spec", "peer"),
    [
        ("enn", under_sampling.EditedNearestNeighbours()),
        ('enn(agree="most")', under_sampling.EditedNearestNeighbours(kind_sel="mode")),
        ("tomek", under_sampling.TomekLinks()),
        ("near_miss", under_sampling.NearMiss()),
        ("smote", over_sampling.SMOTE()),
        ("borderline_smote", over_sampling.BorderlineSMOTE()),
        ("adasyn", over_sampling.ADASYN()),
    ],
)
def test_the_rows_are_imbalanced_learns_in_any_units(spec, peer):
    points, target = overlapping()
    units = np.array([1e4, 1, 1e-3])
    ours, _ = pukeko.build(spec).fit_resample(points * units, target)
    if "random_state" in peer.get_params():
        peer.set_params(random_state=pukeko.read("sample:iris").reseeded(1).seed % 2**32)
    theirs, _ = peer.fit_resample(points, target)
    np.testing.assert_allclose(in_order(ours / units), in_order(theirs), atol=1e-9)


@pytest.mark.parametrize("spec", ["ncr", "oss"])
def test_cleaning_drops_majority_rows_that_lie_among_the_minority(spec):
    line = np.r_[np.arange(40), 100.4, 100 + np.arange(8)][:, None]
    kept, _ = pukeko.build(spec).fit_resample(line, [0] * 41 + [1] * 8)
    assert 100.4 not in kept
    assert (kept >= 100).sum() == 8
    assert (kept < 100).sum() == (40 if spec == "ncr" else 1)


@pytest.mark.parametrize("spec", ["smote", "borderline_smote", "adasyn", "kmeans_smote"])
def test_made_up_rows_lie_between_their_parents(spec):
    table = pukeko.read(mixed_frame(n_classes=3))
    made = pukeko.build(spec).fit_resample(table)
    new, parents = made.take(made.origins.synthetic), made.origins.parents[len(table) :]
    assert len(new) > 100
    assert (table.y[parents] == new.y[:, None]).all()
    ends, size = table["size"].values[parents], new["size"].values
    assert not ((size < np.fmin(*ends.T) - 1e-12) | (size > np.fmax(*ends.T) + 1e-12)).any()
    np.testing.assert_array_equal(new["colour"].values, table["colour"].values[parents[:, 0]])


@pytest.mark.parametrize("name", BALANCERS)
def test_three_classes_are_brought_to_the_ratio(name):
    table = pukeko.read(mixed_frame(n_rows=400, n_classes=3))
    for ratio in (1, 0.8):
        sizes = pukeko.transform(table, f"{name}(ratio={ratio})").class_weights()
        assert sizes.min() / sizes.max() == pytest.approx(ratio)


def test_it_is_the_weights_that_are_balanced():
    rows = pd.DataFrame({"x": np.arange(200) / 7, "w": [1, 4] * 100, "y": ["a", "b"] * 100})
    for spec, size in (("random_under", 100), ("smote", 400)):
        assert (
            pukeko.transform(pukeko.read(rows, weight="w"), spec).class_weights().tolist()
            == [size] * 2
        )


def test_undersampling_keeps_true_probabilities_and_balanced_recall(data):
    result = pukeko.evaluate(data("gmsc"), ["random_under | logistic"], by="cv(folds=3)")[0]
    assert result.by_class["mean_probability"][1] == pytest.approx(0.0668, abs=0.01)
    assert result.by_class["recall"][1] > 0.55


def test_the_silhouette_is_scikit_learns():
    points, target = overlapping()
    clusters = np.append(7, target[1:] + 2 * (points[1:, 0] > 1))
    assert silhouette(cdist(points, points), clusters) == pytest.approx(
        silhouette_score(points, clusters)
    )


@pytest.mark.parametrize(
    ("removal", "least", "most"), [("nearest", 2, 3), ("probability", 1.35, 1.8)]
)
def test_gmmusa_finds_the_clusters_and_hollows_them_out(removal, least, most):
    rng = np.random.default_rng(0)
    centres = np.repeat([[0, 0], [20, 0], [0, 20], [20, 20]], [600, 300, 100, 100], axis=0)
    sampler = pukeko.build(f'gmmusa(removal="{removal}")')
    kept, y = sampler.fit_resample(centres + rng.normal(size=centres.shape), [0] * 1000 + [1] * 100)
    found = sampler.details()["clusters"]["0"]
    assert sorted(zip(found["rows"], found["kept"])) == [(100, 10), (300, 30), (600, 60)]
    radii = np.linalg.norm(kept - 20 * (kept > 10), axis=1)[y == 0]
    assert least < radii.mean() < most


@pytest.mark.parametrize("method", ["kmeans", "affinity", "agglomerative"])
def test_each_cluster_keeps_its_share(method):
    line = np.repeat([0, 50, 100], [300, 100, 40])[:, None] + np.random.default_rng(0).random(
        (440, 1)
    )
    sampler = pukeko.build(f'cluster_under(method="{method}", clusters=2)')
    kept, _ = sampler.fit_resample(line, [0] * 400 + [1] * 40)
    assert (kept < 10).sum() == pytest.approx(30, abs=1)


@pytest.mark.parametrize("fewest_strata", [1, 1000])
def test_the_cube_keeps_each_rows_chance_and_the_totals(monkeypatch, fewest_strata):
    monkeypatch.setattr("pukeko_cube.resampler.FEWEST_STRATA", fewest_strata)
    table = pukeko.read(mixed_frame(n_rows=200, missing=0))
    chances = inclusion_chances(np.append(50, np.random.default_rng(0).uniform(1, 3, 199)), 70)
    drawn = np.array([balanced_sample(table.reseeded(n), chances) for n in range(1000)])
    assert (drawn.sum(axis=1) == 70).all()
    assert drawn[:, 0].all()
    errors = (drawn.mean(axis=0) - chances)[1:] / np.sqrt(chances * (1 - chances) / 1000)[1:]
    assert np.abs(errors).max() < 4
    assert errors.std() == pytest.approx(1, abs=0.15)
    for values in (table["size"].values, table["colour"].values == 1):
        # The variance of the Horvitz-Thompson total under independent draws, about the mean.
        simple = ((values - values.mean()) ** 2 * (1 - chances) / chances).sum()
        assert (((drawn / chances) @ values - values.sum()) ** 2).mean() < simple / 8


def test_strata_change_only_the_cubes_bookkeeping(monkeypatch):
    rng = np.random.default_rng(0)
    labels = {name: rng.integers(n, size=900).astype(str) for name, n in zip("abc", (4, 150, 30))}
    rows = pd.DataFrame(labels | {"x": rng.normal(size=900), "y": "one"})
    table, chances = pukeko.read(rows), inclusion_chances(rng.uniform(1, 3, 900), 300)
    with_strata = [balanced_sample(table.reseeded(n), chances) for n in range(5)]
    monkeypatch.setattr("pukeko_cube.resampler.FEWEST_STRATA", 1000)
    for n, drawn in enumerate(with_strata):
        assert drawn.tolist() == balanced_sample(table.reseeded(n), chances).tolist()


def test_the_cube_is_exact_on_a_large_class_and_follows_smote(data):
    table = pukeko.read(data("adult"))
    made = pukeko.transform(table, "smote(ratio=0.5) | cube(columns=[race, age, sex])")
    assert made.class_weights().tolist() == [18578] * 2
    whole, part = (rows.take(rows.y == 0).to_pandas() for rows in (table, made))
    assert part.age.mean() == pytest.approx(whole.age.mean(), abs=0.005)
    np.testing.assert_allclose(part.race.value_counts(), whole.race.value_counts() / 2, atol=3)


def test_noise_and_outliers():
    table = pukeko.read(mixed_frame(n_classes=3))
    assert (pukeko.transform(table, "add_noise(share=0.2)").y != table.y).sum() == 60
    rows = pd.DataFrame(
        {"x": [*range(19), 500.5] * 2, "rare": [0] * 39 + [9], "y": ["a"] * 20 + ["b"] * 20}
    )
    assert pukeko.transform(rows, "drop_outliers")["x"].values.tolist() == [*range(19)] * 2
    clipped = pukeko.transform(rows, "clip_outliers(factor=1)")
    assert (clipped["x"].values.max(), clipped["rare"].values.max()) == (24.5, 9)
