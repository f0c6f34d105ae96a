import numpy as np
import pytest

import pukeko
from tests.tables import mixed_frame

FIVE_TO_ONE = {"bad": {"good": 5}}


@pytest.fixture(scope="module")
def credit():
    return pukeko.read("sample:credit", costs=FIVE_TO_ONE)


def test_heeding_costs_cuts_them_and_keeps_probabilities_true(credit):
    heeding = [
        "metacost",
        "cost_sensitive",
        'cost_sensitive(base=c45(laplace=True), method="decide")',
        "threshold",
    ]
    plain, *others = pukeko.evaluate(credit, ["c45", *heeding]).data()["results"]
    assert all(other["cost"] < 0.8 * plain["cost"] for other in others)
    for spec in ("metacost", "cost_sensitive(base=logistic)", "threshold"):
        answer = pukeko.train(credit, spec).classify(credit)
        assert answer.probabilities[:, 1].mean() == pytest.approx(0.3, abs=0.02)
        assert answer.decisions.mean() > 0.45


def test_five_to_one_gives_a_cutoff_of_a_sixth(credit):
    fitted = pukeko.train(credit, "threshold")
    answer = fitted.classify(credit)
    assert fitted.cutoff_ == pytest.approx(1 / 6)
    np.testing.assert_array_equal(answer.decisions, answer.probabilities[:, 1] > 1 / 6)


def test_a_cost_counts_once(credit):
    alone, outer = (
        pukeko.train(credit, spec).classify(credit).decisions
        for spec in ("threshold", "threshold(base=bagging(base=logistic, n=20))")
    )
    assert (alone == outer).mean() > 0.9
    with pytest.raises(pukeko.DataError, match="around it has used them"):
        pukeko.train(credit, "threshold(base=cost_sensitive)")


@pytest.mark.parametrize("spec", ["metacost", "cost_sensitive", "threshold"])
def test_absent_and_misspelt_costs_are_named(spec):
    table = pukeko.read("sample:credit")
    with pytest.raises(pukeko.DataError, match="--cost bad good 5"):
        pukeko.train(table, spec)
    with pytest.raises(pukeko.PukekoError, match="Did you mean 'bad'"):
        pukeko.train(table, f'{spec}(costs={{"badd": {{"good": 5}}}})')


@pytest.mark.parametrize(("rate", "is_positive"), [("sensitivity", True), ("specificity", False)])
def test_a_required_rate_holds_on_new_rows(rate, is_positive):
    train, test = (pukeko.read(mixed_frame(seed, 4000), positive="c1") for seed in (0, 1))
    # A forest fits its own rows perfectly, so only held-out rows can place the cut-off.
    fitted = pukeko.train(train, f"threshold(base=random_forest(n=40), {rate}=0.9)")
    rows = (test.y == test.classes.index("c1")) == is_positive
    assert (fitted.classify(test).decisions == test.y)[rows].mean() == pytest.approx(0.9, abs=0.03)
