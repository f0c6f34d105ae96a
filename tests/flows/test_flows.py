import json
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pukeko

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.toml"))


def steps(**by_name):
    """Steps as TOML. JSON's values are nearly TOML's."""
    lines = []
    for name, keys in by_name.items():
        lines.append(f"[steps.{name}]")
        lines += [f"{k} = {json.dumps(v, separators=(', ', ' = '))}" for k, v in keys.items()]
    return "\n".join(lines) + "\n"


def evaluating(data="loans", models="c45", **more):
    return {"do": "evaluate", "data": data, "models": models, **more}


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_the_examples_run(run, tmp_path, path):
    run("run", path, "--set", "folds=2", "--set", f"out={tmp_path}", "--cache", tmp_path / "cache")
    assert tomllib.loads(path.read_text())["title"][-8:] in (tmp_path / "report.html").read_text()


def test_a_flow_gives_the_commands_numbers_and_the_best_model(flow_of):
    path = flow_of(
        steps(
            best={"do": "train", "best_of": "compare", "output": "out/best.pukeko"},
            compare=evaluating(models=["zero_r", "smote | logistic", "c45"]),
            scores={
                "do": "predict",
                "model": "best",
                "file": "sample:credit",
                "output": "out/p.csv",
            },
        )
    )
    result = pukeko.run(path)
    direct = pukeko.evaluate("sample:credit", ["zero_r", "smote | logistic", "c45"])
    assert result["compare"].data()["results"] == direct.data()["results"]
    expected = pukeko.predict(pukeko.train("sample:credit", "smote | logistic"), "sample:credit")
    assert str(pukeko.load(path.parent / "out/best.pukeko")) == "smote | logistic"
    np.testing.assert_allclose(
        pd.read_csv(path.parent / "out/p.csv").p_bad, expected["p_bad"].values
    )


def test_files_are_stacked_joined_and_filtered(flow_of, notes):
    read = {"do": "read", "file": "part*.csv", "join": "areas.csv", "on": "area", "target": "y"}
    path = flow_of(steps(rows=read | {"where": "x > 1"}), start="")
    (path.parent / "part1.csv").write_text("area,x,y\n01,1,a\n02,2.5,b\n01,7,b\n")
    (path.parent / "part2.csv").write_text("y;area;x\nc;03;3,5\nA;02;4\n")
    (path.parent / "areas.csv").write_text("area,wealth\n02,20\n01,10\n")
    rows = pukeko.run(path)["rows"].to_pandas().astype(object)
    assert np.where(rows.isna(), "-", rows).tolist() == [
        ["02", 2.5, 20, "b"],
        ["01", 7, 10, "b"],
        ["03", 3.5, "-", "c"],
        ["02", 4, 20, "a"],
    ]
    assert any("no match for 1 row" in note for note in notes)
    (path.parent / "areas.csv").write_text("area,wealth\n02,20\n02,10\n")
    with pytest.raises(pukeko.DataError, match="more than one row for '02'"):
        pukeko.run(path)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"do": "evaluat"}, "Did you mean 'evaluate'"),
        (evaluating(modles="c45"), "Did you mean 'models'"),
        (evaluating(data="lons"), "Did you mean 'loans'"),
        (evaluating(data="first"), "needs a table"),
        (evaluating(models="bagging(base=c54)"), "Did you mean 'c45'"),
        (evaluating(models="c45(confidence=${c})"), "no parameter called 'c'"),
        (evaluating(models="vote(bases=[keep(columns=[agee]) | c45])"), "Did you mean 'age'"),
        (evaluating(models="drop(columns=age) | impute(columns=age) | c45"), "no column called"),
        (evaluating(by="cv(fold=3)"), "Did you mean 'folds'"),
        (evaluating(sweep={"k": [1]}), "nothing to sweep"),
        ({"do": "filter", "data": "loans", "where": "duraton > 3"}, "Did you mean 'duration'"),
        ({"do": "read", "file": "sample:iris", "target": "clas"}, "Did you mean 'class'"),
        ({"do": "read", "file": "absent.csv"}, "There is no file"),
        (
            {"do": "write", "data": "loans", "output": "m.pukeko"},
            "also written by the step 'first'",
        ),
        ({"do": "write", "data": "loans", "output": "x.docx"}, "what format"),
        ({"do": "export", "model": "first", "to": "sqll", "output": "x"}, "Did you mean 'sql'"),
        ({"do": "show", "model": "first", "view": "gain"}, "Did you mean 'gains'"),
    ],
)
def test_a_mistake_is_found_before_any_work(flow_of, run, keys, words):
    first = {"do": "train", "data": "loans", "model": "c45", "output": "m.pukeko"}
    path = flow_of(steps(first=first, second=keys))
    message = run("run", path, status=2).stderr
    assert f"{path}, step 'second': " in message
    assert words in message
    assert list(path.parent.iterdir()) == [path]


def test_a_cycle_is_named_and_made_columns_are_known(flow_of, run):
    path = flow_of(steps(a={"do": "filter", "data": "b"}, b={"do": "filter", "data": "a"}))
    assert "cycle: 'a' > 'b' > 'a'" in run("run", path, status=2).stderr
    made = {
        "do": "transform",
        "data": "loans",
        "model": 'derive(name=z, expression="age") | one_hot',
    }
    path = flow_of(
        steps(made=made, test=evaluating("made", 'keep(columns=[z, "housing=own"]) | c45'))
    )
    assert "  └─●   test   evaluate   from made" in run("run", path, "--dry-run").stdout


@pytest.mark.parametrize(
    ("seen", "use"),
    [
        ({"do": "transform", "model": "smote"}, evaluating("seen")),
        ({"do": "transform", "model": "discretize(method=mdl)"}, {"do": "split", "data": "seen"}),
        ({"do": "transform", "model": "cfs", "apply_to": "loans"}, evaluating("seen")),
        ({"do": "transform", "model": "smote"}, evaluating("seen", test="loans")),
        ({"do": "select", "model": "cfs"}, {**evaluating(["seen.table"]), "do": "experiment"}),
    ],
)
def test_a_leak_is_refused_unless_it_is_meant(flow_of, seen, use):
    with pytest.raises(
        pukeko.SpecError, match=r"step 'seen' has already seen.*\| c45.*leak = true"
    ):
        pukeko.run(flow_of(steps(seen=seen | {"data": "loans"}, use=use)))
    pukeko.run(
        flow_of(steps(seen=seen | {"data": "loans"}, use=use | {"leak": True})), dry_run=True
    )


def test_preparing_after_a_split_is_no_leak_and_a_meant_one_flatters(flow_of):
    prepare = {"do": "transform", "data": "parts.train", "model": "random_over | cfs"}
    text = steps(
        parts={"do": "split", "data": "loans"},
        train=prepare,
        test=prepare | {"apply_to": "parts.test"},
        honest=evaluating("train", test="test"),
        copies={"do": "transform", "data": "loans", "model": "random_over"},
        flattered=evaluating("copies", "random_forest(n=20)", leak=True),
    )
    for _ in range(2):
        result = pukeko.run(flow_of(text))
        assert result["honest"][0].n == 300
        assert result["flattered"][0]["auc"] > 0.9


def test_a_failed_check_stops_the_run(flow_of, run):
    check = {"do": "check", "of": "compare", "metric": "auc", "at_least": "${bound}"}
    later = {"do": "train", "best_of": "compare", "output": "m.pukeko"}
    path = flow_of(
        "[parameters]\nbound = 0.9\n" + steps(compare=evaluating(), gate=check, later=later)
    )
    assert "is not at least 0.9" in run("run", path, status=1).stderr
    assert not (path.parent / "m.pukeko").exists()
    run("run", path, "--set", "bound=0.6")
    assert (path.parent / "m.pukeko").exists()
    assert "needs a value like 0.9" in run("run", path, "--set", "bound=high", status=2).stderr
    assert "Did you mean 'bound'" in run("run", path, "--set", "bond=1", status=2).stderr


def test_an_experiment_records_a_failure_and_goes_on(flow_of, run):
    models = ["zero_r", "id3", "c45(min_leaf=${m})"]
    text = steps(
        iris={"do": "read", "file": "sample:iris"},
        trial=evaluating(
            ["loans", "iris"], models, sweep={"m": [1, 20]}, by="cv(folds=5, repeats=2)"
        )
        | {"do": "experiment", "metric": "auc"},
        folds={"do": "write", "data": "trial", "output": "folds.parquet"},
    )
    path = flow_of(text)
    result = run("run", path, "--json", status=1)
    trial = json.loads(result.stdout)["steps"]["trial"]["result"]
    assert "id3 failed on iris: id3 needs nominal columns" in result.stderr
    assert trial["tally"]["c45(min_leaf=20)"] == {"wins": 2, "ties": 0, "losses": 0}
    assert trial["friedman"]["means"]["zero_r"] == 3
    folds = pd.read_parquet(path.parent / "folds.parquet")
    assert (len(folds), folds.error.count()) == (2 * 3 * 10 + 2, 2)
    own = folds.query("data == 'iris' and model == 'c45(min_leaf=1)'")
    assert own.accuracy.mean() == pytest.approx(
        trial["evaluations"]["iris"]["results"][1]["accuracy"]
    )


def test_a_plugin_adds_a_step(flow_of, declare):
    @pukeko.with_parameters
    class Head(pukeko.Step):
        gives = "table"
        data: pukeko.TableStep

        def run(self, flow):
            return flow[self.data].take(np.arange(100))

    declare("head", Head)
    path = flow_of(steps(top={"do": "head", "data": "loans"}, test=evaluating("top")))
    assert pukeko.run(path)["test"][0].n == 100


def test_the_best_model_is_one_that_passes_the_checks(flow_of):
    text = steps(
        loans={"do": "read", "file": "sample:credit", "costs": [["bad", "good", 5]]},
        test=evaluating(models=["c45", "threshold(base=logistic)"]),
        gate={"do": "check", "of": "test", "metric": "accuracy", "at_least": 0.7},
        best={"do": "train", "best_of": "test"},
    )
    done = pukeko.run(flow_of(text, start=""))
    assert (str(done["test"].best_model()), str(done["best"])) == ("threshold", "c45")


def test_a_dry_run_says_which_model_cannot_take_the_table(flow_of, notes):
    pukeko.run(flow_of(steps(test=evaluating(models="id3"))), dry_run=True)
    assert any(note.startswith("id3 will fail") for note in notes)
