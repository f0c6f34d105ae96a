import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import pukeko
from pukeko.cli.main import cli

PUKEKO = Path(sys.executable).with_name("pukeko")


def test_evaluate_prints_the_contracts_json(run):
    result = run(*"evaluate sample:credit -m c45 -m zero_r --cost bad good 5 --json".split())
    report = json.loads(result.stdout)
    assert (report["target"], report["positive"]) == ("class", "bad")
    baseline = report["results"][1]
    assert {key: baseline[key] for key in ("model", "n", "accuracy", "kappa", "auc", "cost")} == {
        "model": "zero_r", "n": 1000, "accuracy": 0.7, "kappa": 0, "auc": 0.5, "cost": 1500
    }  # fmt: skip
    assert baseline["confusion"] == {
        "good": {"good": 700, "bad": 0},
        "bad": {"good": 300, "bad": 0},
    }
    assert baseline["brier"] == pytest.approx(0.21, abs=1e-4)
    assert "The target is 'class'" in result.stderr


def test_profile_and_list_print_the_contracts_json(run):
    profile = json.loads(run("profile", "sample:iris", "--json").stdout)
    width = profile["columns"][1]
    assert (profile["rows"], width["type"], width["role"]) == (150, "numeric", "input")
    assert (width["missing"], width["distinct"], round(width["mean"], 3)) == (0, 23, 3.054)
    listed = json.loads(run("list", "evaluators", "--json").stdout)
    assert {"name": "cv", "role": "evaluator", "plugin": "cv"}.items() < listed[1].items()


def test_show_lists_a_trees_nodes(run):
    run(*"train sample:iris -m c45 -o m.pukeko".split())
    shown = json.loads(run("show", "m.pukeko", "--json").stdout)
    assert (shown["spec"], shown["columns"]) == ("c45", ["petallength", "petalwidth"])
    root, setosa = shown["nodes"][:2]
    assert (root["parent"], root["n"], root["split"]["threshold"]) == (None, 150, 0.6)
    assert (setosa["parent"], setosa["prediction"], setosa["split"]) == (0, "Iris-setosa", None)
    assert "petalwidth <= 0.6: Iris-setosa (50)" in run("show", "m.pukeko").stdout


def test_scores_do_not_depend_on_how_the_file_is_laid_out(run):
    rows = pukeko.read("sample:credit").to_pandas()
    rows.insert(0, "loan", [f"{number:05}" for number in range(1000)])
    rows.to_csv("train.csv", index=False)
    other = rows.drop(columns="class").iloc[:, ::-1].assign(extra=7)
    for name in other.select_dtypes("category"):
        other[name] = other[name].cat.reorder_categories(other[name].cat.categories[::-1])
    other.to_parquet("other.parquet")
    other.to_csv("other.csv", sep=";", index=False)
    other[:1].to_csv("one.csv", index=False)
    run(*"train train.csv -m c45 -o m.pukeko".split())
    scores = run("predict", "m.pukeko", "train.csv").stdout
    assert scores.startswith("loan,prediction,p_bad,p_good\n00000,good,")
    assert run("predict", "m.pukeko", "other.parquet").stdout == scores
    assert scores.startswith(run("predict", "m.pukeko", "one.csv").stdout)
    run(*"predict m.pukeko other.csv -o scores.csv".split())
    assert Path("scores.csv").read_text() == scores


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("evaluat", "Did you mean 'evaluate'"),
        ("evaluate sample:credit", "Missing option '-m'"),
        ("evaluate sample:credt -m c45", "Did you mean 'credit'"),
        ("evaluate one.cvs -m c45", "Did you mean one.csv"),
        ("evaluate one.csv -m c45", "only one class, 'a'"),
        ("evaluate sample:iris -m cv", "a classifier is needed"),
        ("evaluate sample:iris -m c45 --target petalwidth", "is numeric"),
        ("evaluate sample:iris -m c45 --test one.csv", "lacks the target"),
        ("evaluate sample:iris -m c45 --by cv --test one.csv", "not both"),
        ("evaluate sample:iris -m c45 --jobs 0", "at least 1"),
        ("train sample:iris -m c45 -o nowhere/m.pukeko", "no folder nowhere"),
        ("train one.csv -m c45 -o one.csv", "would destroy the input"),
        ("predict m.pukeko one.csv -o out.csv", "needs the columns 'petallength', 'petalwidth'"),
        ("predict m.pukeko sample:iris -o out.doc", "what format"),
        ("show one.csv", "not a pukeko model"),
        ("list classifer", "Did you mean 'classifier'"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(run, command, cause):
    Path("one.csv").write_text("x,y\n1,a\n2,a\n")
    pukeko.save(pukeko.train("sample:iris", "c45"), "m.pukeko")
    result = run(*command.split(), status=2)
    [message] = [line for line in result.stderr.splitlines() if not line.startswith("Note:")]
    assert cause in message
    assert not result.stdout
    assert sorted(path.name for path in Path().iterdir()) == ["m.pukeko", "one.csv"]


def test_names_and_labels_cannot_drive_the_terminal(run):
    Path("odd.csv").write_text("[b]x[/],y\n" + "\x1b[31mred,a\nblue,b\n" * 3)
    run(*"train odd.csv -m c45 -o m.pukeko".split())
    for output in (run("profile", "odd.csv").output, run("show", "m.pukeko").output):
        assert "[b]x[/]" in output
        assert r"\x1b[31mred" in output


@pytest.mark.parametrize("command", cli.commands)
def test_help_has_an_example(run, command):
    assert f"  pukeko {command}" in run(command, "--help").stdout


def test_ctrl_c_ends_the_process_cleanly(tmp_path):
    command = [PUKEKO, *["evaluate", "sample:credit", "-m", "c45", "--by", "cv(repeats=5000)"]]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=tmp_path) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        rest = process.stderr.read()
    assert process.returncode == 130
    assert rest.endswith("Interrupted.\n")
    assert "Traceback" not in rest
