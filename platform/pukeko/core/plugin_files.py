"""A plugin that is one file, for quick trials. Only a file that is named is ever run."""

import contextlib
import importlib.util
import inspect
import re
import sys
import traceback
from pathlib import Path
from types import ModuleType

from pukeko.core.declarations import Declaration, Role
from pukeko.core.errors import SpecError, reason_for
from pukeko.core.files import PathLike, read_bytes
from pukeko.core.hooks import hookimpl
from pukeko.core.registry import Plugin, registry


def load_plugin(path: PathLike) -> Plugin:
    """Run a Python file and register it. Without hooks, its classes are the components."""
    file = Path(path).resolve()
    if known := [own for own in registry().plugins if own.package == str(file)]:
        return known[0]
    if file.suffix != ".py":
        raise SpecError(f"A plugin's file must end in .py, and {path} does not.")
    source, name = read_bytes(path), re.sub(r"\W", "_", file.stem)
    # It must not take the place of a library that is called the same.
    module = ModuleType(f"pukeko_file_{name}" if _is_taken(name, file) else name)
    module.__file__, sys.modules[module.__name__] = str(file), module
    try:
        with contextlib.redirect_stdout(sys.stderr):
            exec(compile(source, file, "exec"), vars(module))
        if not any(
            hasattr(value, "pukeko_impl")
            for value in vars(module).values()
            if inspect.isfunction(value)
        ):
            _declare_classes(module)
        registry().add(module, name, str(file))
    except (Exception, SystemExit) as error:
        del sys.modules[module.__name__]
        lines = [
            f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(file)
        ]
        place = f", at line {lines[-1]}" if lines else ""
        raise SpecError(f"The plugin {path} failed to load{place}: {reason_for(error)}") from None
    return registry().plugins[-1]


def _is_taken(name: str, file: Path) -> bool:
    if name in sys.modules:
        return True
    found = importlib.util.find_spec(name)
    return found is not None and found.origin != str(file)


def _declare_classes(module: ModuleType) -> None:
    by_role: dict[Role, list[Declaration]] = {}
    for name, cls in vars(module).items():
        is_own = inspect.isclass(cls) and cls.__module__ == module.__name__
        if (
            is_own
            and not name.startswith("_")
            and isinstance(role := getattr(cls, "role", None), Role)
        ):
            words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()
            summary = (cls.__doc__ or "").strip().partition("\n")[0]
            by_role.setdefault(role, []).append(Declaration(words, cls, summary, cls.handles()))
    if not by_role:
        raise SpecError(
            "It has no function with @hookimpl, and no class such as a Classifier or a Filter."
        )
    for role, declarations in by_role.items():
        setattr(module, f"pukeko_{role}s", hookimpl(lambda own=declarations: own))
