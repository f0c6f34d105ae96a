"""Checking a flow against its data, and running it."""

import contextlib
import os
import shlex
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pukeko.core.errors import DataError, counted
from pukeko.core.files import PathLike
from pukeko.core.monitor import check_cancelled, note
from pukeko.core.threads import threads
from pukeko.data.table import Table
from pukeko.evaluation.running import Runner
from pukeko.reports.flow import Graph, Run, StepResult
from pukeko.workbench.flows.document import Flow, load_flow, located
from pukeko.workbench.flows.sketch import Sketch
from pukeko.workbench.flows.step import OUTPUT, CheckFailed, Context, Step
from pukeko.workbench.runners.cluster import ClusterRunner
from pukeko.workbench.runners.processes import ProcessRunner
from pukeko.workbench.runners.store import Store, StoredRunner

STORE = ".pukeko-cache"


def run(
    path: PathLike,
    parameters: Mapping[str, Any] | None = None,
    *,
    dry_run: bool = False,
    cache: PathLike | None = None,
    fresh: bool = False,
    cluster: str | None = None,
    jobs: int | None = None,
    on_step: Callable[[StepResult], None] = lambda result: None,
) -> Run | Graph:
    """Check a whole flow, then run it. See `failures` on the result, and index it by step.

    Finished work is kept in `cache`, by default beside the flow. `fresh` does it all again.
    """
    flow = load_flow(path, parameters or {})
    settings = [f"--set {shlex.quote(f'{k}={v}')}" for k, v in (parameters or {}).items()]
    command = " ".join(["pukeko run", shlex.quote(flow.path.name), *settings])
    store = Store(cache or flow.path.parent / STORE, fresh=fresh)
    context = Context(
        flow.path.parent, store, Runner(), [command, "", *flow.text.splitlines()], flow.title
    )
    with threads(jobs):
        _check_files(flow, context)
        for name, step in flow.steps.items():
            with located(path, name):
                _rehearse(name, step, context)
        if dry_run:
            return Graph({n: (step.spec_name(), flow.needs(n)) for n, step in flow.steps.items()})
        with ClusterRunner(cluster) if cluster else ProcessRunner() as runner:
            context.runner = StoredRunner(store, runner)
            results = _run_steps(flow, context, on_step)
    if store.reused:
        note(f"Reused {len(store.reused):,} of {counted(len(store.reused + store.made), 'fit')}.")
    return Run(str(path), flow.parameters, results, context.values)


def _check_files(flow: Flow, context: Context) -> None:
    """No file is written twice, or both read and written."""
    uses = {flow.path.resolve(): ("the flow itself", False)}
    for name, step in flow.steps.items():
        with located(flow.path, name):
            for file, kinds in step.references(files=True):
                is_written = kinds[0] == OUTPUT
                for found in [context.path(file)] if is_written else context.paths(file):
                    place = Path(found).resolve()
                    user, was_written = uses.get(place, ("", False))
                    if user and (is_written or was_written):
                        raise DataError(
                            f"{file} is also {user}. Write to another file, or take what a step "
                            "gives by the step's name."
                        )
                    if is_written and os.path.isdir(place):
                        raise DataError(f"Cannot write {found}: it is a folder.")
                    verb = "written" if is_written else "read"
                    uses[place] = f"{verb} by the step {name!r}", is_written


def _rehearse(name: str, step: Step, context: Context) -> None:
    context.step = name
    if step.only_reads:
        context.values[name] = value = step.run(context)
        sketch = Sketch(value if isinstance(value, Table) else None, source=(name,))
    else:
        inputs = [context.sketches[reference] for reference, _ in step.references()]
        leaks = (own.seen_by for own in inputs if own.seen_by)
        sketch = step.rehearse(context) or Sketch(seen_by=next(leaks, None))
    tables = [part for part, kind in step.products(name).items() if kind == "table"]
    for part in step.products(name):
        is_division = len(tables) > 1 and bool(sketch.source)
        context.sketches[part] = (
            replace(sketch, source=(*sketch.source, part)) if is_division else sketch
        )


def _run_steps(
    flow: Flow, context: Context, on_step: Callable[[StepResult], None]
) -> list[StepResult]:
    results = []
    for name, step in flow.steps.items():
        check_cancelled()
        context.step, context.said, failure = name, [], None
        with located(flow.path, name):
            try:
                _run_step(name, step, context)
            except CheckFailed as error:
                failure = str(error)
        results.append(
            StepResult(name, step.spec_name(), context.values.get(name), context.said, failure)
        )
        on_step(results[-1])
        if failure:
            break
    return results


def _run_step(name: str, step: Step, context: Context) -> None:
    outputs = [
        context.path(file) for file, kinds in step.references(files=True) if kinds[0] == OUTPUT
    ]
    for output in outputs:
        # If the folder cannot be made, writing says so.
        with contextlib.suppress(OSError):
            Path(output).parent.mkdir(parents=True, exist_ok=True)
    if not step.only_reads:
        value = step.run(context)
        parts = [value] if isinstance(step.gives, str) else [value[part] for part in step.gives]
        context.values |= dict(zip(step.products(name), parts))
    context.said += [f"Wrote {output}." for output in outputs]
