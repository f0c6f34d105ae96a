"""What a plugin says of a component, before any of its code is imported."""

import functools
import importlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from enum import Flag, StrEnum, auto
from typing import Any


class Role(StrEnum):
    """What a declared thing does. Each role has a hook, `pukeko_<role>s`."""

    FILTER = auto()
    RESAMPLER = auto()
    CLASSIFIER = auto()
    META_CLASSIFIER = auto()
    REGRESSOR = auto()
    EVALUATOR = auto()
    METRIC = auto()
    READER = auto()
    WRITER = auto()
    EXPORTER = auto()
    STEP = auto()

    @property
    def words(self) -> str:
        return self.value.replace("_", "-")

    @property
    def with_article(self) -> str:
        return f"{'an' if self.value[0] in 'aeiou' else 'a'} {self.words}"


PREPARERS = (Role.FILTER, Role.RESAMPLER)
CLASSIFIERS = (Role.CLASSIFIER, Role.META_CLASSIFIER)
MODELS = (*CLASSIFIERS, Role.REGRESSOR)
# The roles that specs can name. They share one set of names.
COMPONENTS = (*PREPARERS, *MODELS, Role.EVALUATOR)


class Handles(Flag):
    """What a component takes as it comes. The platform adapts or refuses the rest."""

    NOTHING = 0
    NUMERIC = auto()
    NOMINAL = auto()
    MISSING = auto()
    WEIGHTS = auto()
    MULTICLASS = auto()
    ANY_TABLE = NUMERIC | NOMINAL | MISSING | WEIGHTS | MULTICLASS


@dataclass(frozen=True)
class Declaration:
    """A name, where its code lives (`"module:Attribute"`, or the thing itself), and a summary."""

    name: str
    target: Any
    summary: str
    handles: Handles = Handles.NOTHING
    # Other names that find it: Weka's for a component, file endings for a format.
    aliases: Collection[str] = ()

    def load(self) -> Any:
        if not isinstance(self.target, str):
            return self.target
        module, _, attribute = self.target.partition(":")
        return getattr(importlib.import_module(module), attribute)

    def declares(self, cls: type) -> bool:
        return self.target is cls or self.target == f"{cls.__module__}:{cls.__qualname__}"


@dataclass(frozen=True)
class _Adapted(Declaration):
    defaults: Mapping[str, Any] = field(default_factory=dict)

    def load(self) -> Any:
        return self._component

    @functools.cached_property
    def _component(self) -> Any:
        # By name, since the core imports no layer above it.
        return importlib.import_module("pukeko.toolkit.foreign").component_for(self, super().load())

    def declares(self, cls: type) -> bool:
        return vars(cls).get("declaration") is self


def adapt(name: str, estimator: Any, summary: str, **defaults: Any) -> Declaration:
    """Declare a scikit-learn or imbalanced-learn class, as `"module:Class"`, with new defaults."""
    return _Adapted(name, estimator, summary, Handles.NUMERIC | Handles.MULTICLASS, (), defaults)


def lazy_classes(*declarations: Declaration) -> Callable[[str], Any]:
    """Make a plugin's module-level `__getattr__`, which imports a class on first use."""

    def load_class(name: str) -> Any:
        for declaration in declarations:
            if str(declaration.target).endswith(f":{name}"):
                return declaration.load()
        raise AttributeError(name)

    return load_class
