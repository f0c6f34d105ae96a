"""Writing a new plugin's folder."""

import importlib.resources
import keyword
import re
import string
from pathlib import Path

from pukeko.core.declarations import Role
from pukeko.core.errors import DataError, SpecError, suggestion
from pukeko.core.files import PathLike
from pukeko.core.registry import registry

# What each role's starting component handles, and how a command uses it.
STARTS = {
    Role.CLASSIFIER: ("Handles.NUMERIC | Handles.WEIGHTS | Handles.MULTICLASS", "-m {}"),
    Role.FILTER: ("Handles.ANY_TABLE & ~Handles.MISSING", "-m '{} | logistic'"),
    Role.RESAMPLER: ("Handles.ANY_TABLE", "-m '{} | logistic'"),
    Role.META_CLASSIFIER: ("Handles.ANY_TABLE", "-m '{}(base=c45)'"),
    Role.EVALUATOR: ("Handles.ANY_TABLE", "-m c45 --by {}"),
}


def new_plugin(folder: PathLike, role: str = "classifier") -> str:
    """Write an installable package with one working component, and return that one's name."""
    path, wanted = Path(folder), role.casefold().replace("-", "_")
    name = path.name.replace("-", "_")
    if wanted not in STARTS:
        raise SpecError(
            f"A new plugin cannot have the role {role!r}. {suggestion(role, map(str, STARTS))}"
        )
    if not re.fullmatch(r"[A-Za-z](\w*[^\W_])?", name, re.ASCII) or keyword.iskeyword(name):
        raise SpecError(f"A spec could not name {path.name!r}. Use letters, digits and _.")
    if (taken := registry().get(name)) or name in (own.name for own in registry().plugins):
        raise SpecError(
            f"The name {name!r} belongs to the plugin {taken.plugin if taken else name!r}."
        )
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise DataError(f"{path} exists already. Choose another name.")
    own, (handles, usage) = Role(wanted), STARTS[Role(wanted)]
    title = "".join(word[:1].upper() + word[1:] for word in name.split("_"))
    # The class must not hide a name that its file imports.
    title += "Component" * (title in re.findall(r"\w+", _template(own)) or keyword.iskeyword(title))
    words = {
        "name": name,
        "title": title,
        "role": own,
        "kind": own.with_article,
        "package": f"pukeko-{name}".replace("_", "-"),
        "handles": handles,
        "usage": usage.format(name),
        "summary": _template(own).split('"""')[1],
    }
    files = {
        "pyproject.toml": "pyproject",
        "README.md": "readme",
        f"pukeko_{name}/__init__.py": "declaration",
        f"pukeko_{name}/component.py": own,
        f"tests/test_{name}.py": "test",
    }
    try:
        for file, template in files.items():
            (path / file).parent.mkdir(parents=True, exist_ok=True)
            (path / file).write_text(
                string.Template(_template(template)).substitute(words), "utf-8"
            )
    except OSError as error:
        raise DataError(f"Cannot write {path}: {error.strerror}.") from None
    return name


def _template(name: str) -> str:
    return (importlib.resources.files("pukeko.workbench") / "templates" / f"{name}.txt").read_text(
        "utf-8"
    )
