"""The steps that measure, compare and report."""

import itertools
import math
from typing import Annotated, Any, ClassVar

from pukeko.core.declarations import PREPARERS, Role
from pukeko.core.errors import PukekoError, SpecError
from pukeko.core.files import check_not_binary
from pukeko.core.monitor import collected_notes, note
from pukeko.core.parameters import Param, with_parameters
from pukeko.data.table import Table
from pukeko.evaluation.comparisons import ALPHA
from pukeko.evaluation.metric import metric_for, metric_named
from pukeko.reports.evaluation import UNITS
from pukeko.reports.report import Report as AnyReport
from pukeko.workbench.evaluating import evaluate, named_models
from pukeko.workbench.experimenting import experiment
from pukeko.workbench.flows.placeholders import filled, names_in
from pukeko.workbench.flows.sketch import Sketch
from pukeko.workbench.flows.step import CheckFailed, Context, Output, Step, TableStep, as_list
from pukeko.workbench.flows.table_steps import Leak, as_tested
from pukeko.workbench.preparing import select, selector_from
from pukeko.workbench.profiling import profile
from pukeko.workbench.reporting import report
from pukeko.workbench.showing import show
from pukeko.workbench.training import model_from, suited_to

MOST_MODELS = 10_000
By = Annotated[Any, Param("The evaluator. None is cv, or time_split.", roles=(Role.EVALUATOR,))]
Metric = Annotated[str | None, Param("None is cost, auc, accuracy or rmse, as suits the table.")]


@with_parameters
class Profile(Step):
    """Give each column's type, role and statistics."""

    gives = "report"

    data: TableStep

    def run(self, flow: Context) -> Any:
        return profile(flow[self.data])


@with_parameters
class Select(Step):
    """Run a selector. Its part `table` has only the chosen columns."""

    gives: ClassVar = {"": "report", "table": "table"}

    data: TableStep
    model: Annotated[Any, Param("A selector, after any other filters.", roles=PREPARERS)]
    by: By = None

    def rehearse(self, flow: Context) -> Sketch:
        return flow.sketches[self.data].after(selector_from(self.fresh("model")), flow.step)

    def run(self, flow: Context) -> dict[str, Any]:
        found = select(flow[self.data], self.fresh("model"), self.fresh("by"), store=flow.store)
        return {"": found, "table": found.fitted.apply(flow[self.data])}


@with_parameters
class _Measuring(Step):
    models: Annotated[
        str | list[str] | dict[str, str],
        Param("Specs, or specs by name. The first is the baseline."),
    ]
    sweep: Annotated[
        dict[str, list[Any]] | None, Param("Values for each ${name}. A spec is repeated for each.")
    ] = None
    by: By = None
    leak: Leak = False

    def _models(self) -> dict[str, Any]:
        given = (
            self.models.items()
            if isinstance(self.models, dict)
            else ((None, s) for s in as_list(self.models))
        )
        sweep, models, unused = self.sweep or {}, dict[str, Any](), set(self.sweep or ())
        for title, spec in given:
            names = [name for name in sweep if name in names_in(spec)]
            unused -= set(names)
            if len(models) + math.prod(len(sweep[name]) for name in names) > MOST_MODELS:
                raise SpecError(f"The sweep gives more than the limit of {MOST_MODELS:,} models.")
            for values in itertools.product(*(sweep[name] for name in names)):
                own = dict(zip(names, values))
                model = model_from(str(filled(spec, own)) if names else spec)
                unnamed = [
                    f"{name}={own[name]}" for name in names if name not in names_in(title or "")
                ]
                models[" ".join([str(filled(title, own)), *unnamed]) if title else str(model)] = (
                    model
                )
        for name in unused:
            raise SpecError(f"No model has ${{{name}}} in it, so there is nothing to sweep.")
        return named_models(models)

    def _rehearse(self, sketch: Sketch, *, is_tested: bool = True) -> None:
        if is_tested and not self.leak:
            sketch.refuse_leak("test on")
        for model in self._models().values():
            sketch.after(model)
            if sketch.table is not None and not sketch.filters and not sketch.seen_by:
                _note_if_unfit(model, sketch.table)

    def check_parameters(self) -> None:
        super().check_parameters()
        self._models()


def _note_if_unfit(model: Any, table: Table) -> None:
    """It is no error, since a model that fails stops no other."""
    try:
        with collected_notes():
            model.check_table(suited_to([model], table))
    except PukekoError as error:
        note(f"{model} will fail on {table.name}: {error}")


@with_parameters
class Evaluate(_Measuring):
    """Measure models on the same folds, or on a test table. One that fails stops no other."""

    gives = "evaluation"

    data: TableStep
    test: Annotated[str | None, Param("A table to test on instead.", refers_to=("table",))] = None
    cutoffs: Annotated[bool, Param("Whether to give a table of cut-offs.")] = False
    amount: Annotated[str | None, Param("A column that multiplies the cut-offs' costs.")] = None

    def rehearse(self, flow: Context) -> Sketch:
        if self.test and self.by:
            raise SpecError("It takes by or test, not both.")
        sketch = flow.sketches[self.data]
        self._rehearse(sketch, is_tested=not self.test)
        flow.sketches[self.test or self.data].having(as_list(self.amount))
        if self.test and not self.leak:
            flow.sketches[self.test].refuse_leak("test on")
            if sketch.overlaps(flow.sketches[self.test]):
                sketch.refuse_leak("test on")
        return sketch

    def run(self, flow: Context) -> Any:
        test = self.test and flow[self.test]
        return evaluate(
            *(
                as_tested(flow[self.data], self.leak and not self.test),
                self._models(),
                self.fresh("by"),
            ),
            test=test,
            cutoffs=self.cutoffs,
            amount=self.amount,
            runner=flow.runner,
            keep_going=True,
        )


@with_parameters
class Experiment(_Measuring):
    """Evaluate each model on each table, and test the differences."""

    gives = "experiment"

    data: Annotated[str | list[str], Param("The steps that give the tables.", refers_to=("table",))]
    metric: Metric = None
    alpha: Annotated[float, Param("The level of the tests.", above=0, below=1)] = ALPHA

    def rehearse(self, flow: Context) -> None:
        for name in as_list(self.data):
            self._rehearse(flow.sketches[name])
        metric_named(self.metric or "auc")

    def run(self, flow: Context) -> Any:
        tables = {name: as_tested(flow[name], self.leak) for name in as_list(self.data)}
        settings = {"metric": self.metric, "alpha": self.alpha, "runner": flow.runner}
        return experiment(tables, self._models(), self.fresh("by"), **settings)  # type: ignore[arg-type]


@with_parameters
class Check(Step):
    """End the run with a failure, before any later step, unless a metric is within bounds."""

    of: Annotated[str, Param("An evaluate step.", refers_to=("evaluation",))]
    metric: Annotated[str, Param("What is checked.")]
    model: Annotated[str | None, Param("Which model. None is the best by the metric.")] = None
    at_least: Annotated[float | None, Param("The lowest value that passes.")] = None
    at_most: Annotated[float | None, Param("The highest value that passes.")] = None

    def check_parameters(self) -> None:
        super().check_parameters()
        metric_named(self.metric)
        if self.at_least is None and self.at_most is None:
            raise SpecError("It needs at_least or at_most.")

    def run(self, flow: Context) -> None:
        evaluation = flow[self.of]
        if not evaluation.results:
            raise CheckFailed(f"No model of {self.of!r} has a result.")
        metric = metric_for(self.metric, evaluation.table)
        result = evaluation[self.model or str(evaluation.best_model(metric))]
        value, write = result[metric], UNITS[metric_named(metric).unit]
        finding = f"The {metric} of {result.model} is {write(value)}"
        # An undefined figure fails either bound.
        if self.at_least is not None and not value >= self.at_least:
            raise CheckFailed(f"{finding}, which is not at least {write(self.at_least)}.")
        if self.at_most is not None and not value <= self.at_most:
            raise CheckFailed(f"{finding}, which is not at most {write(self.at_most)}.")
        flow.said.append(f"{finding}, which passes.")
        low = -math.inf if self.at_least is None else self.at_least
        high = math.inf if self.at_most is None else self.at_most
        failing = {own.model for own in evaluation.results if not low <= own[metric] <= high}
        flow.barred.setdefault(self.of, set()).update(failing if self.model is None else ())


@with_parameters
class Report(Step):
    """Write results and models as one self-contained page, with the flow that made them."""

    of: Annotated[
        str | list[str],
        Param("The steps to show.", refers_to=("report", "evaluation", "experiment", "model")),
    ]
    output: Output
    title: Annotated[str | None, Param("None is the flow's.")] = None

    def rehearse(self, flow: Context) -> None:
        check_not_binary(self.output, "HTML")

    def run(self, flow: Context) -> None:
        values = {name: flow[name] for name in as_list(self.of)}
        reports = {n: own if isinstance(own, AnyReport) else show(own) for n, own in values.items()}
        report(reports, flow.path(self.output), title=self.title or flow.title, recipe=flow.recipe)
