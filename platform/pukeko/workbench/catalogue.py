"""Listing and describing what is installed."""

from pukeko.core.declarations import COMPONENTS, Role
from pukeko.core.errors import SpecError, suggestion
from pukeko.core.monitor import collected_notes, note
from pukeko.core.registry import registry
from pukeko.reports.catalogue import Catalogue, Description


def components(role: str | None = None) -> Catalogue:
    """List what specs can name, or all that has one role. No plugin's code is imported."""
    roles = COMPONENTS if role is None else (_role_named(role),)
    with collected_notes(relay=True) as notes:
        for plugin, reason in registry().failures.items():
            note(f"The plugin {plugin!r} failed to load: {reason}")
    entries = sorted(registry().entries(roles), key=lambda e: (roles.index(e.role), e.name))
    return Catalogue(entries, notes)


def describe(name: str) -> Description:
    """Say what a component does, and list its parameters."""
    entry = registry().get(name) or registry().get(name, list(Role))
    return Description(entry or registry().find(name))


def _role_named(name: str) -> Role:
    word = name.casefold().replace("-", "_").removesuffix("s")
    if word not in Role:
        raise SpecError(f"There is no role called {name!r}. {suggestion(name, map(str, Role))}")
    return Role(word)
