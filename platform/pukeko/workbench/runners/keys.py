"""Names for work, which change whenever its result could."""

import functools
import hashlib
import importlib.metadata
import sys
import weakref
from pathlib import Path
from typing import Any

import numpy as np

from pukeko.core.registry import registry
from pukeko.data.fingerprint import fingerprint
from pukeko.data.schema import ColumnRole
from pukeko.data.table import Table
from pukeko.roles.component import Component

LIBRARIES = ("numpy", "scikit-learn", "scipy")

_known = weakref.WeakKeyDictionary[Any, str]()


def key_of(*parts: Any) -> str:
    """Hash tables, components that no one changes meanwhile, arrays and plain values."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, Table | Component):
            if part not in _known:
                _known[part] = _of_table(part) if isinstance(part, Table) else _of_component(part)
            part = _known[part]
        elif isinstance(part, np.ndarray):
            part = part.shape, hashlib.sha256(np.ascontiguousarray(part).data).digest()
        digest.update(f"{part!r},".encode())
    return digest.hexdigest()


def _of_table(table: Table) -> str:
    """Columns that are only carried along change no answer."""
    carried = (ColumnRole.ID, ColumnRole.IGNORED)
    used = table.changed(columns=tuple(c for c in table.columns if c.role not in carried))
    origins = table.origins.parents, table.origins.synthetic
    about = table.positive, table.costs, table.true_shares, table.seed
    return key_of(fingerprint(used), used.schema, *origins, *about)


def _of_component(component: Component) -> str:
    entries = component.entries()
    # A plugin's author changes its code far more often than its version.
    sources = {(entry.plugin, entry.package) for entry in entries}
    modules = [own.module for own in registry().plugins if (own.name, own.package) in sources]
    modules += [entry.load().__module__ for entry in entries]
    packages = {"pukeko", *(module.partition(".")[0] for module in modules)}
    versions = [(entry.name, entry.version) for entry in entries]
    return key_of(str(component), versions, _libraries(), *map(_of_code, sorted(packages)))


@functools.cache
def _libraries() -> list[str]:
    return [importlib.metadata.version(name) for name in LIBRARIES]


@functools.cache
def _of_code(package: str) -> str:
    start = Path(getattr(sys.modules.get(package), "__file__", None) or "")
    files = sorted(start.parent.rglob("*.py")) if start.name == "__init__.py" else [start]
    return key_of(*(hashlib.sha256(f.read_bytes()).digest() for f in files if f.is_file()))
