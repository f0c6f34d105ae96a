"""`${name}` in a flow's values, and the values that `--set` gives the names."""

import re
import tomllib
from collections.abc import Collection, Mapping
from typing import Any

from pukeko.core.errors import SpecError, suggestion
from pukeko.core.spec import written

# `$${` stands for `${` itself.
PLACEHOLDER = re.compile(r"\$\$\{|\$\{([^{}]*)\}")


def filled(value: Any, names: Mapping[str, Any], later: Collection[str] = ()) -> Any:
    """Text that is only a placeholder takes the value's own type. Names in `later` stay."""

    def found(match: re.Match[str]) -> Any:
        if match[1] is None:
            return "${"
        if match[1] in later:
            return match[0]
        if match[1] not in names:
            advice = suggestion(match[1], [*names, *later])
            raise SpecError(f"There is no parameter called {match[1]!r}. {advice}")
        return names[match[1]]

    def as_text(match: re.Match[str]) -> str:
        return own if isinstance(own := found(match), str) else written(own)

    match value:
        case str() if whole := PLACEHOLDER.fullmatch(value):
            return found(whole)
        case str():
            return PLACEHOLDER.sub(as_text, value)
        case list():
            return [filled(item, names, later) for item in value]
        case dict():
            return {PLACEHOLDER.sub(as_text, k): filled(v, names, later) for k, v in value.items()}
    return value


def names_in(text: str) -> set[str]:
    return set(filter(None, PLACEHOLDER.findall(text)))


def with_settings(defaults: Mapping[str, Any], settings: Mapping[str, Any]) -> dict[str, Any]:
    """Text from a command line is read as whatever the default is."""
    values = dict(defaults)
    for name, given in settings.items():
        if name not in defaults:
            raise SpecError(f"There is no parameter called {name!r}. {suggestion(name, defaults)}")
        values[name] = _like(defaults[name], given, name) if isinstance(given, str) else given
    return values


def _like(default: Any, text: str, name: str) -> Any:
    if isinstance(default, str):
        return text
    if isinstance(default, list) and not text.lstrip().startswith("["):
        return [
            _like(default[0] if default else "", part.strip(), name) for part in text.split(",")
        ]
    try:
        value = tomllib.loads(f"value = {text.lower() if isinstance(default, bool) else text}")[
            "value"
        ]
    except (ValueError, RecursionError):
        value = None
    if type(value) is not type(default) and {type(value), type(default)} != {int, float}:
        raise SpecError(
            f"The parameter {name!r} needs a value like {written(default)}, not {text!r}."
        )
    return value
