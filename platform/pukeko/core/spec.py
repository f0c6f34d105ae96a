"""The spec language: a Python expression that is read with `ast` and never evaluated."""

import ast
import json
import math
import re
import warnings
from dataclasses import dataclass, field
from typing import Any

from pukeko.core.errors import SpecError
from pukeko.core.storable import storable

MAX_DEPTH = 50
MAX_LENGTH = 200_000
EXAMPLE = "c45(confidence=0.1)"


@storable("call")
@dataclass(frozen=True)
class Call:
    """A component's name with the parameters that were written."""

    name: str
    params: dict[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        arguments = ", ".join(f"{key}={written(value)}" for key, value in self.params.items())
        return f"{self.name}({arguments})" if arguments else self.name


@dataclass(frozen=True)
class Chain:
    """Two or more calls joined by `|`."""

    steps: tuple[Call, ...]

    def __str__(self) -> str:
        return " | ".join(map(str, self.steps))


type Spec = Call | Chain


def written(value: Any) -> str:
    """Write a parameter's value so that `parse` reads it back."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    match value:
        case str():
            return json.dumps(value, ensure_ascii=False)
        case list():
            return f"[{', '.join(map(written, value))}]"
        case tuple():
            return f"({', '.join(map(written, value))}{',' * (len(value) == 1)})"
        case dict():
            return f"{{{', '.join(f'{written(k)}: {written(v)}' for k, v in value.items())}}}"
    return str(value)


def parse(text: str) -> Spec:
    return _spec(_read(text), depth=0)


def parse_value(text: str) -> Any:
    """Read what may stand after a parameter's `=`."""
    return _value(_read(text), depth=0)


def _read(text: str) -> ast.expr:
    if not text.strip():
        raise SpecError(f"The spec is empty. Name a component, as in {EXAMPLE}.")
    if len(text) > MAX_LENGTH:
        raise SpecError(f"The spec is longer than the limit of {MAX_LENGTH:,} characters.")
    if weka := re.match(r"\s*(?:weka\.[\w.]*\.(\w+)|(\w+) +-[A-Za-z]+\b)", text):
        raise SpecError(
            f"That is Weka's notation. Write the name alone, or with parameters as in {EXAMPLE}. "
            f"'pukeko describe {weka[1] or weka[2]}' lists them."
        )
    try:
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            return _expression(text)
    except (RecursionError, MemoryError):
        raise _too_deep() from None
    except (SyntaxError, ValueError) as error:
        reason = getattr(error, "msg", str(error)).partition(" (detected")[0]
        raise SpecError(
            f"Cannot read the spec {_excerpt(text)}: {reason}. A spec looks like {EXAMPLE}."
        ) from None


def _expression(text: str) -> ast.expr:
    # Inside brackets a spec may run over several lines.
    source = f"({text}\n)" if "\n" in text else text.strip()
    return ast.parse(source, mode="eval").body


def _spec(node: ast.expr, depth: int) -> Spec:
    if depth > MAX_DEPTH:
        raise _too_deep()
    match node:
        case ast.Name(name):
            return Call(name)
        case ast.Call(ast.Name(name), positional, keywords):
            names = [keyword.arg for keyword in keywords]
            if positional or None in names:
                raise SpecError(
                    f"Give each parameter of {name} by name, as in {EXAMPLE}. "
                    f"'pukeko describe {name}' lists them."
                )
            if repeated := [key for key in names if names.count(key) > 1]:
                raise SpecError(f"The parameter {repeated[0]!r} of {name} is given twice.")
            return Call(name, {str(k.arg): _value(k.value, depth + 1) for k in keywords})
        case ast.BinOp(left, ast.BitOr(), right):
            parts = [_spec(side, depth + 1) for side in (left, right)]
            return Chain(sum((p.steps if isinstance(p, Chain) else (p,) for p in parts), ()))
    raise _not_allowed(node)


def _value(node: ast.expr, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise _too_deep()
    match node:
        case ast.Constant(None | bool() | int() | str() as constant):
            return constant
        case ast.Constant(float() as number) if math.isfinite(number):
            return number
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float()) as operand):
            return -_value(operand, depth)
        case ast.List(items):
            return [_value(item, depth + 1) for item in items]
        case ast.Tuple(items):
            return tuple(_value(item, depth + 1) for item in items)
        case ast.Dict(keys, values) if None not in keys:
            return {_key(k, depth + 1): _value(v, depth + 1) for k, v in zip(keys, values) if k}
    return _spec(node, depth)


def _key(node: ast.expr, depth: int) -> Any:
    match node:
        case ast.Name(word):
            return word
        case ast.Tuple(items):
            return tuple(_key(item, depth + 1) for item in items)
        case ast.Constant() | ast.UnaryOp():
            return _value(node, depth)
    raise _not_allowed(node)


def _not_allowed(node: ast.expr) -> SpecError:
    try:
        shown = _excerpt(ast.unparse(node))
    except RecursionError:
        return _too_deep()
    return SpecError(
        f"A spec cannot hold {shown} here. It takes names, calls with named parameters, "
        f"numbers, quoted text, lists, dicts and '|', as in {EXAMPLE}."
    )


def _too_deep() -> SpecError:
    return SpecError(f"The spec nests deeper than the limit of {MAX_DEPTH} levels.")


def _excerpt(text: str) -> str:
    return repr(text if len(text) <= 80 else text[:77] + "...")
