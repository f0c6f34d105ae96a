"""What a step of a flow is, and what it is given to work with."""

import glob
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pukeko.core.declarations import Role
from pukeko.core.errors import DataError, PukekoError
from pukeko.core.files import absence_of
from pukeko.core.parameters import Param, parameters_of
from pukeko.data.files import SAMPLE_PREFIX
from pukeko.evaluation.running import Runner
from pukeko.roles.component import Component
from pukeko.workbench.flows.sketch import Sketch
from pukeko.workbench.runners.store import Store

# What a parameter can refer to, besides what another step gives.
INPUT, OUTPUT = "file to read", "file to write"

TableStep = Annotated[str, Param("The step that gives the table.", refers_to=("table",))]
ModelStep = Annotated[str, Param("The step that gives the model.", refers_to=("model",))]
Output = Annotated[str, Param("The file to write.", refers_to=(OUTPUT,))]
MaybeOutput = Annotated[str | None, Param("A file to write it to.", refers_to=(OUTPUT,))]


class CheckFailed(PukekoError):
    """Ends a run, with an exit status of 1."""


@dataclass
class Context:
    folder: Path
    store: Store
    runner: Runner
    # The command and the text that repeat the run.
    recipe: list[str]
    title: str
    values: dict[str, Any] = field(default_factory=dict)
    # What is known of each table before any work.
    sketches: dict[str, Sketch] = field(default_factory=dict)
    # By evaluation: the specs of the models that a check would not have passed.
    barred: dict[str, set[str]] = field(default_factory=dict)
    # The name of the step that is being rehearsed or run.
    step: str = ""
    # Lines that the step has for the user.
    said: list[str] = field(default_factory=list)

    def __getitem__(self, reference: str) -> Any:
        return self.values[reference]

    def path(self, name: str) -> str:
        """Where a file that the flow names is."""
        if "\0" in name or not name:
            raise DataError(f"{name!r} is no name for a file.")
        return name if name.startswith(SAMPLE_PREFIX) else str(self.folder / name)

    def paths(self, pattern: str) -> list[str]:
        """The files to read that a name, or a pattern with * and ?, stands for."""
        path = self.path(pattern)
        if path.startswith(SAMPLE_PREFIX) or os.path.exists(path):
            return [path]
        if found := sorted(glob.glob(pattern, root_dir=self.folder)):  # noqa: PTH207
            return [self.path(name) for name in found]
        hint = " Paths are relative to the flow's file." * os.path.exists(pattern)
        raise DataError(f"{absence_of(Path(path))}{hint}")


class Step(Component):
    """Declare parameters as a component does, and implement `run`."""

    role = Role.STEP
    # The kind of thing that `run` returns, such as "table", "model" or "report". A step with
    # several parts maps their names to kinds, and returns a dict.
    gives: ClassVar[str | Mapping[str, str]] = "nothing"
    # Whether it only reads. Such a step runs while the flow is checked, so that columns are known.
    only_reads: ClassVar[bool] = False

    def run(self, flow: Context) -> Any:
        raise NotImplementedError

    def rehearse(self, flow: Context) -> Sketch | None:
        """Raise for what is sure to go wrong, without doing the work. Sketch a table it gives."""
        return None

    def references(self, *, files: bool = False) -> Iterator[tuple[str, tuple[str, ...]]]:
        """The steps, or else the files, that the parameters name, with what each may be."""
        for name, parameter in parameters_of(type(self)).items():
            kinds, value = parameter.about.refers_to, getattr(self, name)
            if kinds and value is not None and files == (kinds[0] in (INPUT, OUTPUT)):
                yield from ((each, kinds) for each in as_list(value))

    def products(self, name: str) -> dict[str, str]:
        """The kind of each thing that it gives, by what other steps call it."""
        if isinstance(self.gives, str):
            return {name: self.gives}
        return {f"{name}.{part}".removesuffix("."): kind for part, kind in self.gives.items()}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
