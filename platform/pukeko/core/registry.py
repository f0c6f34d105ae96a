"""Finds installed plugins and looks their declarations up by name."""

import functools
import importlib.metadata
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import pluggy

from pukeko.core.declarations import COMPONENTS, Declaration, Role
from pukeko.core.errors import SpecError, suggestion
from pukeko.core.hooks import PROJECT, Hooks


@dataclass(frozen=True)
class Entry:
    """A declaration, with the role that its hook gave it and the plugin that made it."""

    declaration: Declaration
    role: Role
    plugin: str
    package: str = ""
    version: str = ""

    @property
    def name(self) -> str:
        return self.declaration.name

    def load(self) -> Any:
        try:
            return self.declaration.load()
        except Exception as error:
            raise SpecError(
                f"The plugin {self.plugin!r} could not load {self.name}: "
                f"{type(error).__name__}: {error}"
            ) from error


class Registry:
    def __init__(self) -> None:
        self._manager = pluggy.PluginManager(PROJECT)
        self._manager.add_hookspecs(Hooks)
        self._entries: list[Entry] = []
        # Why a plugin could not be used, by its name. One bad plugin must not stop the rest.
        self.failures: dict[str, str] = {}

    def load_installed(self) -> None:
        # Our own plugins go first, so that a stranger's cannot take over one of their names.
        points = importlib.metadata.entry_points(group=PROJECT)
        sources = {dist: (dist.name, dist.version) for dist in {p.dist for p in points} if dist}
        packaged = [(point, *sources[point.dist]) for point in points if point.dist]
        for point, package, version in sorted(packaged, key=lambda p: (p[1] != PROJECT, p[1])):
            try:
                self.add(point.load(), point.name, package, version)
            except Exception as error:
                self.failures[point.name] = f"{type(error).__name__}: {error}"

    def add(self, plugin: object, name: str, package: str = "", version: str = "") -> None:
        """Register a module or object that implements hooks: all of it, or none."""
        key = f"{package}/{name}"
        entries_before = list(self._entries)
        try:
            self._manager.register(plugin, key)
            self._manager.check_pending()
            for role in Role:
                for hook in getattr(self._manager.hook, f"pukeko_{role}s").get_hookimpls():
                    if hook.plugin is plugin:
                        for declaration in hook.function() or ():
                            self._admit(Entry(declaration, role, name, package, version))
        except Exception:
            self._entries = entries_before
            if self._manager.get_plugin(key) is plugin:
                self._manager.unregister(name=key)
            raise

    def remove(self, name: str, package: str = "") -> None:
        self._manager.unregister(name=f"{package}/{name}")
        self._entries = [e for e in self._entries if (e.plugin, e.package) != (name, package)]

    def _admit(self, entry: Entry) -> None:
        namespace = COMPONENTS if entry.role in COMPONENTS else (entry.role,)
        for other in self._entries:
            if other.name == entry.name and other.role in namespace:
                raise SpecError(f"The name {entry.name!r} belongs to the plugin {other.plugin!r}.")
        self._entries.append(entry)

    def entries(self, roles: Collection[Role] = COMPONENTS) -> list[Entry]:
        return [entry for entry in self._entries if entry.role in roles]

    def get(self, name: str, roles: Collection[Role] = COMPONENTS) -> Entry | None:
        """Look up a name, then an alias, in any letter case."""
        entries = self.entries(roles)
        folded = name.casefold()
        by_name = [e for e in entries if e.name.casefold() == folded]
        by_alias = [e for e in entries if folded in map(str.casefold, e.declaration.aliases)]
        return next(iter(by_name + by_alias), None)

    def find(self, name: str, roles: Collection[Role] = COMPONENTS) -> Entry:
        if entry := self.get(name, roles):
            return entry
        names = sorted(entry.name for entry in self.entries(roles))
        noun = "component" if len(roles) > 1 else next(iter(roles)).words
        broken = "".join(
            f" The plugin {plugin!r} failed to load ({why})."
            for plugin, why in self.failures.items()
        )
        raise SpecError(f"There is no {noun} called {name!r}. {suggestion(name, names)}{broken}")

    def entry_of(self, cls: type) -> Entry | None:
        return next((entry for entry in self._entries if entry.declaration.declares(cls)), None)


@functools.cache
def registry() -> Registry:
    """The installed plugins, found on first use."""
    installed = Registry()
    installed.load_installed()
    return installed
