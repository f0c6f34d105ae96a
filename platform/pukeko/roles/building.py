"""From specs to components."""

from collections.abc import Sequence
from typing import Any

from sklearn.base import clone

from pukeko.core.declarations import COMPONENTS, Role
from pukeko.core.errors import SpecError
from pukeko.core.parameters import Parameter, checked_arguments
from pukeko.core.registry import registry
from pukeko.core.spec import Call, Chain, parse, written
from pukeko.roles.component import Component
from pukeko.roles.pipeline import pipeline_of


def build(spec: str | Call | Chain | Component, roles: Sequence[Role] = COMPONENTS) -> Any:
    """Make an unfitted component from a spec such as `"c45(confidence=0.1)"`, or copy one."""
    match parse(spec) if isinstance(spec, str) else spec:
        case Call() as call:
            component = _called(call, roles)
        case Chain(steps):
            component = chained(steps)
        case Component():
            component = clone(spec)
        case _:
            raise SpecError(f"Expected {roles[0].with_article} spec, not {written(spec)}.")
    if component.role not in roles:
        names = ", ".join(sorted(entry.name for entry in registry().entries(roles))[:8])
        raise SpecError(
            f"{component} is {component.role.with_article}, but {roles[0].with_article} is "
            f"needed here{f', such as {names}' if names else ''}."
        )
    component.check_parameters()
    return component


def chained(steps: Sequence[Any]) -> Component:
    return pipeline_of([build(step) for step in steps])


def parts_for(parameter: Parameter, value: Any, owner: str) -> Any:
    """Build the component, or the list of them, that is given for a parameter."""
    if value is None and parameter.default is None:
        return None
    if parameter.is_list != isinstance(value, list | tuple) or value in ([], ()):
        raise parameter.mismatch(value, owner)
    roles = parameter.about.roles
    return [build(item, roles) for item in value] if parameter.is_list else build(value, roles)


def _called(call: Call, roles: Sequence[Role]) -> Component:
    # A component of another role gets a better message than an unknown name does.
    entry = registry().get(call.name) or registry().find(call.name, roles)
    cls = entry.load()
    return cls(**checked_arguments(Call(entry.name, call.params), cls, _argument))


def _argument(parameter: Parameter, value: Any, owner: str) -> Any:
    if parameter.about.roles:
        return parts_for(parameter, value, owner)
    return parameter.checked(value, owner)
