"""Listing and describing what is installed."""

from collections.abc import Iterable
from pathlib import PurePath

from pukeko.core.declarations import COMPONENTS, Role
from pukeko.core.errors import SpecError, suggestion
from pukeko.core.monitor import collected_notes, note
from pukeko.core.registry import registry
from pukeko.reports.catalogue import Catalogue, Description, Plugins


def components(role: str | None = None) -> Catalogue:
    """List what specs can name, or all that has one role. No plugin's code is imported."""
    roles = COMPONENTS if role is None else (_role_named(role),)
    with collected_notes(relay=True) as notes:
        for failure in registry().failures:
            note(failure)
    entries = sorted(registry().entries(roles), key=lambda e: (roles.index(e.role), e.name))
    return Catalogue(entries, notes)


def plugins() -> Plugins:
    """List the plugins with what each declares, and why any could not be used."""
    return Plugins(registry().plugins, registry().entries(list(Role)))


def packages_behind(specs: Iterable[str]) -> list[str]:
    """The packages and files, other than pukeko, that some specs need."""
    from pukeko.roles.building import build

    packages = {PurePath(entry.package).name for spec in specs for entry in build(spec).entries()}
    return sorted(packages - {"pukeko", ""})


def describe(name: str, role: str | None = None) -> Description:
    """Say what a component does, and list its parameters."""
    if role is not None:
        return Description(registry().find(name, [_role_named(role)]))
    entry = registry().get(name) or registry().get(name, list(Role))
    return Description(entry or registry().find(name))


def _role_named(name: str) -> Role:
    word = name.casefold().replace("-", "_").removesuffix("s")
    if word not in Role:
        raise SpecError(f"There is no role called {name!r}. {suggestion(name, map(str, Role))}")
    return Role(word)
