"""The steps that make and use models."""

from typing import Annotated, Any

from pukeko.core.declarations import MODELS, Role
from pukeko.core.errors import SpecError
from pukeko.core.parameters import Param, given_options, with_parameters
from pukeko.core.registry import registry
from pukeko.data.files import format_to_write
from pukeko.data.fingerprint import fingerprint
from pukeko.evaluation.metric import metric_named
from pukeko.workbench.exporting import export
from pukeko.workbench.flows.step import (
    INPUT,
    Context,
    MaybeOutput,
    ModelStep,
    Output,
    Step,
    as_list,
)
from pukeko.workbench.flows.table_steps import Names, ReadsFiles
from pukeko.workbench.model_files import load, save
from pukeko.workbench.runners.keys import key_of
from pukeko.workbench.scoring import predict_into
from pukeko.workbench.showing import show, view_named
from pukeko.workbench.training import train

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

    def run(self, flow: Context) -> Any:
        model = self.fresh("model") or flow[str(self.best_of)].best_model(self.metric)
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
class Predict(ReadsFiles):
    """Score a step's table, or a file, which is typed as the model's training file was."""

    model: ModelStep
    data: MaybeTable = None
    file: Annotated[str | None, Param("It may be larger than memory.", refers_to=(INPUT,))] = None
    id: Annotated[Names, Param("More columns to carry over.")] = None
    output: Output

    def check_parameters(self) -> None:
        super().check_parameters()
        if (self.data is None) == (self.file is None):
            raise SpecError("It needs either data or file.")

    def rehearse(self, flow: Context) -> None:
        format_to_write(self.output)
        if self.data:
            flow.sketches[self.data].having(as_list(self.id))

    def run(self, flow: Context) -> None:
        rows = flow[self.data] if self.data else flow.path(str(self.file))
        predict_into(
            flow[self.model], rows, flow.path(self.output), id=as_list(self.id), **self.reading()
        )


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

    def rehearse(self, flow: Context) -> None:
        exporter = registry().find(self.to, [Role.EXPORTER]).load()
        given_options(self.options or {}, exporter, f"Export to {self.to}")

    def run(self, flow: Context) -> None:
        export(flow[self.model], self.to, flow.path(self.output), **self.options or {})
