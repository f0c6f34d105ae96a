"""What all components share: a registered name, checked parameters and a spec."""

import contextlib
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

from sklearn.base import BaseEstimator

from pukeko.core.declarations import Handles, Role
from pukeko.core.errors import PukekoError, SpecError, suggestion
from pukeko.core.hooks import PROJECT
from pukeko.core.parameters import parameters_of
from pukeko.core.registry import Entry, registry
from pukeko.core.spec import Call, Spec, written

PATH_MARK = "__"
DRAWS_ROWS = {"weights": "It draws or divides rows at random, and a heavy row is one to a draw."}


class Component(BaseEstimator):
    role: ClassVar[Role]
    # Raise this when the fitted state changes shape, and translate the old one in `_upgraded`.
    state_version: ClassVar[int] = 1
    # The checks that cannot hold for it, ours or scikit-learn's, each with the reason.
    excused_checks: ClassVar[Mapping[str, str]] = {}
    # The parameters that it is checked with. The columns there are x0, x1 and so on.
    example: ClassVar[Mapping[str, Any]] = {}

    @classmethod
    def entry(cls) -> Entry | None:
        return registry().entry_of(cls)

    @classmethod
    def spec_name(cls) -> str:
        entry = cls.entry()
        return entry.name if entry else cls.__name__

    @classmethod
    def is_built_in(cls) -> bool:
        return (entry := cls.entry()) is not None and entry.package == PROJECT

    @classmethod
    def handles(cls) -> Handles:
        """What it was declared to take. An undeclared class is given only plain numbers."""
        entries = filter(None, map(registry().entry_of, cls.__mro__))
        declared = (entry.declaration.handles for entry in entries)
        return next(declared, Handles.NUMERIC | Handles.MULTICLASS)

    def spec(self) -> Spec:
        """The spec that builds this component, leaving out parameters at their defaults."""
        params = {}
        for name, parameter in parameters_of(type(self)).items():
            value, default = getattr(self, name), parameter.default
            if written(value) != written(default) and parameter.about.roles:
                value = _built(value, parameter.about.roles)
                default = _built(default, parameter.about.roles) if parameter.is_optional else None
            if written(value) != written(default):
                params[name] = value
        return Call(self.spec_name(), params)

    def __str__(self) -> str:
        return str(self.spec())

    def __or__(self, following: "Component | str") -> Any:
        return _building().chained([self, following])

    def __ror__(self, preceding: str) -> Any:
        return _building().chained([preceding, self])

    def check_parameters(self) -> None:
        """Raise `SpecError` for a bad value. Extend it to check parameters against each other."""
        for name, parameter in parameters_of(type(self)).items():
            if parameter.about.roles:
                self.fresh(name)
            else:
                parameter.checked(getattr(self, name), self.spec_name())

    def fresh(self, parameter: str) -> Any:
        """Build a new, unfitted copy of the component (or list of them) that a parameter names."""
        declared, value = parameters_of(type(self))[parameter], getattr(self, parameter)
        return _building().parts_for(declared, value, self.spec_name())

    def parts(self) -> dict[str, "Component"]:
        """The components within this one, by parameter path. Specs are built to reach them."""
        parts: dict[str, Component] = {}
        for name, parameter in parameters_of(type(self)).items():
            if parameter.about.roles:
                with contextlib.suppress(PukekoError):
                    parts |= named_parts(_built(getattr(self, name), parameter.about.roles), name)
        return parts

    def entries(self) -> list[Entry]:
        """The declarations of this component and of all within it."""
        found = [entry for part in self.parts().values() for entry in part.entries()]
        return [entry for entry in (self.entry(), *found) if entry]

    def columns_named(self) -> list[str]:
        """The columns that its own parameters name."""
        declared = parameters_of(type(self)).items()
        values = [getattr(self, n) for n, p in declared if "column" in p.about.refers_to]
        return _texts_in(values)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        params: dict[str, Any] = super().get_params(deep=False)
        for path, part in self.parts().items() if deep else ():
            params |= {f"{path}{PATH_MARK}{key}": v for key, v in part.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Set parameters by path. `base__confidence` reaches into a `base` given as a spec."""
        declared = parameters_of(type(self))
        for path in sorted(params, key=lambda path: path.count(PATH_MARK)):
            if path in declared:
                setattr(self, path, params[path])
                continue
            if path not in (valid := self.get_params()):
                raise SpecError(f"{self} has no parameter {path!r}. {suggestion(path, valid)}")
            for name, parameter in declared.items():
                if parameter.about.roles:
                    setattr(self, name, _built(getattr(self, name), parameter.about.roles))
            for prefix, part in self.parts().items():
                if path.startswith(prefix + PATH_MARK):
                    part.set_params(**{path.removeprefix(prefix + PATH_MARK): params[path]})
        return self

    def fitted_state(self) -> dict[str, Any]:
        """What was learned: the attributes that end in an underscore."""
        return {k: v for k, v in vars(self).items() if k.endswith("_") and not k.startswith("_")}

    @classmethod
    def _upgraded(cls, state: dict[str, Any], version: int) -> dict[str, Any]:
        """Translate fitted state that was saved under an earlier `state_version`."""
        raise NotImplementedError

    def _lacking(self, method: str) -> SpecError:
        return SpecError(f"The class of {self.spec_name()} must define the method {method}.")

    def check_loaded(self) -> None:
        self._check_state()

    def _check_state(self) -> None:
        """Raise `ValueError` if state read from a file could lead a kernel out of bounds."""


def named_parts(value: Any, prefix: str = "") -> dict[str, Component]:
    """Name a component by `prefix`, and those of a list by their spec names after it."""
    if isinstance(value, Component):
        return {prefix: value}
    parts, seen = {}, Counter[str]()
    for part in value or ():
        name = part.spec_name()
        seen[name] += 1
        name += f"_{seen[name]}" if seen[name] > 1 else ""
        parts[f"{prefix}{PATH_MARK}{name}" if prefix else name] = part
    return parts


def _texts_in(value: Any) -> list[str]:
    if isinstance(value, list | tuple):
        return [text for item in value for text in _texts_in(item)]
    return [value] if isinstance(value, str) else []


def _built(value: Any, roles: Sequence[Role]) -> Any:
    """Build the specs in a parameter's value. Components that are there already stay."""
    if isinstance(value, list | tuple):
        return [_built(item, roles) for item in value]
    is_ready = value is None or isinstance(value, Component)
    return value if is_ready else _building().build(value, roles)


def _building() -> Any:
    # Building makes pipelines, which are components, so it cannot be imported above.
    from pukeko.roles import building

    return building
