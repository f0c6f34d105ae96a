"""The checks. Each is named by its function, and raises with what to change."""

import functools
import subprocess
import sys
import tempfile
import warnings
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from pukeko.core.declarations import CLASSIFIERS, COMPONENTS, MODELS, PREPARERS, Handles, Role
from pukeko.core.errors import CapabilityError, listed, reason_for
from pukeko.core.parameters import parameters_of
from pukeko.core.registry import registry
from pukeko.core.threads import threads
from pukeko.data.cells.columns import relabelled
from pukeko.data.column import Column
from pukeko.data.fingerprint import fingerprint
from pukeko.data.schema import ColumnRole
from pukeko.data.table import Table
from pukeko.roles.building import build
from pukeko.testing.subject import CheckFailure, Subject, distance, require
from pukeko.workbench.evaluating import evaluate
from pukeko.workbench.model_files import load, save
from pukeko.workbench.showing import show

HEAVY = ("numpy", "pandas", "scipy", "sklearn", "numba", "pyarrow", "torch")
LEARNERS = (*PREPARERS, *MODELS)
# What ties between equally good choices may change, and what rounding may.
TIES, ROUNDING = 0.03, 1e-6
WEIGHT_EQUIVALENCE = "check_sample_weight_equivalence_on_dense_data"

# A check may return a remark.
type Test = Callable[[Subject], str | None]
CHECKS: dict[str, tuple[Test, tuple[Role, ...]]] = {}


def check(*roles: Role) -> Callable[[Test], Test]:
    def add(test: Test) -> Test:
        CHECKS[test.__name__] = test, roles
        return test

    return add


@check(*COMPONENTS)
def declaration(subject: Subject) -> None:
    entry = subject.entry
    require(entry.declaration.summary, "Give its Declaration a one-line summary.")
    [plugin] = [
        p for p in registry().plugins if (p.name, p.package) == (entry.plugin, entry.package)
    ]
    if not plugin.is_file and plugin.module in sys.modules:
        heavy = _heavy_imports(plugin.module)
        require(
            not heavy,
            f"Importing {plugin.module} loads {listed(heavy)}, which slows every command. Move the "
            'class to a module of its own, and declare it as "module:Class".',
        )


@functools.cache
def _heavy_imports(module: str) -> list[str]:
    script = f"import sys; sys.path[:] = {sys.path!r}; import {module}; print('', *sys.modules)"
    loaded = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, text=True)
    return [name for name in HEAVY if name in loaded.stdout.split()]


@check(*COMPONENTS)
def parameters(subject: Subject) -> None:
    cls = subject.entry.load()
    require(cls.__doc__, "Give the class a docstring. 'pukeko describe' shows it.")
    unexplained = [name for name, own in parameters_of(cls).items() if not own.about.help]
    require(
        not unexplained, f'Explain {listed(unexplained)}, as in Annotated[int, Param("Help.")].'
    )


@check(*COMPONENTS)
def spec(subject: Subject) -> None:
    component = subject.build()
    advice = "Store each parameter as it is given, and take only values that a spec can hold."
    for name, own in parameters_of(type(component)).items():
        is_kept = (
            getattr(type(component)(**component.get_params(deep=False) | {name: own}), name) is own
        )
        require(is_kept, f"The constructor changes {name!r}. {advice}")
    require(
        str(build(str(component))) == str(component), f"{component} does not read back. {advice}"
    )


@check(*LEARNERS)
def capabilities(subject: Subject) -> None:
    plain = Handles.NUMERIC if Handles.NUMERIC in subject.handles else Handles.NOMINAL
    for trait in Handles:
        is_declared = trait in subject.handles
        try:
            outputs = subject.outputs(*(subject.table(plain | trait, seed=seed) for seed in (0, 1)))
            require(
                all(np.isfinite(own).all() for own in outputs.values()),
                "its outputs are not finite",
            )
        except Exception as error:
            reason = error if isinstance(error, CheckFailure) else reason_for(error)
            if trait is plain or not is_declared:
                raise
            raise CheckFailure(
                f"It declares Handles.{trait.name}, but fails on such a table ({reason}). Handle "
                "that, or leave it out of `handles`, and pukeko will adapt or refuse the table."
            ) from error


@check(*COMPONENTS)
def seed(subject: Subject) -> None:
    with threads(1):
        first = subject.outputs(subject.table())
    with threads(3):
        second = subject.outputs(subject.table())
    require(
        distance(first, second) < 1e-12,
        "The same seed gives another result. Draw only from table.rng(), and give each piece of "
        "parallel work its own table.reseeded(number).",
    )


@check(*COMPONENTS)
def inputs_unchanged(subject: Subject) -> None:
    component, table = subject.build(), subject.table()
    before = (fingerprint(table), str(component))
    advice = "Work on a copy, such as np.array(values)."
    try:
        component.divide(table) if subject.role is Role.EVALUATOR else component.learn(table)
        if subject.role in (Role.FILTER, *MODELS):
            subject.answers(component, table)
    except ValueError as error:
        require("read-only" not in str(error), f"It writes to the table's arrays. {advice}")
        raise
    require(fingerprint(table) == before[0], f"It changes the table. {advice}")
    require(
        str(component) == before[1], "It changes its parameters. Keep what it learns in names_."
    )


@check(*CLASSIFIERS)
def probabilities(subject: Subject) -> None:
    table, rows = subject.table(), subject.table(seed=1)
    chances = subject.build().learn(table).classify(rows).probabilities
    require(chances.shape == (len(rows), len(table.classes)), "Return a column for each class.")
    require(
        chances.min() >= 0 and np.allclose(chances.sum(axis=1), 1),
        "Each row's probabilities must be at least 0, and add up to 1. pukeko.shares scales them.",
    )


@check(Role.FILTER, *MODELS)
def rows_apart(subject: Subject) -> None:
    fitted = subject.build().learn(subject.table())
    rows = subject.table(seed=1)
    some = np.arange(20)[::-3]
    together = {name: own[some] for name, own in subject.answers(fitted, rows).items()}
    require(
        distance(together, subject.answers(fitted, rows.take(some))) < ROUNDING,
        "A row's result depends on the rows beside it. Learn everything in _fit, and keep the "
        "rows' order.",
    )


@check(Role.RESAMPLER)
def origins(subject: Subject) -> None:
    table = subject.table()
    made = subject.build().prepare(table)
    advice = "Return table.take(rows) or table.with_synthetic(values, parents)."
    require(made.schema == table.schema, f"It changes the columns. {advice}")
    require(made.true_shares is not None, f"It makes a table afresh. {advice}")
    real = made.take(~made.origins.synthetic)
    sources = table.take(real.origins.parents[:, 0])
    require(
        np.array_equal(real.matrix(), sources.matrix(), equal_nan=True),
        f"Some rows are not the originals that they pass for, so inner folds would leak. {advice}",
    )
    for column in (own for own in made.columns if own.labels):
        require(
            column.values.max() < len(column.labels),
            f"A new row has no valid label in {column.name!r}.",
        )


@check(Role.EVALUATOR)
def folds_apart(subject: Subject) -> None:
    table = subject.table(n_rows=60)
    group = Column.numeric("group", np.arange(60) // 3).changed(role=ColumnRole.GROUP)
    for rows, units in (
        (table, np.arange(60)),
        (table.changed(columns=(group, *table.columns)), group.values),
    ):
        for fold in subject.build().divide(rows):
            require(
                not np.isin(units[fold.test], units[fold.uses(len(rows)) > 0]).any(),
                "A row or a group is both trained and tested on. Divide pukeko.units_of(table).",
            )


@check(*LEARNERS)
def order(subject: Subject) -> None:
    def turned(column: Column) -> Column:
        labels = column.labels[1::2] + column.labels[::2]
        return relabelled(column, column.field.changed(labels=labels))[0] if labels else column

    def is_unmoved(change: Callable[[Table], Table]) -> bool:
        # One tie near a tree's root can change much, but that is an accident of one table.
        tables = (subject.table(seed=seed) for seed in (0, 2, 3))
        gaps = (distance(subject.outputs(own), subject.outputs(change(own))) for own in tables)
        return any(gap < TIES or gap < TIES + 2 * subject.chance for gap in gaps)

    require(
        is_unmoved(lambda table: table.with_inputs(table.inputs[::-1])),
        "It depends on the order of the columns. Go by name or by merit, not by position.",
    )
    require(
        is_unmoved(lambda table: table.changed(columns=tuple(map(turned, table.columns)))),
        "It depends on the order of the labels. Compare their codes only for equality.",
    )


@check(*LEARNERS)
def weights(subject: Subject) -> None:
    table = subject.table()
    rows = np.repeat(np.arange(len(table)), table.weights.astype(np.intp))
    repeated = Table.of(table.take(rows).columns, name=table.name)
    require(
        distance(subject.outputs(table), subject.outputs(repeated)) < ROUNDING,
        "A row of weight 4 does not count as 4 rows. Use table.weights, or leave Handles.WEIGHTS "
        "out. If it draws rows at random, set excused_checks = pukeko.DRAWS_ROWS.",
    )


@check(*LEARNERS)
def model_file(subject: Subject) -> str | None:
    fitted, rows = subject.as_model().fit(subject.table()), subject.table(seed=1)
    advice = "Keep all that it learns in attributes whose names end in an underscore."
    with tempfile.TemporaryDirectory() as folder:
        try:
            save(fitted, path := Path(folder) / "model.pukeko")
            loaded = load(path, trust=True)
        except Exception as error:
            raise CheckFailure(f"It cannot be saved and opened ({error}). {advice}") from error
        with zipfile.ZipFile(path) as archive:
            has_pickle = any(name.endswith(".pickle") for name in archive.namelist())
    needed = rows.select(loaded.columns_read()[::-1])
    is_same = distance(subject.answers(fitted, rows), subject.answers(loaded, needed)) == 0
    require(is_same and str(show(loaded)) == str(show(fitted)), f"It changes when saved. {advice}")
    return (
        "Its state is stored as a pickle, so its files open only with --trust."
        if has_pickle
        else None
    )


@check(*LEARNERS)
def poor_tables(subject: Subject) -> None:
    table = subject.table(n_rows=60)
    flat = [c.picked(np.full(len(table), -(at % 2))) for at, c in enumerate(table.inputs)]
    tables = {"constant and empty columns": table.with_inputs(flat)}
    if not subject.build().columns_named():
        tables["no columns, as a selector may leave"] = table.with_inputs([])
    if table.classes:
        tables["a class of one row"] = table.take(
            (table.y == 0) | (np.arange(60) == table.y.argmax())
        )
    for trait, own in tables.items():
        try:
            answers = subject.answers(subject.as_model().learn(own), own)
            require(
                all(np.isfinite(a).all() for a in answers.values()), "its outputs are not finite"
            )
        except CapabilityError:
            continue
        except Exception as error:
            raise CheckFailure(
                f"It fails on a table with {trait} ({reason_for(error)}). Folds can be like that. "
                "Handle it, or raise CapabilityError with the cause."
            ) from error


@check(*COMPONENTS)
def nesting(subject: Subject) -> None:
    table = subject.table(n_rows=120)
    if subject.role is Role.EVALUATOR:
        report = evaluate(table, "zero_r", subject.build())
    else:
        models = [subject.as_model()]
        if table.classes:
            models.append(build("bagging(n=2)").set_params(base=subject.as_model()))
        report = evaluate(table, models, "cv(folds=2)")
    require(all(np.isfinite(own["rmse"]) for own in report.results), "Its errors are not finite.")


@check(*LEARNERS)
def scikit_learn(subject: Subject) -> None:
    from sklearn.utils.estimator_checks import check_estimator

    component = subject.build()
    excused = dict(component.excused_checks)
    if "weights" in excused:
        excused[WEIGHT_EQUIVALENCE] = excused["weights"]
    with warnings.catch_warnings(action="ignore"):
        results = check_estimator(
            component, expected_failed_checks=excused, on_fail=None, on_skip=None
        )
    for result in (own for own in results if own["status"] == "failed"):
        raise CheckFailure(
            f"scikit-learn's {result['check_name']} fails "
            f"({reason_for(result['exception'])[:300]}). "
            "If it cannot hold, name it in excused_checks, with the reason."
        ) from result["exception"]
