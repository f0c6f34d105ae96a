"""A flow's graph, and what its steps gave."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pukeko.core.errors import counted
from pukeko.data.table import Table
from pukeko.reports.document import Block, Grid, Heading, Lines
from pukeko.reports.report import Report
from pukeko.roles.learner import Learner


@dataclass(frozen=True, repr=False)
class StepResult(Report):
    name: str
    does: str
    value: Any
    said: Sequence[str]
    # Why a check ended the run.
    stopped: str | None

    @property
    def failures(self) -> list[str]:
        own = [self.stopped] if self.stopped else getattr(self.value, "failures", [])
        return [f"{self.name}: {failure}" for failure in own]

    def _data(self) -> Any:
        data = {"do": self.does, "said": self.said}
        if isinstance(self.value, Report):
            return data | {"result": self.value.data()}
        if isinstance(self.value, Table):
            return data | {"rows": len(self.value), "columns": self.value.schema.names}
        return data | ({"spec": str(self.value)} if isinstance(self.value, Learner) else {})

    def blocks(self) -> Iterator[Block]:
        yield Heading(f"{self.name}: {self.does}", is_major=True)
        lines = [*self.said, *filter(None, [self.stopped])]
        if isinstance(self.value, Report):
            yield from self.value.blocks()
        elif isinstance(self.value, Table):
            lines.insert(
                0, f"{counted(len(self.value), 'row')}, {counted(len(self.value.inputs), 'input')}."
            )
        elif isinstance(self.value, Learner):
            lines.insert(0, str(self.value))
        if lines:
            yield Lines(lines)


@dataclass(frozen=True, repr=False)
class Run(Report):
    """Index it by a step's name for what the step gave."""

    flow: str
    parameters: Mapping[str, Any]
    steps: Sequence[StepResult]
    values: Mapping[str, Any]

    def __getitem__(self, step: str) -> Any:
        return self.values[step]

    @property
    def failures(self) -> list[str]:
        return [failure for step in self.steps for failure in step.failures]

    def _data(self) -> Any:
        steps = {step.name: step.data() for step in self.steps}
        return {
            "flow": self.flow,
            "parameters": self.parameters,
            "failures": self.failures,
            "steps": steps,
        }

    def blocks(self) -> Iterator[Block]:
        for step in self.steps:
            yield from step.blocks()


@dataclass(frozen=True, repr=False)
class Graph(Report):
    # What each step does and needs, in the order in which they run.
    steps: Mapping[str, tuple[str, Sequence[str]]]

    def _data(self) -> Any:
        return {
            "steps": {name: {"do": do, "needs": needs} for name, (do, needs) in self.steps.items()}
        }

    def blocks(self) -> Iterator[Block]:
        rows = [
            [drawing, name, does, f"from {', '.join(needs)}" * bool(needs)]
            for drawing, (name, (does, needs)) in zip(self._drawings(), self.steps.items())
        ]
        yield Grid([], rows, "<")
        yield Lines(["The flow is valid. Nothing was run."])

    def _drawings(self) -> Iterator[str]:
        """Each step has a lane, which runs down from it to the last step that needs it."""
        needs = [{need.partition(".")[0] for need in own} for _, own in self.steps.values()]
        last_use = {name: line for line, own in enumerate(needs) for name in own}
        lanes: list[str | None] = []
        for line, (name, own) in enumerate(zip(self.steps, needs)):
            feeding = [at for at, lane in enumerate(lanes) if lane in own]
            start = max(feeding, default=-1) + 1
            lanes.append(None)
            place = lanes.index(None, start)
            cells = []
            for at, lane in enumerate(lanes[: max(place + 1, len(lanes) - 1)]):
                is_crossed = bool(feeding) and feeding[0] <= at < place
                if lane in own:
                    joints = "└├" if at == feeding[0] else "┴┼"
                    mark = joints[last_use[str(lane)] > line]
                else:
                    mark = "●" if at == place else "│" if lane else "─" if is_crossed else " "
                cells.append(mark + ("─" if is_crossed else " "))
            lanes[place] = name
            lanes = [lane if last_use.get(str(lane), -1) > line else None for lane in lanes]
            while lanes and lanes[-1] is None:
                lanes.pop()
            yield "".join(cells)
