"""A parameter's type, range, default and help, read from the one place that states them."""

import functools
import inspect
import math
import numbers
import types
import typing
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pukeko.core.declarations import Role
from pukeko.core.errors import SpecError, listed, nearest, suggestion
from pukeko.core.spec import Call, written

REQUIRED = inspect.Parameter.empty
NOUNS = {
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    str: "text",
    types.NoneType: "None",
}


@dataclass(frozen=True)
class Param:
    """Annotates a constructor's parameter: `Annotated[float, Param("Help.", min=0)]`.

    `min` and `max` allow the bound itself; `above` and `below` do not. With `roles`, the
    value is a component of one of those roles, or its spec, or a list of them. `refers_to` says
    what its text names: a "column", or in a flow a file or what a step gives.
    """

    help: str
    min: float | None = None
    max: float | None = None
    above: float | None = None
    below: float | None = None
    roles: tuple[Role, ...] = ()
    refers_to: tuple[str, ...] = ()

    def allows(self, number: float) -> bool:
        return (
            (self.min is None or number >= self.min)
            and (self.max is None or number <= self.max)
            and (self.above is None or number > self.above)
            and (self.below is None or number < self.below)
        )

    @property
    def range(self) -> str:
        bounds = {
            "at least": self.min,
            "above": self.above,
            "at most": self.max,
            "below": self.below,
        }
        return " and ".join(f"{words} {at:,}" for words, at in bounds.items() if at is not None)


@typing.dataclass_transform(kw_only_default=True, eq_default=False)
def with_parameters[Class: type](cls: Class) -> Class:
    """Write a constructor that stores the annotated attributes, inherited ones included."""
    return dataclass(kw_only=True, eq=False, repr=False)(cls)  # type: ignore[return-value]


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Any
    default: Any
    about: Param

    @property
    def takes(self) -> str:
        """What a valid value is, in words."""
        if self.about.roles:
            spec = f"{self.about.roles[0].with_article} spec"
            return f"a list, each {spec}" if self.is_list else spec
        return " or ".join(_in_words(option, self.about.range) for option in _options(self.type))

    @property
    def is_optional(self) -> bool:
        return self.default is not REQUIRED

    @property
    def choices(self) -> list[Any]:
        """All the values that it takes, if they can be listed."""
        listable = {bool: (True, False), types.NoneType: (None,)}
        found = [listable.get(option) or _choices(option) for option in _options(self.type)]
        return [value for values in found for value in values] if all(found) else []

    @property
    def is_list(self) -> bool:
        return any(typing.get_origin(option) is list for option in _options(self.type))

    def checked(self, value: Any, owner: str) -> Any:
        """Return the value as the component should get it, or say what is wrong with it."""
        try:
            return _conformed(value, self.type, self.about)
        except _Mismatch:
            raise self.mismatch(value, owner) from None

    def mismatch(self, value: Any, owner: str) -> SpecError:
        choices = [str(c) for option in _options(self.type) for c in _choices(option)]
        match = nearest(str(value), choices)
        return SpecError(
            f"The parameter {self.name!r} of {owner} must be {self.takes}, not {written(value)}."
            + (f" Did you mean {match!r}?" if match else "")
        )


def parameters_of(cls: type) -> dict[str, Parameter]:
    return _declared_on(inspect.getattr_static(cls, "__init__"))


@functools.cache
def _declared_on(constructor: Any) -> dict[str, Parameter]:
    if constructor is object.__init__:
        return {}
    hints = typing.get_type_hints(constructor, include_extras=True)
    found = {}
    for name, parameter in list(inspect.signature(constructor).parameters.items())[1:]:
        hint, about = hints.get(name, Any), Param("")
        if typing.get_origin(hint) is Annotated:
            hint, *extras = typing.get_args(hint)
            about = next((extra for extra in extras if isinstance(extra, Param)), about)
        found[name] = Parameter(name, hint, parameter.default, about)
    return found


def checked_arguments(call: Call, cls: type, check: Callable[..., Any] | None = None) -> Any:
    """Give a call's arguments as `cls` should get them, or say what is wrong with them."""
    check = check or Parameter.checked
    arguments = {
        name: check(parameter_named(name, cls, call.name), value, call.name)
        for name, value in call.params.items()
    }
    for name, parameter in parameters_of(cls).items():
        if not parameter.is_optional and name not in arguments:
            raise SpecError(f"{call.name} needs the parameter {name!r}: {parameter.takes}.")
    return arguments


def given_options(options: Mapping[str, Any], function: Any, owner: str) -> dict[str, Any]:
    """Drop the options that are not set, and refuse those that `function` does not take."""
    signature = inspect.signature(function).parameters.values()
    known = [option.name for option in signature if option.kind is option.KEYWORD_ONLY]
    given = {name: value for name, value in options.items() if value is not None}
    for name in given.keys() - known:
        advice = f"It takes {listed(known)}." if known else "It takes none."
        raise SpecError(f"{owner} has no option {name!r}. {advice}")
    return given


def parameter_named(name: str, cls: type, owner: str) -> Parameter:
    parameters = parameters_of(cls)
    if name not in parameters:
        advice = suggestion(name, parameters) if parameters else "It takes none."
        if name in inspect.get_annotations(cls):
            advice = "Its class needs the decorator @with_parameters."
        raise SpecError(f"{owner} has no parameter {name!r}. {advice}")
    return parameters[name]


class _Mismatch(Exception):
    pass


def _options(hint: Any) -> tuple[Any, ...]:
    is_union = typing.get_origin(hint) in (typing.Union, types.UnionType)
    return typing.get_args(hint) if is_union else (hint,)


def _choices(hint: Any) -> tuple[Any, ...]:
    return typing.get_args(hint) if typing.get_origin(hint) is Literal else ()


def _in_words(hint: Any, bounds: str = "") -> str:
    if choices := _choices(hint):
        return " or ".join(map(written, choices))
    if hint in (int, float) and bounds:
        return f"{NOUNS[hint]} {'of ' * bounds.startswith('at')}{bounds}"
    container = typing.get_origin(hint) or hint
    if container in (list, tuple, dict):
        is_nested = any(typing.get_origin(own) is list for own in typing.get_args(hint))
        return f"a {container.__name__}" + " of lists" * is_nested
    return NOUNS.get(hint, "any value")


def _conformed(value: Any, hint: Any, about: Param) -> Any:
    for option in _options(hint):
        try:
            return _as(value, option, about)
        except _Mismatch:
            continue
    raise _Mismatch


def _as(value: Any, hint: Any, about: Param) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    container, inside = typing.get_origin(hint) or hint, typing.get_args(hint)
    if container in (str, Literal) and isinstance(value, Call) and not value.params:
        # Shells eat quotes, so a bare word counts as text where text is wanted.
        value = value.name
    if container is Literal:
        fits = any(type(value) is type(choice) and value == choice for choice in inside)
    elif container in (int, float):
        kind = numbers.Integral if container is int else numbers.Real
        fits = isinstance(value, kind) and not isinstance(value, bool)
        fits = fits and abs(value) < math.ldexp(1, 63 if container is int else 1023)
        fits = fits and about.allows(value)
    elif container is list and isinstance(value, list | tuple):
        return [_conformed(item, inside[0] if inside else Any, about) for item in value]
    elif container is dict and isinstance(value, dict):
        keys, values = inside or (Any, Any)
        return {
            _conformed(key, keys, Param("")): _conformed(item, values, about)
            for key, item in value.items()
        }
    else:
        fits = hint is Any or isinstance(value, container)
    if not fits:
        raise _Mismatch
    return value
