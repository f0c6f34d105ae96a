"""One cell of the sweep each. They give (work, seconds, peer, the peer's seconds)."""

import contextlib
import functools
import re
import sqlite3
import subprocess
import sys
import time
import warnings
from pathlib import Path

import pandas as pd
import pyreadstat
from threadpoolctl import threadpool_limits

import pukeko
from tests.benchmarks import timing
from tests.benchmarks.sweep import counterparts
from tests.benchmarks.sweep.tables import made, with_columns

TENTH, NARROWER = "a tenth of the rows", "a tenth of the columns"
# A peer that takes longer on a tenth of the rows is not run on them all. That time is its floor.
PATIENCE = 0.7
ROWS_SCORED = 20_000
FOLDER = Path(timing.SCRATCH.name)


def measured(kind, name, shape):
    warnings.simplefilter("ignore")
    with pukeko.threads(1), threadpool_limits(1):
        try:
            return globals()[kind](name, shape)
        except pukeko.CapabilityError:
            return []


def seconds(work):
    times = []
    # One run may meet a garbage collection, which takes a third of a second with the peers loaded.
    while len(times) < 5 and sum(times) < (0.25 if times[1:] else 0.6):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def _ours(name, inputs, target):
    model = pukeko.build(counterparts.SPECS.get(name, name))
    times = {"fit": seconds(lambda: model.fit(inputs, target))}
    if use := getattr(model, "predict", None) or getattr(model, "transform", None):
        use(inputs[:50])
        times["use"] = seconds(lambda: use(inputs[:ROWS_SCORED]))
    return times


def _theirs(name, inputs, target):
    if name in counterparts.WEKA:
        pukeko.write(pukeko.read(inputs.assign(y=target)), path := FOLDER / "weka.arff")
        classifier, *options = counterparts.WEKA[name]
        command = timing.weka_command(f"classifiers.{classifier}", "-t", path, "-no-cv", *options)
        text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        return {"fit": float(re.search(r"build model: ([\d.]+)", text)[1]) or 0.005}
    # Some peers take classes only as numbers.
    target = target.str[1:].astype(int) if target.dtype == object else target
    if name in counterparts.IMBALANCED_LEARN:
        sampler, coded = counterparts.IMBALANCED_LEARN[name](), counterparts.on_codes("passthrough")
        if not name.startswith("random"):
            coded = counterparts.on_one_hot("passthrough", sparse=0)
        return {"fit": seconds(lambda: sampler.fit_resample(coded.fit_transform(inputs), target))}
    model = counterparts.SCIKIT_LEARN[name]()
    times = {"fit": seconds(lambda: model.fit(inputs, target))}
    use = getattr(model, "predict", None) or model.transform
    return times | {"use": seconds(lambda: use(inputs[:ROWS_SCORED]))}


def _suited(name, inputs, target):
    return inputs, target.str[1:].astype(float) + inputs["x0"] if "regressor" in name else target


def widening(name, shape):
    """A component, or the verbs on a tree, with 2,000 columns and with 200."""
    if shape != "wide":
        return []
    work = functools.partial(_verbs, "c45") if name == "verbs" else functools.partial(_ours, name)
    _, tenth, whole = (work(*_suited(name, *with_columns(n))) for n in (20, 200, 2000))
    return [(f"`{name}` {verb}", own, NARROWER, tenth[verb]) for verb, own in whole.items()]


def component(name, shape):
    def rows(share):
        return _suited(name, *made(shape, share))

    _ours(name, *rows(1.0 if shape == "small" else 0.03 if shape != "wide" else 0.1))
    share = 1.0 if shape == "small" else 0.1
    # Kernel SVM grows with the square of the rows, so it has fewer.
    whole = 0.1 if name == "svm" and shape not in ("small", "wide") else 1.0
    ours, tenth = _ours(name, *rows(whole)), _ours(name, *rows(whole * share))
    peers = {
        "scikit-learn": counterparts.SCIKIT_LEARN,
        "imbalanced-learn": counterparts.IMBALANCED_LEARN,
        "Weka": counterparts.WEKA,
    }
    found = [(f"`{name}` {verb}", own, TENTH, tenth[verb]) for verb, own in ours.items()]
    for peer in (peer for peer, names in peers.items() if name in names):
        try:
            theirs = _theirs(name, *rows(whole * share))
            if theirs["fit"] * 10 < max(ours["fit"] * 2, PATIENCE) and share < 1:
                theirs = _theirs(name, *rows(whole))
            elif share < 1:
                peer, ours = f"{peer}, both on a tenth", tenth
        except (ValueError, RuntimeError, timing.PeerMissing):
            continue
        found += [(f"`{name}` {verb}", ours[verb], peer, own) for verb, own in theirs.items()]
    return found


PANDAS = {
    "csv": (functools.partial(pd.DataFrame.to_csv, index=False), pd.read_csv),
    "parquet": (pd.DataFrame.to_parquet, pd.read_parquet),
    "feather": (pd.DataFrame.to_feather, pd.read_feather),
    "xlsx": (
        functools.partial(pd.DataFrame.to_excel, index=False),
        functools.partial(pd.read_excel, engine="calamine"),
    ),
    "jsonl": (
        functools.partial(pd.DataFrame.to_json, orient="records", lines=True),
        functools.partial(pd.read_json, lines=True),
    ),
    "sav": (lambda rows, path: _write_sav(rows, path), pd.read_spss),
    "sqlite": (lambda rows, path: _in_sqlite(path, rows), lambda path: _in_sqlite(path)),
}
ENDINGS = [*PANDAS, "tsv", "arff"]


def _write_sav(rows, path):
    pyreadstat.write_sav(rows.astype(dict.fromkeys(rows.select_dtypes("category"), object)), path)


def _in_sqlite(path, rows=None):
    with contextlib.closing(sqlite3.connect(path)) as database:
        if rows is None:
            return pd.read_sql("SELECT * FROM t", database)
        return rows.to_sql("t", database, index=False, if_exists="replace")


def file_format(ending, shape):
    inputs, target = made(shape, 0.2 if ending == "xlsx" else 1.0)
    rows, path, theirs = inputs.assign(y=target), FOLDER / f"a.{ending}", FOLDER / f"b.{ending}"
    table, found = pukeko.read(rows), []
    write, read = PANDAS.get(ending, PANDAS["csv"])
    writing = seconds(lambda: write(rows, theirs))
    if ending in ("jsonl", "sav", "sqlite"):
        path = theirs
    else:
        found.append(
            (f"writing {ending}", seconds(lambda: pukeko.write(table, path)), "pandas", writing)
        )
    reading = seconds(lambda: pukeko.read(path)), "pandas", seconds(lambda: read(theirs))
    return [*found, (f"reading {ending}", *reading)]


def _verbs(spec, inputs, target):
    table, path = pukeko.read(inputs.assign(y=target)), FOLDER / "m.pukeko"
    model, result = pukeko.train(table, spec), pukeko.evaluate(table, spec, "holdout")
    verbs = {
        "save": lambda: pukeko.save(model, path),
        "load": lambda: pukeko.load(path),
        "show": lambda: str(pukeko.show(model)),
        "reasons": lambda: pukeko.predict(model, table, reasons=3),
        "drift": lambda: str(pukeko.drift(model, table)),
        "report": lambda: pukeko.report(result, FOLDER / "r.html"),
        "profile": lambda: str(pukeko.profile(table)),
    }
    for entry in pukeko.registry().entries([pukeko.Role.EXPORTER]):
        verbs[f"export to {entry.name}"] = functools.partial(pukeko.export, model, entry.name)
    times = {}
    for name, work in verbs.items():
        try:
            times[name] = seconds(work)
        except pukeko.CapabilityError:
            continue
    return times


def verbs(spec, shape):
    tenth, whole = (
        _verbs(spec, *made(shape, share)) for share in (0.1 if shape != "small" else 1, 1.0)
    )
    return [(f"`{spec}`: {name}", own, TENTH, tenth[name]) for name, own in whole.items()]


def evaluator(name, shape):
    def timed(share):
        inputs, target = made(shape, share * (0.02 if name == "loo" and shape != "small" else 1))
        rows = inputs.assign(t=range(len(inputs)), y=target)
        table = pukeko.read(rows, **{"time": "t"} if name == "time_split" else {})
        return seconds(lambda: str(pukeko.evaluate(table, "zero_r", name)))

    return [(f"`{name}`", timed(1.0), TENTH, timed(1.0 if shape in ("small", "wide") else 0.1))]


FLOW = """steps.rows = {{do = "read", file = "rows.csv"}}
steps.test = {{do = "evaluate", data = "rows", models = "{}", by = "cv(folds=3)"}}"""


def interfaces(spec, shape):
    """The same evaluation of a file, set against Python's. A command also has to start."""
    from tests.explorer.driving import explore

    inputs, target = made(shape)
    inputs.assign(y=target).to_csv(path := FOLDER / "rows.csv", index=False)
    (flow := FOLDER / "flow.toml").write_text(FLOW.format(spec))
    by, command = "cv(folds=3)", [timing.PUKEKO, "evaluate", path, "-m", spec, "--jobs", 1]
    plain = timing.warm_seconds(lambda: str(pukeko.evaluate(pukeko.read(path), spec, by)))
    script = f"import pukeko as p; str(p.evaluate(p.read({str(path)!r}), {spec!r}, {by!r}, jobs=1))"
    process = seconds(
        lambda: subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    )
    found = [
        (
            "a command",
            seconds(
                lambda: subprocess.run(
                    [*map(str, command), "--by", by], capture_output=True, check=True
                )
            ),
            "a Python script",
            process,
        ),
        ("a flow", seconds(lambda: str(pukeko.run(flow, fresh=True, jobs=1))), "Python", plain),
    ]

    async def run(user):
        await user.press("3")
        user.find("#by").value, user.find("#spec").value = by, spec
        await user.settle()
        start = time.perf_counter()
        await user.press("ctrl+r")
        assert user.app.workspace.trials
        found.append(("the explorer", time.perf_counter() - start, "Python", plain))

    explore(run, str(path))
    return [(f"`{spec}` through {name}", *rest) for name, *rest in found]
