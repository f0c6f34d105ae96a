"""The list of what is installed, and the description of one component."""

import inspect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pukeko.core.declarations import COMPONENTS, Handles, Role
from pukeko.core.parameters import Parameter, parameters_of
from pukeko.core.registry import Entry, Plugin
from pukeko.core.spec import written
from pukeko.reports.document import Block, Grid, Heading, Lines, Paragraph
from pukeko.reports.report import Report

HANDLED = {
    Handles.NUMERIC: "numeric columns",
    Handles.NOMINAL: "nominal columns",
    Handles.MISSING: "missing values",
    Handles.WEIGHTS: "row weights",
    Handles.MULTICLASS: "many classes",
}


@dataclass(frozen=True, repr=False)
class Catalogue(Report):
    entries: Sequence[Entry]
    notes: Sequence[str] = ()

    def _data(self) -> Any:
        return [_entry_data(entry) for entry in self.entries]

    def blocks(self) -> Iterator[Block]:
        for role in dict.fromkeys(entry.role for entry in self.entries):
            yield Heading(f"{role.words.capitalize()}s")
            own = [entry for entry in self.entries if entry.role is role]
            yield Grid([], [[entry.name, entry.declaration.summary] for entry in own], "<")
        if not self.entries:
            yield Paragraph("None is installed.")


@dataclass(frozen=True, repr=False)
class Plugins(Report):
    plugins: Sequence[Plugin]
    entries: Sequence[Entry]

    def _data(self) -> Any:
        return [
            {
                "name": own.name,
                "package": own.package,
                "version": own.version,
                "components": [
                    e.name for e in self.entries if (e.plugin, e.package) == (own.name, own.package)
                ],
                "error": own.failure or None,
            }
            for own in self.plugins
        ]

    def blocks(self) -> Iterator[Block]:
        rows = [
            [
                own["name"],
                own["package"],
                own["version"],
                f"Failed: {own['error']}" if own["error"] else ", ".join(own["components"]),
            ]
            for own in self._data()
        ]
        yield Grid(["Plugin", "Package", "Version", "Declares"], rows, "<")


@dataclass(frozen=True, repr=False)
class Description(Report):
    entry: Entry

    @property
    def _is_class(self) -> bool:
        return self.entry.role in (*COMPONENTS, Role.STEP)

    @property
    def parameters(self) -> list[Parameter]:
        return list(parameters_of(self.entry.load()).values()) if self._is_class else []

    @property
    def paragraphs(self) -> list[str]:
        text = self.entry.load().__doc__ if self._is_class else None
        text = inspect.cleandoc(text or self.entry.declaration.summary)
        return [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]

    @property
    def handles(self) -> list[str]:
        return [words for flag, words in HANDLED.items() if flag in self.entry.declaration.handles]

    def _data(self) -> Any:
        return _entry_data(self.entry) | {
            "description": "\n\n".join(self.paragraphs),
            "aliases": list(self.entry.declaration.aliases),
            "handles": self.handles,
            "parameters": [
                {
                    "name": parameter.name,
                    "takes": parameter.takes,
                    "required": not parameter.is_optional,
                    "default": parameter.default if parameter.is_optional else None,
                    "help": parameter.about.help,
                }
                for parameter in self.parameters
            ],
        }

    def blocks(self) -> Iterator[Block]:
        entry = self.entry
        yield Heading(f"{entry.name}: {entry.role.with_article}")
        yield from map(Paragraph, self.paragraphs)
        facts = {
            "Takes as they are": ", ".join(self.handles),
            "Also called": ", ".join(entry.declaration.aliases),
            "Plugin": f"{entry.plugin} {entry.package and f'({entry.package} {entry.version})'}",
        }
        yield Grid([], [fact for fact in facts.items() if fact[1]], "<")
        for parameter in self.parameters:
            default = f"={written(parameter.default)}" if parameter.is_optional else " (required)"
            takes = f"{parameter.about.help} Takes {parameter.takes}."
            yield Lines([parameter.name + default, f"    {takes.strip()}"])


def _entry_data(entry: Entry) -> dict[str, Any]:
    return {
        "name": entry.name,
        "role": entry.role,
        "plugin": entry.plugin,
        "summary": entry.declaration.summary,
    }
