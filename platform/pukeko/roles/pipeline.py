"""Steps joined by `|`. A pipeline takes its role from its last step."""

from collections.abc import Collection, Sequence
from typing import Annotated, Any

from sklearn.base import clone

from pukeko.core.declarations import COMPONENTS, PREPARERS, Handles, Role
from pukeko.core.errors import SpecError
from pukeko.core.parameters import Param
from pukeko.core.spec import Call, Chain, Spec
from pukeko.data.arrays import Floats
from pukeko.data.table import Table
from pukeko.roles.classifier import Classifier, Prediction
from pukeko.roles.component import Component, named_parts
from pukeko.roles.filter import Filter
from pukeko.roles.learner import Learner
from pukeko.roles.regressor import Regressor
from pukeko.roles.resampler import Resampler


class Pipeline(Learner):
    """Each step learns from the training rows as the steps before it left them."""

    steps_: list[Any]

    def __init__(
        self, steps: Annotated[list[Any], Param("The steps, in order.", roles=COMPONENTS)]
    ) -> None:
        self.steps = steps

    @classmethod
    def spec_name(cls) -> str:
        return "pipeline"

    @classmethod
    def handles(cls) -> Handles:
        return Handles.ANY_TABLE

    def spec(self) -> Spec:
        specs = [step.spec() for step in self.fresh("steps")]
        return Chain(tuple(spec for spec in specs if isinstance(spec, Call)))

    def parts(self) -> dict[str, Component]:
        ready = isinstance(self.steps, list) and all(isinstance(s, Component) for s in self.steps)
        return named_parts(self.steps) if ready else {}

    def _prepare_steps(self, table: Table, but_last: int = 0) -> Table:
        self.steps_ = [clone(step) for step in self.steps]
        for index, step in enumerate(self.steps_[: len(self.steps_) - but_last]):
            # Steps must not share random draws, nor change the seed of those after them.
            table = step.prepare(table.reseeded(index)).changed(seed=table.seed)
        return table

    def _apply_steps(self, table: Table, but_last: int = 0) -> Table:
        for step in self.steps_[: len(self.steps_) - but_last]:
            table = step.apply(table)
        return table

    def _behind(self, outputs: Collection[str], but_last: int = 0) -> Collection[str]:
        for step in reversed(self.steps_[: len(self.steps_) - but_last]):
            outputs = step.columns_behind(outputs)
        return outputs

    def _summary(self) -> list[str]:
        return [line for step in self.steps_ for line in step.summary_as_part()][1:]

    def details(self) -> dict[str, Any]:
        return self.steps_[-1].details()


class ModelPipeline(Pipeline):
    def _fit(self, table: Table) -> None:
        prepared = self._prepare_steps(table, but_last=1)
        self.steps_[-1].learn(prepared)

    def _columns_read(self) -> Collection[str]:
        return self._behind(self.steps_[-1].columns_read(), but_last=1)


class ClassifierPipeline(ModelPipeline, Classifier):
    takes_absent_classes = True

    def _fit(self, table: Table) -> None:
        super()._fit(table)
        self.correction_ = self.steps_[-1].correction_

    def _classify(self, table: Table) -> Prediction:
        return self.steps_[-1].classify(self._apply_steps(table, but_last=1))


class RegressorPipeline(ModelPipeline, Regressor):
    def _estimates(self, table: Table) -> Floats:
        return self.steps_[-1].estimate(self._apply_steps(table, but_last=1))


class FilterPipeline(Pipeline, Filter):
    def _fit(self, table: Table) -> None:
        self._prepare_steps(table)

    def _apply(self, table: Table) -> Table:
        return self._apply_steps(table)

    def _columns_behind(self, outputs: Collection[str]) -> Collection[str]:
        return self._behind(outputs)


class ResamplerPipeline(Pipeline, Resampler):
    def check_table(self, table: Table) -> None:
        """Each step checks what reaches it."""

    def _resample(self, table: Table) -> Table:
        return self._prepare_steps(table)

    def apply(self, table: Table) -> Table:
        return self._apply_steps(table)


PIPELINES: dict[Role, type[Pipeline]] = {
    Role.CLASSIFIER: ClassifierPipeline,
    Role.META_CLASSIFIER: ClassifierPipeline,
    Role.REGRESSOR: RegressorPipeline,
    Role.FILTER: FilterPipeline,
    Role.RESAMPLER: ResamplerPipeline,
}


def pipeline_of(parts: Sequence[Component]) -> Pipeline:
    steps = [step for part in parts for step in steps_of(part)]
    for step in steps:
        if step.role not in (PIPELINES if step is steps[-1] else PREPARERS):
            raise SpecError(
                f"{step} is {step.role.with_article}, so it cannot stand there. A pipeline is "
                "filters and resamplers, then at most one model."
            )
    return PIPELINES[steps[-1].role](steps)


def steps_of(component: Component, *, fitted: bool = False) -> list[Any]:
    """A pipeline's steps, or any other component alone."""
    if not isinstance(component, Pipeline):
        return [component]
    return component.steps_ if fitted else component.steps


def last_step(model: Learner) -> Any:
    return steps_of(model, fitted=True)[-1]


def as_last_step_sees(model: Learner, table: Table) -> Table:
    """Take a table through a fitted model's filters, up to the columns that it decides on."""
    if isinstance(model, Pipeline):
        table = model._apply_steps(model.prepared(table), but_last=1)
    return last_step(model).prepared(table)
