"""Other people's plugins: new, adapted, in one file, or broken."""

import importlib
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

import pukeko
from pukeko.testing import check_plugin
from pukeko.workbench.workspaces.forms import fields_of
from tests.tables import mixed, mixed_frame

ADAPTED = """
from pukeko import adapt, hookimpl

@hookimpl
def pukeko_classifiers():
    return [
        adapt("extra", "sklearn.ensemble:ExtraTreesClassifier", "Trees.", n_estimators=5),
        adapt("gaussian", "sklearn.naive_bayes:GaussianNB", "Bayes."),
        adapt("ridge_class", "sklearn.linear_model:RidgeClassifier", "Margins."),
    ]

@hookimpl
def pukeko_regressors():
    return [adapt("lasso", "sklearn.linear_model:Lasso", "Sparse.", alpha=0.01)]

@hookimpl
def pukeko_filters():
    return [adapt("robust", "sklearn.preprocessing:RobustScaler", "Scale.")]

@hookimpl
def pukeko_resamplers():
    return [
        adapt("their_smote", "imblearn.over_sampling:SMOTE", "Grow."),
        adapt("all_knn", "imblearn.under_sampling:AllKNN", "Clean."),
    ]
"""
COIN = '''
import numpy as np, pukeko
print("loading")

class FairCoin(pukeko.Classifier):
    """Knows nothing."""
    def _fit(self, table): pass
    def _scores(self, table): return np.full((len(table), 2), 0.5)
'''


@pytest.mark.parametrize(
    "role", ["classifier", "meta-classifier", "filter", "resampler", "evaluator"]
)
def test_a_new_plugin_passes_its_checks(run, monkeypatch, role):
    name = f"my_{role}".replace("-", "_")
    run("plugin", "new", name, "--role", role)
    assert "pip install -e" in run("plugin", "check", name, status=2).stderr
    assert "exists already" in run("plugin", "new", name, status=2).stderr
    monkeypatch.syspath_prepend(Path(name).resolve())
    pukeko.registry().add(importlib.import_module(f"pukeko_{name}"), name)
    assert "passed" in run("plugin", "check", name).stdout.splitlines()[-1]


def test_the_example_plugin_passes_its_checks(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples" / "lle_smote")
    pukeko.registry().add(importlib.import_module("pukeko_lle_smote"), "lle_smote")
    assert not check_plugin("lle_smote").failures


def test_adapted_estimators_pass_and_have_forms(file_of):
    assert not check_plugin(str(file_of(ADAPTED, "adapted.py"))).failures
    fields = {field.label: field for field in fields_of("extra")}
    assert fields["criterion"].choices == ["gini", "entropy", "log_loss"]
    assert (fields["n_estimators"].default, "random_state" in fields) == ("5", False)
    assert fields["n_estimators"].help.startswith("The number of trees in the forest.")
    inputs, target = mixed(missing=0)
    numbers = inputs[["size", "noise"]]
    ours = pukeko.build("gaussian(scale=False)").fit(numbers, target).predict_proba(numbers)
    np.testing.assert_allclose(ours, GaussianNB().fit(numbers, target).predict_proba(numbers))
    with pytest.raises(pukeko.CapabilityError, match="max_features"):
        pukeko.train("sample:iris", "extra(max_features=lots)")


def test_an_adapted_samplers_rows_know_their_parents(file_of):
    pukeko.load_plugin(file_of(ADAPTED, "adapted.py"))
    table = pukeko.read(mixed_frame(missing=0))
    made = pukeko.build("their_smote").fit_resample(table)
    ends = table["noise"].values[made.origins.parents]
    assert made.origins.synthetic.sum() == 100
    assert (np.abs(made["noise"].values[:, None] - ends).sum(1) < np.ptp(ends, axis=1) + 1e-9).all()


def test_a_file_is_loaded_only_when_it_is_named(run, file_of):
    file_of(COIN, "coin.py")
    assert "add --plugin" in run("evaluate", "sample:credit", "-m", "fair_coin", status=2).stderr
    result = run("evaluate", "sample:credit", "-m", "fair_coin", "--json", "--plugin", "coin.py")
    assert json.loads(result.stdout)["results"][0]["auc"] == 0.5
    run("--plugin", "coin.py", "train", "sample:credit", "-m", "fair_coin", "-o", "m.pukeko")
    pukeko.registry().remove("coin", str(Path("coin.py").resolve()))
    assert "from the file coin.py. Add --plugin" in run("show", "m.pukeko", status=2).stderr
    file_of("x = 1\n1 / 0\n", "bad.py")
    assert "at line 2: ZeroDivisionError" in run("--plugin", "bad.py", "list", status=2).stderr


def test_a_flow_names_the_package_that_it_lacks(run, file_of):
    flow = file_of(
        'requires = ["pukeko-far"]\n[steps.a]\ndo = "read"\nfile = "sample:iris"', "f.toml"
    )
    assert "needs the package 'pukeko-far'" in run("run", flow, status=2).stderr


def test_broken_plugins_are_named_and_the_rest_works(tmp_path):
    hook = "import pukeko\n@pukeko.hookimpl\n"
    hook += "def pukeko_{}: return [pukeko.Declaration('{}', 'a:B', '')]"
    sources = {
        "raises": ("print('noise'); raise SystemExit('no')", "SystemExit: no"),
        "clashes": (hook.format("classifiers()", "C45"), "belongs to the plugin 'c45'"),
        "later": ("pukeko_hooks_version = 2", "for version 2 of the hooks"),
        "misspelt": (hook.format("classifier()", "x"), "Did you mean 'pukeko_classifiers'"),
        "arguments": (hook.format("classifiers(config)", "x"), "another version of the hooks"),
    }
    (about := tmp_path / "stranger-1.0.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: stranger\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text(
        "[pukeko]\n" + "".join(f"{n} = s_{n}\n" for n in sources)
    )
    for name, (source, _) in sources.items():
        (tmp_path / f"s_{name}.py").write_text(source)
    command = [
        sys.executable,
        "-c",
        "from pukeko.cli.main import run; run()",
        "plugin",
        "list",
        "--json",
    ]
    printed = subprocess.run(
        command, env=os.environ | {"PYTHONPATH": str(tmp_path)}, capture_output=True
    )
    listed = {own["name"]: own for own in json.loads(printed.stdout)}
    assert (listed["c45"]["components"], listed["c45"]["error"]) == (["c45"], None)
    for name, (_, reason) in sources.items():
        assert (listed[name]["package"], listed[name]["version"]) == ("stranger", "1.0")
        assert reason in listed[name]["error"]
