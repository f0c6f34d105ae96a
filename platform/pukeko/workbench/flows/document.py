"""Reading a flow's file, and checking all that can be checked without its data."""

import contextlib
import graphlib
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pukeko.core.declarations import Role
from pukeko.core.errors import PukekoError, SpecError, listed, suggestion
from pukeko.core.files import PathLike, read_bytes
from pukeko.core.parameters import checked_arguments
from pukeko.core.registry import registry
from pukeko.core.spec import Call
from pukeko.data.formats.decoding import as_utf8
from pukeko.data.reading import Reading, Source
from pukeko.workbench.flows.placeholders import filled, with_settings
from pukeko.workbench.flows.step import Step

FORMAT_VERSION = 1
MAX_BYTES, MAX_STEPS = 2**20, 1000
SECTIONS = {"format": int, "title": str, "requires": list, "parameters": dict, "steps": dict}
STEP_NAME = re.compile(r"[^.]+")


@dataclass(frozen=True)
class Flow:
    path: Path
    text: str
    title: str
    parameters: dict[str, Any]
    # In the order in which they run: the file's, unless a step needs a later one.
    steps: dict[str, Step]

    def needs(self, name: str) -> list[str]:
        return list(dict.fromkeys(reference for reference, _ in self.steps[name].references()))


@contextlib.contextmanager
def located(path: PathLike, step: str | None = None) -> Iterator[None]:
    """Put the file and the step before the message of any error."""
    try:
        yield
    except PukekoError as error:
        place = f"{path}, step {step!r}" if step else path
        raise type(error)(f"{place}: {error}") from None


def load_flow(path: PathLike, settings: Mapping[str, Any]) -> Flow:
    content = read_bytes(path)
    with located(path):
        text, document = _parsed(content)
        registry().require(map(str, document.get("requires", ())))
        parameters = with_settings(document.get("parameters", {}), settings)
        title = str(filled(document.get("title", Path(path).stem), parameters))
    steps = {}
    for name, keys in document["steps"].items():
        with located(path, name):
            steps[name] = _step(name, keys, parameters)
    kinds = {
        part: kind for name, step in steps.items() for part, kind in step.products(name).items()
    }
    for name, step in steps.items():
        with located(path, name):
            for reference, wanted in step.references():
                _check_reference(reference, wanted, kinds)
    with located(path):
        return Flow(Path(path), text, title, parameters, {n: steps[n] for n in _in_order(steps)})


def _parsed(content: bytes) -> tuple[str, dict[str, Any]]:
    if len(content) > MAX_BYTES:
        raise SpecError(f"It is larger than the limit of {MAX_BYTES:,} bytes.")
    text = as_utf8(Source("It", content), Reading())[0].decode()
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        reason = "it nests too deeply" if isinstance(error, RecursionError) else error
        hint = " Put a path with backslashes in 'single quotes'." * ("escape" in str(error).lower())
        raise SpecError(f"It is not valid TOML: {reason}.{hint}") from None
    for key, value in document.items():
        if key not in SECTIONS:
            raise SpecError(f"A flow has no key {key!r}. {suggestion(key, SECTIONS)}")
        if not isinstance(value, SECTIONS[key]):
            example = {
                int: "format = 1",
                str: 'title = "Loans"',
                list: 'requires = ["a-package"]',
                dict: f"[{key}]",
            }[SECTIONS[key]]
            raise SpecError(f"Write {key!r} as in {example.replace('steps', 'steps.NAME')}.")
    if document.get("format", 1) > FORMAT_VERSION:
        raise SpecError(f"It has format {document['format']}, which needs a later pukeko.")
    if not 0 < len(document.get("steps", ())) <= MAX_STEPS:
        raise SpecError(
            f'A flow needs 1 to {MAX_STEPS:,} steps, such as [steps.loans] with do = "read".'
        )
    return text, document


def _step(name: str, keys: Any, parameters: Mapping[str, Any]) -> Step:
    if not STEP_NAME.fullmatch(name):
        raise SpecError("A step's name cannot be empty or hold a dot.")
    if not isinstance(keys, dict) or not isinstance(keys.get("do"), str):
        names = sorted(entry.name for entry in registry().entries([Role.STEP]))
        raise SpecError(f"It needs the key 'do', with one of {listed(names, len(names))}.")
    swept = keys["sweep"] if isinstance(keys.get("sweep"), dict) else ()
    arguments = filled(keys, parameters, later=swept)
    entry = registry().find(str(arguments.pop("do")), [Role.STEP])
    step = entry.load()(**checked_arguments(Call(entry.name, arguments), entry.load(), _unbuilt))
    step.check_parameters()
    return step


def _unbuilt(parameter: Any, value: Any, owner: str) -> Any:
    return value if parameter.about.roles else parameter.checked(value, owner)


def _check_reference(reference: str, wanted: tuple[str, ...], kinds: Mapping[str, str]) -> None:
    fitting = [name for name, kind in kinds.items() if kind in wanted]
    if reference in fitting:
        return
    advice = suggestion(reference, fitting)
    if reference in kinds:
        raise SpecError(f"It needs a {wanted[0]}, which {reference!r} does not give. {advice}")
    if parts := [name for name in fitting if name.startswith(f"{reference}.")]:
        raise SpecError(f"The step {reference!r} has parts. Choose from {listed(parts)}.")
    raise SpecError(f"No step called {reference!r} gives a {wanted[0]}. {advice}")


def _in_order(steps: Mapping[str, Step]) -> list[str]:
    needs = {
        n: {ref.partition(".")[0] for ref, _ in step.references()} for n, step in steps.items()
    }
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError as error:
        cycle = " > ".join(map(repr, error.args[1]))
        raise SpecError(f"These steps go round in a cycle: {cycle}.") from None
    order: dict[str, None] = {}
    while len(order) < len(steps):
        order[next(n for n in steps if n not in order and needs[n] <= order.keys())] = None
    return list(order)
