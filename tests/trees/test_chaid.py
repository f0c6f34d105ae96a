import itertools
import math

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import pukeko
from pukeko.toolkit import significance
from tests.tables import crossed
from tests.trees.nodes import nodes_of, root_split


@pytest.mark.parametrize(
    ("counts", "statistic"),
    [
        ([(10, 8), (11, 13)], 0.3889),
        ([(4, 14), (17, 7)], 9.7222),
        ([(133, 25), (22, 143)], 162.2958),
    ],
)
def test_the_manuals_chi_squares(counts, statistic):
    split = root_split(crossed(*counts), "chaid(alpha_split=1)")
    assert (round(split["statistic"], 4), split["figures"]["df"]) == (statistic, 1)


@pytest.mark.parametrize(("kind", "p"), [("nominal", 1.778e-9), ("ordinal", 7.619e-10)])
def test_alike_labels_merge_and_the_p_value_pays_for_it(kind, p):
    table = pukeko.read(crossed((30, 10), (30, 10), (10, 30), (10, 30)), types={"x": kind})
    root, *children = nodes_of(table, "chaid")
    assert [child["condition"] for child in children] == ["x in {x0, x1}", "x in {x2, x3}"]
    assert (root["split"]["statistic"], root["split"]["p"]) == pytest.approx((40, p), rel=1e-3)


def test_the_tree_of_spsss_tutorial(data):
    table = pukeko.read(data("tree_credit"), target="Valoración_credito")
    nodes = nodes_of(table, "chaid(min_parent=400, min_child=200, max_depth=3)")
    assert [node["n"] for node in nodes[1:4]] == [553, 1134, 777]
    splits = [node["split"] for node in nodes if node["split"]]
    assert [(split["column"], round(split["statistic"], 3)) for split in splits] == [
        ("Ingresos", 662.457),
        ("Tarjetas_crédito", 193.113),
        ("Tarjetas_crédito", 38.587),
        ("Edad", 95.299),
    ]
    assert round(splits[-1]["threshold"], 2) == 28.08


@pytest.mark.parametrize(
    ("missing", "conditions", "ways"),
    [
        ((5, 45), ["x <= 1", "x > 1 or missing"], 1 + 2 * 2),
        ((45, 5), ["x <= 1 or missing", "x > 1"], 1 + 2 * 2),
        ((25, 25), ["x <= 1", "x > 1", "x is missing"], 2 + 3 * 1),
    ],
)
def test_missing_floats_to_any_group(missing, conditions, ways):
    rows = crossed((45, 5), (5, 45), (5, 45), missing, labels=[1, 2, 3, np.nan])
    root, *children = nodes_of(rows, "chaid(max_depth=1)")
    assert [child["condition"] for child in children] == conditions
    unadjusted = stats.chi2.sf(root["split"]["statistic"], len(children) - 1)
    assert root["split"]["p"] / unadjusted == pytest.approx(ways)


def naive_groups(lines, ordered, alpha, least):
    def p(groups):
        table = np.array([lines[group].sum(axis=0) for group in groups])
        return stats.chi2_contingency(table[:, table.any(axis=0)], correction=False).pvalue

    def merged(groups, must=None):
        pairs = itertools.pairwise(groups) if ordered else itertools.combinations(groups, 2)
        pair = max((pair for pair in pairs if must is None or must in pair), key=p)
        return p(pair), sorted([g for g in groups if g not in pair] + [sorted(pair[0] + pair[1])])

    stages = [[[line] for line in range(len(lines))]]
    while len(stages[-1]) > 2 and merged(stages[-1])[0] > (alpha or -1):
        stages.append(merged(stages[-1])[1])
    groups = stages[-1] if alpha else min(stages, key=p)
    while lines[small := min(groups, key=lambda group: lines[group].sum())].sum() < least:
        groups = merged(groups, small)[1]
    return groups


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("alpha", [0.05, None])
@pytest.mark.parametrize("seed", range(3))
def test_merging_agrees_with_the_naive_algorithm(ordered, alpha, seed):
    lines = np.random.default_rng(seed).uniform(1, 40, (7, 3))
    flags = np.array([ordered]), np.array([False])
    leaders, _ = significance.merge_groups(lines, np.array([0, 7]), *flags, 0, alpha, 70)
    groups = sorted(np.flatnonzero(leaders == leader).tolist() for leader in set(leaders))
    assert groups == naive_groups(lines, ordered, alpha, 70)


def test_the_tests_agree_with_scipy():
    rng = np.random.default_rng(0)
    for scale in (1, 5, 30):
        lines, starts = rng.uniform(1, 10, (4, 3)) * scale, np.array([0, 4])
        for test, power in ((significance.PEARSON, 1), (significance.LIKELIHOOD_RATIO, 0)):
            ours, peer = (
                significance.tested(lines, starts, test),
                stats.chi2_contingency(lines, lambda_=power),
            )
            assert (ours.statistic[0], ours.log_p[0]) == pytest.approx((peer[0], math.log(peer[1])))
    f, df, within = np.meshgrid([0.01, 0.9, 3, 40.0], [1, 2, 7.0], [3, 55.5, 1e5])
    np.testing.assert_allclose(
        significance.log_f_tails(f, df, within), stats.f.logsf(f, df, within), 1e-7, 1e-9
    )


def test_p_values_too_small_for_a_float_still_rank_columns():
    result = significance.tested(np.array([[9e4, 1e4], [1e4, 9e4]]), np.array([0, 2]), 0)
    assert result.log_p[0] == pytest.approx(math.log(2) + special.log_ndtr(-(128_000**0.5)))
    rng = np.random.default_rng(0)
    y = rng.random(40_000) < 0.5
    rows = pd.DataFrame(
        {"good": y ^ (rng.random(40_000) < 0.2), "best": y ^ (rng.random(40_000) < 0.1), "y": y}
    )
    assert root_split(rows, "chaid")["column"] == "best"


def test_the_regressor_splits_by_the_f_test():
    rng = np.random.default_rng(0)
    x = rng.choice(list("abc"), 200)
    y = 1e6 + rng.normal(size=200) + 2 * (x == "b")
    root, *children = nodes_of(pd.DataFrame({"x": x, "y": y}), "chaid_regressor(max_depth=1)")
    assert root["split"]["statistic"] == pytest.approx(stats.f_oneway(y[x == "b"], y[x != "b"])[0])
    assert children[1]["prediction"] == pytest.approx(y[x == "b"].mean(), abs=1e-8)


@pytest.mark.parametrize("exhaustive", [False, True])
@pytest.mark.parametrize(
    ("n_labels", "kind"), [(4, "nominal"), (20, "nominal"), (10, "ordinal"), (80, "nominal")]
)
def test_noise_splits_no_more_often_than_alpha(exhaustive, n_labels, kind):
    rng, n_trials = np.random.default_rng(1), 200
    model = pukeko.build(f"chaid(max_depth=1, min_child=1, exhaustive={exhaustive})")
    n_splits = 0
    for _ in range(n_trials):
        labels = pd.Categorical(rng.integers(n_labels, size=1000), ordered=kind == "ordinal")
        n_splits += len(model.fit(pd.DataFrame({"x": labels}), rng.random(1000) < 0.4).tree_) > 1
    assert stats.binomtest(n_splits, n_trials, 0.05, "greater").pvalue > 0.05
