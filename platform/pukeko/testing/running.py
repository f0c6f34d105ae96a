"""Finding the checks for a component or a plugin, and running them."""

import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pukeko.core.errors import SpecError, counted, reason_for
from pukeko.core.monitor import Cancelled, collected_notes, progress
from pukeko.core.plugin_files import load_plugin
from pukeko.core.registry import registry
from pukeko.reports.document import Block, Grid, Heading, Paragraph
from pukeko.reports.report import Report
from pukeko.testing.checks import CHECKS
from pukeko.testing.subject import CheckFailure, Subject


@dataclass(frozen=True)
class Check:
    """Call it. It raises `CheckFailure`, or returns a remark, which may be empty."""

    subject: Subject
    name: str

    def __str__(self) -> str:
        return f"{self.subject.entry.name}-{self.name}"

    def __call__(self) -> str:
        try:
            if excuse := self.subject.entry.load().excused_checks.get(self.name):
                return f"Excused: {excuse}"
            with collected_notes():
                return CHECKS[self.name][0](self.subject) or ""
        except (CheckFailure, Cancelled):
            raise
        except Exception as error:
            raise CheckFailure(f"It raised {reason_for(error)}{self._place(error)}") from error

    def _place(self, error: BaseException) -> str:
        """The last line of the plugin's own that the error passed through."""
        frames = [
            (f.f_globals.get("__name__", ""), f, n)
            for f, n in traceback.walk_tb(error.__traceback__)
        ]
        packages = {
            own.module for own in registry().plugins if own.name == self.subject.entry.plugin
        }
        own = [(f, n) for name, f, n in frames if name.partition(".")[0] in packages]
        return f" (at {own[-1][0].f_code.co_filename}, line {own[-1][1]})" if own else ""


def checks_for(name: str) -> list[Check]:
    """For a component's name or spec, or all that a plugin, a package or a .py file declares."""
    subjects = [Subject(spec) for spec in _specs_of(name)]
    return [
        Check(s, check) for s in subjects for check, (_, roles) in CHECKS.items() if s.role in roles
    ]


def _specs_of(name: str) -> list[str]:
    if name.endswith(".py"):
        name = load_plugin(name).package
    plugins = [
        own
        for own in registry().plugins
        if name.replace("-", "_") == own.name or name == own.package
    ]
    for own in plugins:
        if own.failure:
            raise SpecError(f"The plugin {own.name!r} failed to load: {own.failure}")
    sources = {(own.name, own.package) for own in plugins}
    if declared := [e.name for e in registry().entries() if (e.plugin, e.package) in sources]:
        return declared
    if not registry().get(name) and (Path(name) / "pyproject.toml").is_file():
        raise SpecError(
            f"The plugin in {name} is not installed. Run: pip install -e ./{Path(name).as_posix()}"
        )
    return [name]


@dataclass(frozen=True, repr=False)
class Findings(Report):
    # Each has the component, the check, whether it passed, and a message.
    results: Sequence[dict[str, Any]]

    @property
    def failures(self) -> list[dict[str, Any]]:
        return [own for own in self.results if not own["passed"]]

    def _data(self) -> Any:
        return {"passed": not self.failures, "checks": self.results}

    def blocks(self) -> Iterator[Block]:
        for component in dict.fromkeys(own["component"] for own in self.results):
            results = [own for own in self.results if own["component"] == component]
            yield Heading(component)
            rows = [
                [r["check"], "ok" if r["passed"] else "FAILED", r["message"] * r["passed"]]
                for r in results
            ]
            yield Grid([], rows, "<")
            yield from (
                Paragraph(f"{r['check']}: {r['message']}") for r in results if not r["passed"]
            )
        total = counted(len(self.results), "check")
        yield Paragraph(
            f"{len(self.failures)} of {total} failed." if self.failures else f"All {total} passed."
        )


def check_plugin(name: str) -> Findings:
    checks, results = checks_for(name), []
    with progress("Checking", len(checks)) as advance:
        for check in checks:
            try:
                passed, message = True, check()
            except CheckFailure as failure:
                passed, message = False, str(failure)
            about = {"component": check.subject.entry.name, "check": check.name}
            results.append(about | {"passed": passed, "message": message})
            advance(1)
    return Findings(results)
