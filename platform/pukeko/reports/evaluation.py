"""The report of an evaluation."""

import contextlib
import functools
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pukeko.core.display import amount, figure, percent
from pukeko.core.errors import DataError, SpecError, counted, suggestion
from pukeko.data.guesses import are_reversed
from pukeko.data.table import Table
from pukeko.evaluation.comparisons import ALPHA, Comparison, compared
from pukeko.evaluation.metric import metric_for, metric_named, usual_metric
from pukeko.evaluation.results import Result
from pukeko.reports.comparison import comparison_blocks
from pukeko.reports.cutoffs import Cutoffs
from pukeko.reports.document import Block, Grid, Heading, Lines, Paragraph, Plots
from pukeko.reports.plots import plots_of
from pukeko.reports.report import Report, count
from pukeko.roles.building import build
from pukeko.roles.learner import Learner

# Longer specs and class names are replaced by numbers where they would head a column.
LONGEST_HEADER = 24
WIDEST_CONFUSION = 100
CURVES = "From the test rows of all the folds together, in the first repeat."
UNITS: dict[str, Callable[[float], str]] = {"share": percent, "total": amount, "plain": figure}
CLASS_COLUMNS: dict[str, tuple[str, Callable[[float], str]]] = {
    "n": ("Rows", amount),
    "recall": ("Recall", figure),
    "false_positive_rate": ("FP rate", figure),
    "precision": ("Precision", figure),
    "f1": ("F1", figure),
    "auc": ("AUC", figure),
    "observed_rate": ("Observed", percent),
    "mean_probability": ("Mean p", percent),
}


@dataclass(frozen=True, repr=False)
class Evaluation(Report):
    """Several models' results on the same folds. Index it by position or by spec."""

    table: Table
    by: str
    results: Sequence[Result]
    notes: Sequence[str] = ()
    # Unfitted, in the order of `results`.
    models: Sequence[Learner] = ()
    # The names that the user gave, and why a model has no result, by spec.
    names: Mapping[str, str] = field(default_factory=dict)
    failed: Mapping[str, str] = field(default_factory=dict)
    # The rows that were tested, if not those of `table`, and their column that scales costs.
    tested: Table | None = None
    amount: str | None = None
    shows_cutoffs: bool = False

    def cutoffs(self, model: int | str = 0) -> Cutoffs:
        """What follows from each cut-off, on the test rows of the first repeat."""
        result = self[model]
        unfitted = self.models[self.results.index(result)] if self.models else None
        return Cutoffs.of(result.pooled[0], self.tested or self.table, unfitted, self.amount)

    @property
    def failures(self) -> list[str]:
        return [f"{self.names.get(spec, spec)} failed: {why}" for spec, why in self.failed.items()]

    @functools.cached_property
    def comparisons(self) -> list[Comparison]:
        """Each model against the first, by the metrics that matter most."""
        usual = ["accuracy", "auc"] if self.table.classes else []
        metrics = dict.fromkeys([*usual, usual_metric(self.table).replace("cost", "mean_cost")])
        return [test for metric in metrics for test in compared(self.results, metric)]

    def best_model(self, metric: str | None = None, but: Collection[str] = ()) -> Learner:
        """Of equals, the first."""
        name = metric_for(metric, self.table)
        merits = np.array([np.nan if r.model in but else r[name] for r in self.results]) * (
            metric_named(name).higher_is_better - 0.5
        )
        if np.isnan(merits).all():
            raise DataError(f"No model has a figure for {name}, so none is the best.")
        return self.models[int(np.nanargmax(merits))]

    def folds(self) -> Any:
        """A DataFrame with a row for each model and fold, and one for each model that failed."""
        return pd.DataFrame(self.fold_rows())

    def fold_rows(self) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = []
        for result in self.results:
            places = [(r, f) for r, folds in enumerate(result.repeats) for f in range(len(folds))]
            for at, ((repeat, number), fold) in enumerate(zip(places, result.folds)):
                sizes = {"trained": fold.n_trained, "tested": len(fold.rows)}
                figures = {metric: values[at] for metric, values in result.by_fold.items()}
                rows.append(
                    {"spec": result.model, "repeat": repeat + 1, "fold": number + 1}
                    | sizes
                    | figures
                )
        rows += [{"spec": spec, "error": why} for spec, why in self.failed.items()]
        return [
            {"data": self.table.name, "model": self.names.get(r["spec"], r["spec"])} | r
            for r in rows
        ]

    def __getitem__(self, model: int | str) -> Result:
        if isinstance(model, int):
            return self.results[model]
        by_spec = {result.model: result for result in self.results}
        by_spec |= {name: by_spec[spec] for spec, name in self.names.items() if spec in by_spec}
        with contextlib.suppress(SpecError):
            model = model if model in by_spec else str(build(model))
        if model not in by_spec:
            raise SpecError(f"{model!r} was not evaluated. {suggestion(model, by_spec)}")
        return by_spec[model]

    def to_pandas(self) -> Any:
        """A row of metrics for each model."""
        index = pd.Index([result.model for result in self.results], name="model")
        return pd.DataFrame([{"n": r.n, **r.metrics} for r in self.results], index)

    def _data(self) -> Any:
        return {
            "data": self.table.name,
            "target": self.table.target.name,
            "positive": self.table.positive,
            "by": self.by,
            "seed": self.table.seed,
            "costs": [
                {"actual": actual, "predicted": predicted, "cost": cost}
                for actual, predicted, cost in self.table.costs.entries
            ],
            "results": [
                _result_data(result)
                | ({"cutoffs": self.cutoffs(at).data()} if self.shows_cutoffs else {})
                for at, result in enumerate(self.results)
            ],
            "comparisons": list(map(asdict, self.comparisons)),
            "failures": self.failures,
            "notes": self.notes,
        }

    def blocks(self) -> Iterator[Block]:
        return self._blocks([], with_cutoffs=self.shows_cutoffs)

    def page_blocks(self) -> Iterator[Block]:
        plots = plots_of({self.names.get(r.model, r.model): r for r in self.results})
        curves: list[Block] = [Heading("Curves"), Plots(plots), Paragraph(CURVES)] if plots else []
        bad = self.table.positive
        suits = bad and not any(are_reversed(bad, own) for own in self.table.classes if own != bad)
        return self._blocks(curves, with_cutoffs=self.shows_cutoffs or bool(suits))

    def _blocks(self, plots: list[Block], *, with_cutoffs: bool) -> Iterator[Block]:
        if self.results:
            names = short_names({r.model: self.names.get(r.model, r.model) for r in self.results})
            yield self._setting()
            yield Heading("Summary")
            yield from self._summary(names)
            yield from self.test_blocks(names)
            if len(self.results) > 1 and len(self.results[0].folds) == 1:
                yield Paragraph("With one test sample there is no paired test. That takes folds.")
        if self.failed:
            yield Lines(self.failures)
        yield from plots
        for result in self.results if self.table.classes else ():
            yield Heading(self.names.get(result.model, result.model))
            yield by_class_grid(result)
            yield confusion_grid(result.classes, result.confusion)
            if with_cutoffs:
                yield from self.cutoffs(result.model).blocks()

    def test_blocks(self, names: Mapping[str, str]) -> Iterator[Block]:
        return comparison_blocks(self.comparisons, names, self.results[0].definitions, ALPHA)

    def _setting(self) -> Grid:
        table, first = self.table, self.results[0]
        size = f"{counted(len(table), 'row')}, {counted(len(table.inputs), 'input')}"
        positive = f", positive class {table.positive}" if table.positive else ""
        folds = f": {counted(len(first.folds), 'fold')}" if len(first.folds) > 1 else ""
        rows = [
            ["Data", f"{table.name}: {size}"],
            ["Target", table.target.name + positive],
            ["Tested by", f"{self.by}{folds}, seed {table.seed}"],
        ]
        if table.costs:
            rows.append(["Costs", str(table.costs)])
        if self.amount:
            rows.append(
                ["Amount", f"{self.amount}: in the cut-off tables only, not in the summary"]
            )
        return Grid([], rows, "<")

    def _summary(self, short: Mapping[str, str]) -> Iterator[Block]:
        names = [short[result.model] for result in self.results]
        if key := [[name, spec] for spec, name in short.items() if name != spec]:
            yield Grid([], key, "<")
        definitions = self.results[0].definitions
        columns = [[amount(result.n), *_metric_cells(result)] for result in self.results]
        titles = ["Rows tested", *(metric.title for metric in definitions.values())]
        if self.table.classes:
            titles.insert(1, "Rows right")
            for cells, result in zip(columns, self.results):
                cells.insert(1, amount(result.confusion.trace()))
        yield Grid(["", *names], list(zip(titles, *map(_aligned_at_spread, columns))))
        if self.results[0].spread:
            yield Paragraph("± is the standard deviation over folds.")


def short_names(names: Mapping[str, str]) -> dict[str, str]:
    """Names by spec, or numbers in their place if any is too long to head a column."""
    if max(map(len, names.values())) <= LONGEST_HEADER:
        return dict(names)
    return {spec: f"({number})" for number, spec in enumerate(names, start=1)}


def metric_cells(result: Result) -> list[str]:
    return _aligned_at_spread(list(_metric_cells(result)))


def _metric_cells(result: Result) -> Iterator[str]:
    for name, metric in result.definitions.items():
        write = UNITS[metric.unit]
        spread = f" ± {write(result.spread[name])}" if name in result.spread else ""
        yield write(result[name]) + spread


def _aligned_at_spread(cells: Sequence[str]) -> list[str]:
    parts = [cell.partition(" ± ") for cell in cells]
    width = max(len(mark + spread) for _, mark, spread in parts)
    return [value + (mark + spread).ljust(width) for value, mark, spread in parts]


def by_class_grid(result: Result) -> Grid:
    columns = [map(write, result.by_class[name]) for name, (_, write) in CLASS_COLUMNS.items()]
    titles = [title for title, _ in CLASS_COLUMNS.values()]
    return Grid(["Class", *titles], list(zip(result.classes, *columns)))


def confusion_grid(classes: Sequence[str], confusion: Any) -> Grid:
    heads = sides = list(classes)
    if sum(len(label) + 2 for label in classes) > WIDEST_CONFUSION - LONGEST_HEADER:
        heads = [f"({number + 1})" for number in range(len(classes))]
        sides = [f"{head} {label}" for head, label in zip(heads, classes)]
    rows = [[side, *map(amount, row)] for side, row in zip(sides, confusion.tolist())]
    return Grid(["Actual \\ predicted", *heads], rows)


def confusion_data(classes: Sequence[str], confusion: Any) -> dict[str, dict[str, float]]:
    return {
        actual: dict(zip(classes, map(count, row)))
        for actual, row in zip(classes, confusion.tolist())
    }


def _result_data(result: Result) -> dict[str, Any]:
    data = {"model": result.model, "n": count(result.n), **result.metrics, "spread": result.spread}
    if result.classes:
        figures = np.column_stack(list(result.by_class.values())).tolist()
        data["confusion"] = confusion_data(result.classes, result.confusion)
        data["classes"] = {
            label: dict(zip(result.by_class, row)) for label, row in zip(result.classes, figures)
        }
    return data
