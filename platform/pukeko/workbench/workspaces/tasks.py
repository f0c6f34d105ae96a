"""What was done, in a form that can be repeated: as a command, or as a flow."""

import os
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import tomli_w

from pukeko.core.files import PathLike, written_whole
from pukeko.core.registry import registry
from pukeko.core.storable import storable
from pukeko.data.files import SAMPLE_PREFIX
from pukeko.data.table import Table
from pukeko.workbench.catalogue import packages_behind
from pukeko.workbench.reading import read


@storable("dataset")
@dataclass(frozen=True)
class Dataset:
    """A file, and the options of `read`."""

    source: str
    options: dict[str, Any] = field(default_factory=dict)

    def read(self) -> Table:
        return read(self.source, **self.options)

    def changed(self, **options: Any) -> "Dataset":
        merged = self.options | options
        return replace(
            self, options={k: v for k, v in merged.items() if v not in (None, (), [], {})}
        )

    def seen_from(self, folder: Path) -> "Dataset":
        """With a path that is relative to another folder."""
        if self.source.startswith(SAMPLE_PREFIX):
            return self
        return replace(self, source=Path(os.path.relpath(self.source, folder)).as_posix())

    def found_from(self, folder: Path) -> "Dataset":
        if self.source.startswith(SAMPLE_PREFIX):
            return self
        return replace(self, source=os.path.normpath(folder / self.source))

    def arguments(self) -> Iterator[str]:
        yield self.source
        for name, value in self.options.items():
            if name == "costs":
                yield from (str(word) for cost in value for word in ("--cost", *cost))
            elif name == "types":
                for column, kind in value.items():
                    is_order = not isinstance(kind, str)
                    yield from (
                        ("--order", column, ",".join(kind))
                        if is_order
                        else ("--type", column, kind)
                    )
            elif name == "outcomes":
                for outcome, values in value.items():
                    yield from ("--outcome", outcome, ",".join(values))
            elif name == "header":
                yield "--header" if value else "--no-header"
            else:
                for each in value if isinstance(value, list | tuple) else [value]:
                    yield from (f"--{name}", str(each))


@storable("task")
@dataclass(frozen=True)
class Task:
    verb: str
    dataset: Dataset
    specs: tuple[str, ...] = ()
    by: str | None = None

    def command(self) -> str:
        specs = [word for spec in self.specs for word in ("-m", spec)]
        by = ["--by", self.by] if self.by else []
        files = [
            word for own in registry().plugins if own.is_file for word in ("--plugin", own.package)
        ]
        return shlex.join(["pukeko", self.verb, *self.dataset.arguments(), *specs, *by, *files])

    def step(self, data: str) -> dict[str, Any]:
        keys: dict[str, Any] = {"do": self.verb, "data": data}
        if self.specs:
            keys.update(
                [("models", self.specs) if self.verb == "evaluate" else ("model", self.specs[0])]
            )
        return keys | ({"by": self.by} if self.by else {})


def save_flow(tasks: Sequence[Task], path: PathLike) -> None:
    steps: dict[str, Any] = {}
    datasets: list[Dataset] = []
    for number, task in enumerate(tasks, start=1):
        if task.dataset not in datasets:
            datasets.append(task.dataset)
        data = f"data_{datasets.index(task.dataset) + 1}".removesuffix("_1")
        own = task.dataset.seen_from(Path(path).parent)
        steps[data] = {"do": "read", "file": own.source, **own.options}
        steps[f"{task.verb}_{number}".removesuffix("_1")] = task.step(data)
        if task.verb == "transform":
            steps["write"] = {
                "do": "write",
                "data": "transform",
                "output": f"{Path(path).stem}-prepared.csv",
            }
    needed = packages_behind(spec for task in tasks for spec in (*task.specs, task.by) if spec)
    with written_whole(path) as file:
        tomli_w.dump(
            {"format": 1, **({"requires": needed} if needed else {}), "steps": _literal(steps)},
            file,
        )


def _literal(value: Any) -> Any:
    """Keep a user's `${` from being taken for a parameter."""
    match value:
        case str():
            return value.replace("${", "$${")
        case list() | tuple():
            return [_literal(item) for item in value]
        case dict():
            return {_literal(key): _literal(item) for key, item in value.items()}
    return value
