import numpy as np
import pytest

import pukeko
from tests.tables import mixed_frame

ALGORITHMS = ["cart", "chaid", "quest"]


@pytest.mark.parametrize("name", ALGORITHMS)
def test_growing_piece_by_piece_gives_the_whole_tree(name):
    rows = mixed_frame(0, 3000).assign(noise=np.random.default_rng(0).random(3000))
    editor = pukeko.TreeEditor(rows, name)
    editor.grow(levels=1)
    editor.grow(1, levels=1)
    assert editor.tree.depth == 2
    editor.grow(levels=1)
    editor.grow()
    assert editor.model.summary() == pukeko.train(rows, name).summary()


@pytest.mark.parametrize("name", ALGORITHMS)
def test_the_spec_rebuilds_the_tree(run, name):
    editor = pukeko.TreeEditor("sample:credit", name)
    editor.split(0, "age", cuts=[30])
    editor.split(2, "housing", groups=[["own"]])
    editor.split(1, "duration")
    editor.grow(5)
    editor.remove_level()
    editor.remove(1)
    assert 'split(node=[1], column="housing", groups=[["own"]])' in editor.spec
    run("train", "sample:credit", "-m", editor.spec, "-o", "m.pukeko")
    assert run("show", "m.pukeko", "--view", "tree").stdout == f"{editor}\n"
    assert str(pukeko.TreeEditor("sample:credit", editor.spec)) == str(editor)


def test_a_nodes_rows_and_undo():
    editor = pukeko.TreeEditor("sample:credit")
    editor.split(0, "age", cuts=[30])
    before = str(editor)
    editor.grow()
    young = editor.rows(1).to_pandas()
    assert (len(young), young["age"].max()) == (411, 30)
    editor.undo()
    assert str(editor) == before


@pytest.mark.parametrize("name", ALGORITHMS)
def test_the_first_competitor_is_the_algorithms_choice(name):
    editor = pukeko.TreeEditor("sample:credit", name)
    first, *others = editor.competitors(0)
    editor.grow(levels=1)
    assert first.figures == pytest.approx(editor.tree.splits.tests.figures_of(0))
    assert first.column == "checking_status"
    assert len(others) > 15


def test_chaid_takes_many_cuts_and_a_place_for_missing_values():
    rows = mixed_frame()
    editor = pukeko.TreeEditor(rows, "chaid")
    editor.split(0, "size", cuts=[1, -1], missing=3)
    size = rows["size"]
    expected = [
        (size <= -1).sum(),
        size.between(-1, 1, "right").sum(),
        (size > 1).sum(),
        size.isna().sum(),
    ]
    assert list(editor.tree.weights[1:]) == expected
    editor.split(0, "grade", cuts=["low"])
    assert str(editor.model.wording().condition(1)).startswith("grade = low")


def test_chosen_surrogates_take_over():
    editor = pukeko.TreeEditor("sample:iris")
    editor.grow(levels=1)
    offered = editor.surrogates(0)
    assert [(s.column, round(s.figures["agreement"], 2)) for s in offered[:2]] == [
        ("petalwidth", 1),
        ("sepallength", 0.92),
    ]
    editor.choose_surrogates(0, ["sepallength"])
    assert editor.model.columns_read() == ["sepallength", "petallength"]


def test_grow_and_prune_is_the_pruned_tree():
    editor = pukeko.TreeEditor("sample:credit")
    editor.grow()
    editor.prune()
    assert editor.model.summary() == pukeko.train("sample:credit", "cart(prune=True)").summary()


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("cart(edits=[grow(node=7)])", "no node 7"),
        ("cart(edits=[grow(node=[0])])", "Grow or split that node first"),
        ("cart(edits=[grwo])", "Did you mean 'grow'"),
        ("cart(edits=[split(colum=age)])", "Did you mean 'column'"),
        ("cart(edits=[split(column=agee)])", "Did you mean 'age'"),
        ("cart(edits=[split(column=age, cuts=[200])])", "No row .* branch 1"),
        ("cart(edits=[split(column=age, cuts=[30, 40])])", "two branches"),
        ("cart(edits=[split(column=age, groups=[[1]])])", "split it by cuts"),
        ("cart(edits=[split(column=housing, groups=[[rnt]])])", "Did you mean 'rent'"),
        ("chaid(edits=[split(column=housing, groups=[[own], [own]])])", "in two groups"),
        ("cart(edits=[remove])", "is a leaf"),
        ("cart(edits=[grow, surrogates(columns=[checking_status])])", "no surrogate at node 0"),
        ("chaid(edits=[grow, prune])", "Only cart and quest prune"),
        ("cart_regressor", "Use a classifier"),
    ],
)
def test_an_edit_that_does_not_apply_says_what_to_do(spec, cause):
    with pytest.raises(pukeko.PukekoError, match=cause):
        pukeko.train("sample:credit", spec)
