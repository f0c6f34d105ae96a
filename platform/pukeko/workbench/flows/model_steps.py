"""The steps that make and use models."""

from typing import Annotated, Any

from pukeko.core.declarations import MODELS, Role
from pukeko.core.errors import SpecError
from pukeko.core.parameters import Param, given_options, with_parameters
from pukeko.core.registry import registry
from pukeko.data.files import format_to_write
from pukeko.data.fingerprint import fingerprint
from pukeko.evaluation.metric import metric_named
from pukeko.workbench.drifting import drift
from pukeko.workbench.exporting import export
from pukeko.workbench.flows.step import (
    INPUT,
    CheckFailed,
    Context,
    MaybeOutput,
    ModelStep,
    Output,
    Step,
    as_list,
)
from pukeko.workbench.flows.table_steps import Names, ReadsFiles
from pukeko.workbench.model_files import load, save
from pukeko.workbench.reasons import MOST_REASONS
from pukeko.workbench.runners.keys import key_of
from pukeko.workbench.scoring import predict_into
from pukeko.workbench.showing import show, view_named
from pukeko.workbench.training import train
from pukeko.workbench.verifying import check_verifiable, verify

MaybeTable = Annotated[str | None, Param("The step that gives the rows.", refers_to=("table",))]
Options = Annotated[dict[str, Any] | None, Param("Its options by name, as in Python.")]


@with_parameters
class Train(Step):
    """Fit a model on all of a table: the one named, or the best of an evaluation."""

    gives = "model"

    data: Annotated[
        str | None, Param("The table. None is the evaluation's.", refers_to=("table",))
    ] = None
    model: Annotated[Any, Param("Its spec.", roles=MODELS)] = None
    best_of: Annotated[str | None, Param("An evaluate step.", refers_to=("evaluation",))] = None
    metric: Annotated[str | None, Param("What is best. None is cost, auc, accuracy or rmse.")] = (
        None
    )
    output: MaybeOutput = None

    def check_parameters(self) -> None:
        super().check_parameters()
        if (self.model is None) == (self.best_of is None) or not (self.data or self.best_of):
            raise SpecError("It needs either data and model, or best_of.")
        metric_named(self.metric or "auc")

    def rehearse(self, flow: Context) -> None:
        if self.data and self.model:
            flow.sketches[self.data].after(self.fresh("model"))

    def _best(self, flow: Context) -> Any:
        evaluation, barred = flow[str(self.best_of)], flow.barred.get(str(self.best_of), set())
        if barred >= {result.model for result in evaluation.results} != set():
            raise CheckFailed(f"No one model of {self.best_of!r} passes all its checks.")
        best = evaluation.best_model(self.metric, but=barred)
        if (first := evaluation.best_model(self.metric)) is not best:
            flow.said.append(f"{first} would not pass a check, so the best is {best}.")
        return best

    def run(self, flow: Context) -> Any:
        model = self.fresh("model") or self._best(flow)
        table = flow[self.data] if self.data else flow[str(self.best_of)].table
        key = key_of("train", model, table, table.schema, table.reading, fingerprint(table))
        fitted = flow.store.kept(key, lambda: train(table, model))
        if self.output:
            save(fitted, flow.path(self.output))
        return fitted


@with_parameters
class Load(Step):
    """Open a model file. One that holds a pickle is refused, since a flow cannot vouch for it."""

    gives = "model"
    only_reads = True

    file: Annotated[str, Param("The model file.", refers_to=(INPUT,))]

    def run(self, flow: Context) -> Any:
        return load(flow.path(self.file))


@with_parameters
class _OnNewRows(ReadsFiles):
    model: ModelStep
    data: MaybeTable = None
    file: Annotated[str | None, Param("It may be larger than memory.", refers_to=(INPUT,))] = None

    def check_parameters(self) -> None:
        super().check_parameters()
        if (self.data is None) == (self.file is None):
            raise SpecError("It needs either data or file.")

    def _rows(self, flow: Context) -> Any:
        return flow[self.data] if self.data else flow.path(str(self.file))


@with_parameters
class Predict(_OnNewRows):
    """Score a step's table, or a file, which is typed as the model's training file was."""

    id: Annotated[Names, Param("More columns to carry over.")] = None
    reasons: Annotated[int | None, Param("How many for each row.", min=1, max=MOST_REASONS)] = None
    output: Output

    def rehearse(self, flow: Context) -> None:
        format_to_write(self.output)
        if self.data:
            flow.sketches[self.data].having(as_list(self.id))

    def run(self, flow: Context) -> None:
        options = {"id": as_list(self.id), "reasons": self.reasons, **self.reading()}
        predict_into(flow[self.model], self._rows(flow), flow.path(self.output), **options)


@with_parameters
class Drift(_OnNewRows):
    """Give the population stability index of each column and of the score."""

    gives = "report"

    fail_above: Annotated[float | None, Param("A higher index ends the run.", min=0)] = None

    def run(self, flow: Context) -> Any:
        found = drift(flow[self.model], self._rows(flow), **self.reading())
        if failure := found.failure(self.fail_above):
            raise CheckFailed(failure)
        return found


@with_parameters
class Show(Step):
    """Show a model's summary, or a view of it on the training rows or on others."""

    gives = "report"

    model: ModelStep
    view: Annotated[str | None, Param("As for the show command.")] = None
    data: MaybeTable = None
    options: Options = None

    def rehearse(self, flow: Context) -> None:
        view_named(self.view, self.data is not None, self.options or {})

    def run(self, flow: Context) -> Any:
        return show(
            flow[self.model], self.view, self.data and flow[self.data], **self.options or {}
        )


@with_parameters
class Export(Step):
    """Write a model in another language."""

    model: ModelStep
    to: Annotated[str, Param("The format, as for the export command.")]
    output: Output
    options: Options = None
    verify: Annotated[
        str | None, Param("sql: a table on which it must match the model.", refers_to=("table",))
    ] = None

    def rehearse(self, flow: Context) -> None:
        if self.verify:
            check_verifiable(self.to, self.options or {})
        exporter = registry().find(self.to, [Role.EXPORTER]).load()
        given_options(self.options or {}, exporter, f"Export to {self.to}")

    def run(self, flow: Context) -> None:
        if self.verify:
            dialect = (self.options or {}).get("dialect")
            found = verify(flow[self.model], flow[self.verify], dialect=dialect)
            if not found.passes:
                raise CheckFailed(found.finding)
            flow.said.append(found.finding)
        export(flow[self.model], self.to, flow.path(self.output), **self.options or {})
