"""The component under test, the tables that suit it, and what it makes of them."""

import functools
from typing import Any

import numpy as np

from pukeko.core.declarations import CLASSIFIERS, Handles, Role
from pukeko.core.registry import registry
from pukeko.core.spec import Call, parse
from pukeko.data.arrays import Floats, shares
from pukeko.data.column import Column
from pukeko.data.schema import ColumnRole
from pukeko.data.table import Table
from pukeko.roles.building import build

LABELS = ("red", "O'Brien", "a, b", "blue")
EFFECTS = np.array([0.0, 2.0, -1.0, 1.0])

# Numbers by name, each on a scale of about 1, so that two fits can be compared.
type Outputs = dict[str, Floats]


class CheckFailure(AssertionError):
    """Says what is wrong with a component, and what to change."""


def require(holds: Any, advice: str) -> None:
    if not holds:
        raise CheckFailure(advice)


class Subject:
    def __init__(self, spec: str) -> None:
        self.spec = parse(spec)
        self.entry = registry().find(getattr(self.spec, "name", spec))
        self.role, self.handles = self.entry.role, self.entry.declaration.handles

    def build(self) -> Any:
        assert isinstance(self.spec, Call)
        return build(Call(self.entry.name, {**self.entry.load().example, **self.spec.params}))

    def as_model(self) -> Any:
        """With a classifier after it, if it is a step."""
        is_model = self.role in (*CLASSIFIERS, Role.REGRESSOR)
        return self.build() if is_model else self.build() | "naive_bayes"

    def table(self, has: Handles = Handles.ANY_TABLE, *, seed: int = 0, n_rows: int = 240) -> Table:
        """Rows with these traits, as far as the platform can adapt them to the component."""
        if self.role is not Role.EVALUATOR:
            has &= self.handles | Handles.NOMINAL | Handles.MISSING | Handles.WEIGHTS
        rng, columns, signal = np.random.default_rng(seed), list[Column](), np.zeros(n_rows)
        for strength in (1.5, 0.7, 0) if Handles.NUMERIC in has else ():
            values = rng.normal(size=n_rows)
            signal += strength * values
            columns.append(Column.numeric(f"x{len(columns)}", 10 * values + 50))
        for strength in (1, 0.4) if Handles.NOMINAL in has or not columns else ():
            codes = rng.choice(len(LABELS), n_rows, p=[0.4, 0.3, 0.2, 0.1])
            signal += strength * EFFECTS[codes]
            columns.append(Column.nominal(f"x{len(columns)}", codes, LABELS))
        if Handles.MISSING in has:
            columns = [
                c.picked(np.where(rng.random(n_rows) < 0.08, -1, range(n_rows))) for c in columns
            ]
        signal += rng.normal(0, 0.6, n_rows)
        cuts = np.quantile(signal, [0.5, 0.8] if Handles.MULTICLASS in has else [0.7])
        target = Column.nominal(
            "y", np.searchsorted(cuts, signal), ["usual", "odd", "rare"][: len(cuts) + 1]
        )
        target = Column.numeric("y", signal) if self.role is Role.REGRESSOR else target
        # Weights that go with the signal, so that ignoring them shows.
        weights = 1 + 3 * (signal + rng.normal(size=n_rows) > 1) if Handles.WEIGHTS in has else None
        return Table.of(
            [*columns, target.changed(role=ColumnRole.TARGET)], weights, name="the test table"
        )

    def outputs(self, training: Table, new: Table | None = None) -> Outputs:
        """Fit it, and give what it makes of new rows, or as a resampler of the training rows."""
        component = self.build()
        if self.role is Role.EVALUATOR:
            folds = component.divide(training)
            return {str(n): fold.uses(len(training)) for n, fold in enumerate(folds)}
        if self.role is Role.RESAMPLER:
            made = component.prepare(training)
            means = {
                n: np.average(v, weights=made.weights)[None]
                for n, v in _numbers(made.inputs).items()
            }
            return means | dict(zip(made.classes, shares(made.class_weights())[:, None]))
        return self.answers(component.learn(training), new or self.table(seed=1))

    def answers(self, fitted: Any, rows: Table) -> Outputs:
        if fitted.role is Role.FILTER:
            return _numbers(fitted.apply(rows).inputs)
        if fitted.role is Role.REGRESSOR:
            return {"estimate": fitted.estimate(rows) / 2}
        return dict(zip(fitted.schema_.classes, fitted.classify(rows).probabilities.T))

    @functools.cached_property
    def chance(self) -> float:
        """How much other seeds change the outputs."""
        first, *others = (self.outputs(self.table().with_seed(seed)) for seed in range(4))
        return max(distance(first, other) for other in others)


def distance(one: Outputs, other: Outputs) -> float:
    """The mean gap, where 1 is quite different."""
    gaps = [1.0] * len(one.keys() ^ other.keys())
    for name in one.keys() & other.keys():
        size = max(float(np.abs(one[name]).mean()), 1)
        gaps.append(float(np.abs(one[name] - other[name]).mean()) / size)
    return float(np.mean(gaps)) if gaps else 0.0


def _numbers(columns: tuple[Column, ...]) -> Outputs:
    found: Outputs = {}
    for column in columns:
        if column.kind.has_labels:
            own = {
                f"{column.name}={label}": column.values == at
                for at, label in enumerate(column.labels)
            }
            found |= {name: flags.astype(np.float64) for name, flags in own.items()}
        else:
            found[column.name] = np.nan_to_num(column.values, posinf=np.inf, neginf=-np.inf)
    return found
