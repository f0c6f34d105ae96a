"""Finds installed plugins and looks their declarations up by name."""

import contextlib
import functools
import importlib.metadata
import keyword
import re
import sys
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import pluggy

from pukeko.core.declarations import COMPONENTS, Declaration, Role
from pukeko.core.errors import SpecError, nearest, reason_for, suggestion
from pukeko.core.hooks import HOOKS_VERSION, PROJECT, Hooks

OTHER_HOOKS = "It was written for another version of the hooks"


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
            with (
                contextlib.redirect_stdout(sys.stderr)
                if self.package != PROJECT
                else contextlib.nullcontext()
            ):
                found = self.declaration.load()
        except (Exception, SystemExit) as error:
            raise SpecError(
                f"The plugin {self.plugin!r} could not load {self.name}: {reason_for(error)}"
            ) from error
        if self.role in (*COMPONENTS, Role.STEP) and getattr(found, "role", None) is not self.role:
            raise SpecError(
                f"The plugin {self.plugin!r} declares {self.name} as {self.role.with_article}, but "
                "its class is not one. Use the hook that goes with its base class."
            )
        return found


@dataclass(frozen=True)
class Plugin:
    name: str
    # The distribution, or the path of a single file.
    package: str = ""
    version: str = ""
    module: str = ""
    # Why it could not be used.
    failure: str = ""

    @property
    def is_file(self) -> bool:
        return self.package.endswith(".py")


class Registry:
    def __init__(self) -> None:
        self._manager = pluggy.PluginManager(PROJECT)
        self._manager.add_hookspecs(Hooks)
        self._entries: list[Entry] = []
        self.plugins: list[Plugin] = []

    @property
    def failures(self) -> list[str]:
        return [
            f"The plugin {own.name!r}, of {own.package}, failed to load: {own.failure}"
            for own in self.plugins
            if own.failure
        ]

    def load_installed(self) -> None:
        # Our own plugins go first, so that a stranger's cannot take over one of their names.
        points = importlib.metadata.entry_points(group=PROJECT)
        sources = {dist: (dist.name, dist.version) for dist in {p.dist for p in points} if dist}
        packaged = [(point, *sources[point.dist]) for point in points if point.dist]
        for point, package, version in sorted(packaged, key=lambda p: (p[1] != PROJECT, p[1])):
            try:
                # What a plugin prints must not end up among the results.
                with contextlib.redirect_stdout(sys.stderr):
                    self.add(point.load(), point.name, package, version)
            except (Exception, SystemExit) as error:
                # One bad plugin must not stop the rest.
                self.plugins.append(Plugin(point.name, package, version, failure=reason_for(error)))

    def add(self, plugin: object, name: str, package: str = "", version: str = "") -> None:
        """Register a module or object that implements hooks: all of it, or none."""
        if (wanted := getattr(plugin, "pukeko_hooks_version", HOOKS_VERSION)) != HOOKS_VERSION:
            raise SpecError(
                f"It was written for version {wanted} of the hooks, not {HOOKS_VERSION}."
            )
        key, entries_before = f"{package}/{name}", list(self._entries)
        try:
            self._register(plugin, key)
            for role in Role:
                for hook in getattr(self._manager.hook, f"pukeko_{role}s").get_hookimpls():
                    if hook.plugin is plugin:
                        for declaration in hook.function() or ():
                            self._admit(Entry(declaration, role, name, package, version))
        except BaseException:
            self._entries = entries_before
            if self._manager.get_plugin(key) is plugin:
                self._manager.unregister(name=key)
            raise
        self.plugins.append(Plugin(name, package, version, getattr(plugin, "__name__", "")))

    def _register(self, plugin: object, key: str) -> None:
        hooks = [f"pukeko_{role}s" for role in Role]
        # pluggy's own check of this would go through every other plugin's hooks too.
        for name in dir(plugin):
            options = self._manager.parse_hookimpl_opts(plugin, name)
            if (
                options
                and not options["optionalhook"]
                and (options["specname"] or name) not in hooks
            ):
                raise SpecError(
                    f"{OTHER_HOOKS}: there is no hook {name!r}. {suggestion(name, hooks)}"
                )
        try:
            self._manager.register(plugin, key)
        except pluggy.PluginValidationError:
            raise SpecError(f"{OTHER_HOOKS}: these take no arguments.") from None

    def remove(self, name: str, package: str = "") -> None:
        self._manager.unregister(name=f"{package}/{name}")
        self._entries = [e for e in self._entries if (e.plugin, e.package) != (name, package)]
        self.plugins = [own for own in self.plugins if (own.name, own.package) != (name, package)]

    def _admit(self, entry: Entry) -> None:
        if not isinstance(entry.declaration, Declaration):
            raise SpecError(f"Its hook must return Declarations, not {entry.declaration!r}.")
        if not entry.name.isidentifier() or keyword.iskeyword(entry.name):
            raise SpecError(f"A spec could not name {entry.name!r}. Use letters, digits and _.")
        namespace = COMPONENTS if entry.role in COMPONENTS else (entry.role,)
        for other in self._entries:
            if other.role in namespace and other.name.casefold() == entry.name.casefold():
                raise SpecError(f"The name {entry.name!r} belongs to the plugin {other.plugin!r}.")
        self._entries.append(entry)

    def require(self, packages: Iterable[str]) -> None:
        """Raise unless the plugins of these packages, or of these files, are loaded."""
        for package in packages:
            own = [p for p in self.plugins if _plain(p.package) == _plain(package)]
            if not own or own[0].failure:
                raise SpecError(f"It needs {self.source_of(package)}")

    def source_of(self, package: str) -> str:
        """End a message about something that is missing with where to get it."""
        if package.endswith(".py"):
            return f"the file {PurePath(package).name}. Add --plugin with its path."
        failures = [
            p.failure for p in self.plugins if p.failure and _plain(p.package) == _plain(package)
        ]
        advice = f"It failed to load: {failures[0]}" if failures else "Install or upgrade it."
        return f"the package {package!r}. {advice}"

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
        advice = suggestion(name, names)
        if not nearest(name, names) and len(roles) > 1:
            advice = (
                "'pukeko list' has them all. If it is a plugin's, install that, or add --plugin."
            )
        broken = "".join(f" {failure}" for failure in self.failures)
        raise SpecError(f"There is no {noun} called {name!r}. {advice}{broken}")

    def entry_of(self, cls: type) -> Entry | None:
        return next((entry for entry in self._entries if entry.declaration.declares(cls)), None)


def _plain(package: str) -> str:
    return re.sub(r"[-_.]+", "-", PurePath(package).name).casefold()


@functools.cache
def registry() -> Registry:
    """The installed plugins, found on first use."""
    installed = Registry()
    installed.load_installed()
    return installed
