"""A spec as a list of fields, from the parameters' declarations, and back."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pukeko.core.declarations import Role
from pukeko.core.errors import SpecError
from pukeko.core.parameters import Parameter, parameters_of
from pukeko.core.registry import registry
from pukeko.core.spec import Call, Chain, parse, parse_value, written

# Parameters' names, and positions in a pipeline or a list.
type Place = tuple[str | int, ...]


@dataclass(frozen=True)
class FormField:
    """With no parameter, it is the heading of a component within a pipeline or a list."""

    place: Place
    label: str
    help: str
    depth: int
    parameter: Parameter | None = None
    # Empty where the parameter is left at its default.
    text: str = ""

    @property
    def default(self) -> str:
        own = self.parameter
        return _shown(_default_of(own), own) if own and own.is_optional else "required"

    @property
    def choices(self) -> list[str]:
        return (
            [_shown(choice, self.parameter) for choice in self.parameter.choices]
            if self.parameter
            else []
        )

    @property
    def roles(self) -> tuple[Role, ...]:
        return self.parameter.about.roles if self.parameter else ()


def fields_of(spec: str) -> list[FormField]:
    return list(_fields(parse(spec), (), 0))


def with_text(spec: str, field: FormField, text: str) -> str:
    """Give the spec with one field changed. No text, or the default's, leaves the parameter out."""
    assert field.parameter
    text = text.strip()
    if not text or text == field.default:
        return str(_replaced(parse(spec), field.place, _ABSENT))
    return str(_replaced(parse(spec), field.place, _typed(text, field.parameter)))


def with_component(spec: str, field: FormField, name: str) -> str:
    """Put a component in a field, or add it to the field's list."""
    if field.parameter and field.parameter.is_list:
        name = written([*parse_value(field.text or field.default), Call(name)])
    return with_text(spec, field, name)


_ABSENT = object()


def _fields(value: Any, place: Place, depth: int) -> Iterator[FormField]:
    if isinstance(value, Chain | list):
        for index, part in enumerate(value.steps if isinstance(value, Chain) else value):
            if isinstance(part, Call):
                entry = registry().find(part.name)
                yield FormField((*place, index), entry.name, entry.declaration.summary, depth)
            yield from _fields(part, (*place, index), depth + isinstance(part, Call))
    elif isinstance(value, Call):
        for name, parameter in _parameters(value).items():
            text = _shown(value.params[name], parameter) if name in value.params else ""
            about = f"{parameter.about.help} Takes {parameter.takes}."
            yield FormField((*place, name), name, about, depth, parameter, text)
            if parameter.about.roles:
                yield from _fields(_value_in(value, name), (*place, name), depth + 1)


def _parameters(call: Call) -> dict[str, Parameter]:
    return parameters_of(registry().find(call.name).load())


def _value_in(call: Call, name: str) -> Any:
    return call.params[name] if name in call.params else _default_of(_parameters(call)[name])


def _default_of(parameter: Parameter) -> Any:
    value = parameter.default
    if not parameter.about.roles or not isinstance(value, str | list | tuple):
        return value
    return parse(value) if isinstance(value, str) else [parse(spec) for spec in value]


def _replaced(value: Any, place: Place, new: Any) -> Any:
    if not place:
        return new
    step, rest = place[0], place[1:]
    if isinstance(step, str):
        own = _replaced(_value_in(value, step), rest, new)
        params = value.params | {step: own}
        if own is _ABSENT or (rest and own == _default_of(_parameters(value)[step])):
            del params[step]
        return Call(value.name, params)
    parts = list(value.steps if isinstance(value, Chain) else value)
    parts[step] = _replaced(parts[step], rest, new)
    return Chain(tuple(parts)) if isinstance(value, Chain) else parts


def _shown(value: Any, parameter: Parameter | None) -> str:
    """Text goes without its quotes, wherever it reads back the same."""
    is_bare = isinstance(value, str) and parameter and value and _typed(value, parameter) == value
    return value if is_bare else written(value)


def _typed(text: str, parameter: Parameter) -> Any:
    """What was typed, as a value if the parameter takes that value, and else as text."""
    try:
        value = parse_value(text)
        return value if parameter.about.roles else parameter.checked(value, "it")
    except SpecError:
        if parameter.about.roles:
            raise
    try:
        return parameter.checked(text, "it")
    except SpecError:
        return parameter.checked(parse_value(text), "this component")
