"""The installed components, each with why it cannot take a table, if it cannot."""

from collections.abc import Collection
from dataclasses import dataclass

from pukeko.core.declarations import Role
from pukeko.core.errors import reason_for
from pukeko.core.monitor import collected_notes
from pukeko.core.parameters import parameters_of
from pukeko.core.registry import Entry, registry
from pukeko.data.table import Table
from pukeko.roles.learner import Learner


@dataclass(frozen=True)
class Choice:
    entry: Entry
    obstacle: str = ""
    needs_parameters: bool = False

    def likeness(self, words: str) -> int | None:
        """How well it answers a search, with 0 the best. None is not at all."""
        words, about = words.casefold().strip(), self.entry.declaration
        names = [name.casefold() for name in (about.name, *about.aliases)]
        text = " ".join([*names, about.summary.casefold(), self.entry.role.words])
        tests = (
            words in names,
            names[0].startswith(words),
            words in names[0],
            all(w in text for w in words.split()),
        )
        return tests.index(True) if any(tests) else None


def choices_for(roles: Collection[Role], table: Table | None, kind: type = object) -> list[Choice]:
    """Those that can take the table come first."""
    found = []
    for entry in registry().entries(roles):
        try:
            if not issubclass(cls := entry.load(), kind):
                continue
            needs_nothing = all(own.is_optional for own in parameters_of(cls).values())
            if table is not None and issubclass(cls, Learner) and needs_nothing:
                with collected_notes():
                    cls().check_table(table)
            found.append(Choice(entry, needs_parameters=not needs_nothing))
        except Exception as error:
            found.append(Choice(entry, reason_for(error)))
    return sorted(
        found, key=lambda c: (bool(c.obstacle), list(roles).index(c.entry.role), c.entry.name)
    )
