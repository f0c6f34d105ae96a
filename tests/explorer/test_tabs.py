"""Each tab, through a real task."""

import json
import re
import shlex
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pukeko
from pukeko.explorer.widgets.form import FieldRow
from pukeko.explorer.widgets.picker import Picker
from tests.explorer.driving import exploring
from tests.tables import mixed_frame


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def auc_of(spec, data="sample:credit", **options):
    return f"{pukeko.evaluate(data, spec, **options)[0]['auc']:.4f}"


def control(user, *place):
    [row] = [row for row in user.app.pane.query(FieldRow) if row.field.place == place]
    return row.children[1]


def test_from_a_file_to_a_compared_and_saved_model_by_keys_alone():
    mixed_frame().to_csv("loans.csv", index=False)

    @exploring(None, size=(80, 24))
    async def _(user):
        await user.press("l", "enter", "n", "enter", "enter")
        assert auc_of("c45", "loans.csv") in user.screen
        await user.press("f4", *"logi", "enter", "enter", "f7")
        assert re.search(r"run 2 +AUC +\+0.0900 +unclear", user.screen)
        await user.press("down", "m", "enter")
        assert str(pukeko.load("loans.pukeko")) == "logistic"
        await user.press("h", "enter")
        assert "Wrote loans.html" in user.screen
        await user.press("m", "enter")
        assert "Replace loans.pukeko?" in user.screen


def test_data_shows_a_column_and_takes_roles_and_types():
    @exploring()
    async def _(user):
        await user.press("down")
        assert "mean 20.903" in user.screen
        assert user.find("#column").blocks[-1].weights.sum(axis=0).tolist() == [700, 300]
        await user.press("x", "down")
        await user.choose("#type", pukeko.Kind.ORDINAL)
        await user.press("enter")
        await user.choose("#the-target", "housing")
        await user.choose("#positive", "rent")
        table = user.app.workspace.table
        assert (table["duration"].role, table["credit_history"].kind) == ("ignored", "ordinal")
        assert (table.target.name, table.positive, table["class"].role) == (
            "housing",
            "rent",
            "input",
        )
        await user.page("scatter")
        assert sum(len(x) for x, _ in user.find("Chart").plot.series.values()) == 1000
        await user.choose("#type", pukeko.Kind.DATE)
        assert user.complaints
        assert user.app.workspace.table is table


def test_a_recipe_is_edited_previewed_and_refitted_in_each_fold():
    @exploring()
    async def _(user):
        for name in ("cfs", "smote"):
            await user.press("f3", "a")
            await user.type(name, "enter")
        assert "After: 1,400 rows, 3 inputs" in user.screen
        await user.press("minus")
        control(user, "ratio").focus()
        await user.settle()
        await user.type("0.5", "escape")
        assert user.app.workspace.recipe == ["smote(ratio=0.5)", "cfs"]
        assert "After: 1,050 rows, 20 inputs" in user.screen
        await user.press("d", "u", "f4", "ctrl+r")
        assert auc_of("smote(ratio=0.5) | cfs | c45") in user.screen


def test_the_form_and_the_spec_line_stay_in_step():
    @exploring()
    async def _(user):
        await user.press("3")
        line = user.find("#spec")
        await user.choose("#spec", "vote(bases=[c45(min_leaf=7), smote | knn])")
        assert control(user, "bases", 0, "min_leaf").value == "7"
        control(user, "bases", 1, 1, "k").value = "3"
        control(user, "rule").value = "median"
        await user.settle()
        assert line.value == 'vote(bases=[c45(min_leaf=7), smote | knn(k=3)], rule="median")'
        control(user, "bases", 0, "min_leaf").value = "-1"
        await user.settle()
        assert "'min_leaf'" in user.screen
        await user.choose("#spec", "c54")
        assert "Did you mean 'c45'" in str(user.find("Form .help").renderable)
        await user.press("ctrl+r")
        assert "Did you mean 'c45'" in user.complaints[0]
        obstacles = {c.entry.name: c.obstacle for c in user.app.pane.query_one(Picker).choices}
        assert "needs nominal columns" in obstacles["id3"]
        assert "needs costs" in obstacles["metacost"]


def test_costs_move_the_cutoff_and_results_can_be_repeated(run):
    found = {}

    @exploring()
    async def _(user):
        await user.press("3")
        await user.choose("#spec", "logistic")
        await user.press("ctrl+r", "escape", "c", "tab")
        await user.type("5", "enter")
        await user.page("cutoff")
        await user.click("Slider", offset=(20, 0))
        await user.press("left")
        cutoff, outcome = user.find("Slider").value, user.app.workspace.trials[0].result.pooled[0]
        flagged, is_bad = outcome.outputs[:, 1] >= cutoff, outcome.actual == 1
        cost = 5 * (is_bad & ~flagged).sum() + (flagged & ~is_bad).sum()
        assert user.find("#cutoffs").text.split("\n")[1].split()[4] == str(cost)
        await user.click("#amount")
        await user.type("credit_amount", "enter")
        lent = user.app.workspace.table["credit_amount"].values[outcome.rows][~flagged].sum()
        assert user.find("#cutoffs").text.split("\n")[1].split()[5] == f"{lent:,.0f}"
        await user.click("#cutoff-tab Button:last-of-type")
        assert user.app.workspace.trials[1].result["cost"] == cost
        await user.page("mistakes")
        assert len(user.find("RowsView").table) == (flagged != is_bad).sum()
        await user.page("model")
        assert f"Predicts bad from a probability of {cutoff}" in user.screen
        await user.press("escape", "p")
        await user.type("sample:credit", "enter", "enter")
        assert len(pd.read_csv("credit-scores.csv")) == 1000
        await user.press("ctrl+g", "enter", "ctrl+y")
        assert pukeko.run("credit.toml")["evaluate"][0]["cost"] == cost
        found.update(command=user.app.clipboard, cost=cost)

    report = json.loads(run(*shlex.split(found["command"])[1:], "--json").stdout)
    assert report["results"][0]["cost"] == found["cost"]


def test_a_tree_is_grown_by_hand_and_tested():
    @exploring()
    async def _(user):
        await user.press("4", "p", "down", "enter")
        hand = user.app.workspace.trees[0]
        assert hand.editor.model.columns_read() == [hand.editor.competitors(0)[1].column]
        await user.press("u", "s", "enter")
        assert user.app.focused.value == "<0, 0<=X<200; >=200, no checking"
        await user.type("no checking, >=200, 0<=X<200; <0", "enter")
        assert "Node 0" in user.screen
        await user.press("down", "down", "g", "r", "l", "t")
        assert '">=200", "0<=X<200"], ["<0"]]), grow(node=[1]), remove(node=[1])' in hand.spec
        await user.page("rows")
        assert set(user.find("RowsView").table.to_pandas().checking_status) == {"<0"}
        await user.page("risk")
        risk = float(user.find("#risk").text.split()[1])
        await user.press("escape", "e", "down", "enter", "enter", "ctrl+r")
        assert user.app.workspace.trials[0].result["accuracy"] == pytest.approx(1 - risk, abs=1e-5)
        assert not user.complaints

    assert "'<0'" in Path("credit-tree.sql").read_text()


def test_a_search_is_drawn_as_it_goes_and_applied_as_a_step():
    spec = "ga_select(population=8, patience=3)"

    @exploring()
    async def _(user):
        await user.press("5")
        user.app.pane.line.value = spec
        await user.press("ctrl+r")
        direct = pukeko.build(spec).fit(pukeko.read("sample:credit"))
        assert user.find("Chart").plot.series["best"][1] == [e["fitness"] for e in direct.history_]
        assert f"{len(direct.chosen_)} of 20 columns" in user.screen
        await user.click("#apply")
        assert user.app.workspace.recipe == [spec]


def test_a_workspace_reopens_whole_and_quitting_asks_first():
    found = {}

    @exploring()
    async def _(user):
        await user.press("x", "4", "g", "3", "ctrl+r")
        await user.choose("#spec", "naive_bayes")
        await user.press("ctrl+r", "f7", "s")
        found["screen"] = user.screen.split("\n")[:-2]
        assert [trial.number for trial in user.app.pane.trials] == [2, 1]
        await user.press("ctrl+q")
        assert "unsaved work" in user.screen
        await user.press("escape", "ctrl+s", "enter")
        assert not user.app.workspace.has_unsaved_work
        found["tree"] = user.app.workspace.trees[0].spec

    @exploring("credit.workspace")
    async def _(user):
        await user.press("f7", "s")
        assert user.screen.split("\n")[:-2] == found["screen"]
        assert user.app.workspace.trees[0].spec == found["tree"]
        assert user.app.workspace.table["checking_status"].role == "ignored"


def test_escape_really_stops_a_plugins_work_and_its_error_is_a_message(declare):
    ended = threading.Event()

    @pukeko.with_parameters
    class Endless(pukeko.Classifier):
        fails: bool = False

        def _fit(self, table):
            try:
                while not self.fails:
                    pukeko.check_cancelled()
                    time.sleep(0.01)
            finally:
                ended.set()
            raise KeyError("[/oops]")

    declare("endless", Endless)

    @exploring()
    async def _(user):
        await user.press("3", *"endl", "enter")
        await user.pilot.press("enter")
        await user.pilot.pause(0.2)
        assert "Escape stops it" in user.screen
        await user.press("escape")
        assert ended.wait(10)
        control(user, "fails").value = "True"
        await user.settle()
        await user.press("ctrl+r")
        assert user.complaints == ["KeyError: '[/oops]'"]
        assert not user.app.workspace.trials


def test_awkward_text_shows_as_typed_everywhere():
    labels = ["=1+1", "<b>x</b>", "[red]O'Brien", 'a, "b"']
    rows = {
        "amt [usd]": np.arange(80) % 9 + 0.5,
        "note[/]": labels * 20,
        "[b]y": ["[/]", "$x", "$x", "$x"] * 20,
    }
    pd.DataFrame(rows).to_csv("[i].csv", index=False)

    @exploring("[i].csv")
    async def _(user):
        def shows(*texts):
            assert not user.complaints
            assert all(text in user.screen for text in texts), user.screen

        await user.press("down")
        shows(*rows, *labels, "[i].csv", "■ [/]")
        await user.page("scatter")
        shows("note[/] (1 <b>x</b>, 2 =1+1")
        await user.click("#the-target #label")
        await user.press("escape", "f4", "ctrl+r")
        for page in ("metrics", "curves", "cutoff", "mistakes", "model"):
            await user.page(page)
            shows("[b]y" if page == "mistakes" else "[/]")
        await user.press("escape", "c")
        shows("[/] called $x")
        await user.press("escape", "f5", "g", "p")
        shows("note[/]", "[red]O'Brien")
        await user.press("escape")
        for page in ("node", "rows", "gains", "risk", "rules"):
            await user.page(page)
            shows("note[/] = =1+1")
        await user.press("f6", *"cfs", "enter", "enter")
        shows("amt [usd]")
        await user.press("f3", "a", *"keep", "enter")
        await user.type('keep(columns="note[/]")', "enter")
        shows('1 keep(columns="note[/]")', "1 input")


def test_a_file_that_cannot_be_read_asks_how(file_of):
    file_of("day,y\n01/02/2024,a\n03/04/2024,b\n", "days.csv")

    @exploring("days.csv")
    async def _(user):
        assert "day first or month first" in " ".join(user.screen.replace("│", "").split())
        [box] = [box for box in user.app.screen.query("Input") if box.name == "dates"]
        box.value = "day-first"
        await user.press("enter")
        assert "2024-04-03" in user.screen


def test_a_numeric_target_works_in_every_tab():
    mixed_frame().dropna().to_csv("sizes.csv", index=False)

    @exploring("sizes.csv", target="size")
    async def _(user):
        await user.press("3", "ctrl+r")
        for page in ("curves", "cutoff", "mistakes", "model"):
            await user.page(page)
        await user.press("f5", "g", "ctrl+r")
        assert not user.complaints
        assert "RMSE" in user.screen
