"""Add the stored files that the current format lacks. Those that exist are never rewritten."""

import json
import shutil
import tempfile
import warnings
from pathlib import Path

import pandas as pd

import pukeko
from pukeko.workbench.archives import FORMAT_VERSION
from pukeko.workbench.workspaces.files import open_workspace, save_workspace
from pukeko.workbench.workspaces.workspace import Workspace
from tests.tables import mixed_frame

FOLDER = Path(__file__).parent / f"format_{FORMAT_VERSION}"
SPECS = {
    "keep": "keep(columns=[size, colour])",
    "drop": "drop(columns=noise)",
    "derive": "derive(expression='size * count')",
    "id3": "discretize | id3",
    "threshold": "threshold(base=logistic, sensitivity=0.8)",
    "tune": "tune(base=c45, grid={min_leaf: [2, 9]})",
    "random_forest": "random_forest(n=3)",
    "gradient_boosting": "gradient_boosting(n=5)",
    "ga_select": "ga_select(population=6, patience=2)",
    **{
        name: f"{name}(n=2)"
        for name in "adaboost bagging balanced_subsets metacost random_committee".split()
    },
    # State that the defaults do not reach.
    "isotonic": "calibrate(base=naive_bayes(numeric=bins), method=isotonic)",
    "linear_svm": "svm(kernel=linear)",
    "tan": "bayes_net(structure=tan)",
    "edited": "cart(edits=[split(column=size, cuts=[0]), grow(node=[0])], prune=True)",
}


def built_in_names():
    entries = pukeko.registry().entries([*pukeko.PREPARERS, *pukeko.MODELS])
    return [entry.name for entry in entries if entry.package == "pukeko"]


def results_of_model(path):
    model, rows = pukeko.load(path), path.with_name("new.csv")
    scored = pukeko.predict(model, rows, reasons=1).to_pandas()
    drift = pukeko.drift(model, rows).data()
    return {
        "spec": str(model),
        "columns": pukeko.show(model).data()["columns"],
        "psi": [own["psi"] for own in (drift["score"], *drift["columns"])],
        **{
            name: own.astype(object).where(own.notna(), None).tolist()
            for name, own in scored.items()
        },
    }


def results_of_workspace(path):
    workspace = open_workspace(path)
    return {
        "recipe": list(workspace.recipe),
        "specs": [trial.spec for trial in workspace.trials],
        "auc": [trial.result["auc"] for trial in workspace.trials],
        "cost": [trial.result["cost"] for trial in workspace.trials],
        "trees": [tree.model().summary() for tree in workspace.trees],
    }


def results_of_flow(path):
    done = pukeko.run(path, fresh=True)
    steps = {name: done[name].data() for name in ("test", "choice", "watch")}
    scored = pd.read_csv(path.with_name("out") / "scores.csv")
    return {
        "auc": [own["auc"] for own in steps["test"]["results"]],
        "cost": [own["cost"] for own in steps["test"]["results"]],
        "chosen": steps["choice"]["chosen"],
        "psi": steps["watch"]["score"]["psi"],
        "p_c1": scored["p_c1"].tolist(),
        "files": sorted(own.name for own in path.with_name("out").iterdir()),
    }


RESULTS = {
    ".pukeko": results_of_model,
    ".workspace": results_of_workspace,
    ".toml": results_of_flow,
}


def _write_rows():
    for name, seed, n_rows in (("rows.csv", 0, 160), ("new.csv", 1, 12)):
        rows = mixed_frame(seed, n_rows).round(3)
        rows.insert(0, "key", [f"k{seed}{at:03}" for at in range(n_rows)])
        days = pd.to_datetime(rows.index * 37 % 400 + 13, unit="D", origin="2024-01-01")
        rows.insert(1, "opened", days.strftime("%d/%m/%Y"))
        if not (FOLDER / name).exists():
            rows.to_csv(FOLDER / name, index=False, sep=";", decimal=",")


def _write_model(name, path):
    options = {"types": {"grade": ["low", "mid", "high"]}, "costs": {"c1": {"c2": 3}}}
    options = {"target": "size"} if "regressor" in name else options
    model = pukeko.build(SPECS.get(name, name))
    model = model | "naive_bayes" if model.role in pukeko.PREPARERS else model
    pukeko.save(pukeko.train(pukeko.read(FOLDER / "rows.csv", **options), model), path)


def _write_workspace(path):
    workspace = Workspace.of(str(FOLDER / "rows.csv"), costs=[("c1", "c2", 3)])
    tree = workspace.plant("cart", 0.3)
    tree.define_split(0, "size", "0")
    tree.grow(1, 2)
    workspace.evaluate("c45", "cv(folds=3)")
    workspace.set_recipe(["impute", "smote"])
    workspace.evaluate("logistic", "holdout")
    save_workspace(workspace, path)


def main():
    warnings.simplefilter("ignore", pukeko.Note)
    _write_rows()
    for name in {*built_in_names(), *SPECS}:
        if not (path := FOLDER / f"{name}.pukeko").exists():
            _write_model(name, path)
    if not (path := FOLDER / "work.workspace").exists():
        _write_workspace(path)
    record = FOLDER / "results.json"
    known = json.loads(record.read_text()) if record.exists() else {}
    with tempfile.TemporaryDirectory() as folder:
        for path in sorted(Path(shutil.copytree(FOLDER, f"{folder}/copy")).iterdir()):
            if path.suffix in RESULTS and path.name not in known:
                known[path.name] = RESULTS[path.suffix](path)
    lines = (f"{json.dumps(name)}: {json.dumps(own)}" for name, own in known.items())
    record.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
