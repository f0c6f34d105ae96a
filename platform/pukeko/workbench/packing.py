"""Fitted state as JSON values and arrays, and back.

Numbers, text and lists stand for themselves. Anything else is an object of one key, which names
its kind.
"""

import dataclasses
import io
import math
import pickle
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import numpy as np

from pukeko.core.declarations import Role
from pukeko.core.errors import ModelFileError
from pukeko.core.monitor import note
from pukeko.core.parameters import parameters_of
from pukeko.core.registry import registry
from pukeko.core.storable import STORABLE
from pukeko.roles.component import Component
from pukeko.roles.pipeline import PIPELINES, Pipeline


class Packer:
    def __init__(self) -> None:
        self.members: dict[str, bytes] = {}
        # Dataclasses. Equal ones stand once, since every member of an ensemble has a schema.
        self.records: list[Any] = []
        self._places: dict[Any, int] = {}
        self._names = {cls: name for name, cls in STORABLE.items()}

    def pack(self, value: Any) -> Any:
        if isinstance(value, np.generic) and value.dtype.kind in "biufU":
            value = value.item()
        match value:
            case float() if not math.isfinite(value):
                return {"float": str(value)}
            case None | int() | float() | str():
                return value
            case list():
                return [self.pack(item) for item in value]
            case tuple() if type(value) is tuple:
                return {"tuple": self.pack(list(value))}
            case dict() if type(value) is dict:
                return {"dict": [self.pack(list(pair)) for pair in value.items()]}
            case np.ndarray() if value.dtype == object and value.ndim == 1:
                return {"objects": self.pack(value.tolist())}
            case np.ndarray() if not value.dtype.hasobject:
                file = io.BytesIO()
                np.save(file, value, allow_pickle=False)
                return {"array": self._member("npy", file.getvalue())}
            case Component():
                return {"component": self._component(value)}
        if type(value) in self._names:
            return {"record": self._record(value)}
        return {"pickle": self._pickled(value)}

    def _by_name(self, values: dict[str, Any]) -> dict[str, Any]:
        return {name: self.pack(value) for name, value in values.items()}

    def _member(self, ending: str, content: bytes) -> str:
        name = f"{len(self.members)}.{ending}"
        self.members[name] = content
        return name

    def _component(self, component: Component) -> dict[str, Any]:
        entry = component.entry()
        if not entry and not isinstance(component, Pipeline):
            raise ModelFileError(
                f"{type(component).__name__} cannot be saved, since no plugin declares it."
            )
        return {
            "name": component.spec_name(),
            "role": component.role,
            "package": PurePath(entry.package).name if entry else "",
            "state_version": component.state_version,
            # All of them, so that a default may change without changing a saved model.
            "parameters": self._by_name(component.get_params(deep=False)),
            "state": self._by_name(component.fitted_state()),
        }

    def _record(self, value: Any) -> int:
        try:
            hash(key := (type(value), value))
        except TypeError:
            key = object()  # type: ignore[assignment]
        if key not in self._places:
            fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
            self.records.append({"kind": self._names[type(value)], "fields": self._by_name(fields)})
            self._places[key] = len(self.records) - 1
        return self._places[key]

    def _pickled(self, value: Any) -> str:
        kind = type(value).__name__
        try:
            content = pickle.dumps(value)
        except Exception as error:
            raise ModelFileError(
                f"The model holds a {kind}, which cannot be saved: {error}"
            ) from None
        note(f"The model holds a {kind}, stored as a pickle, so the file opens only with --trust.")
        return self._member("pickle", content)


class Unpacker:
    def __init__(self, records: list[Any], read: Callable[[str], bytes], trust: bool) -> None:
        self._records = records
        self._built: dict[int, Any] = {}
        self._read = read
        # A member that could be named again and again would get round the limit on size.
        self._members_read: set[str] = set()
        self._trust = trust

    def unpack(self, packed: Any) -> Any:
        match packed:
            case list():
                return [self.unpack(item) for item in packed]
            case {"float": str(text)}:
                return float(text)
            case {"tuple": list(items)}:
                return tuple(self.unpack(items))
            case {"dict": list(pairs)}:
                return dict(self.unpack(pairs))
            case {"objects": list(items)}:
                return np.fromiter(self.unpack(items), object, len(items))
            case {"array": str(name)} if name not in self._members_read:
                self._members_read.add(name)
                return np.asarray(np.load(io.BytesIO(self._read(name)), allow_pickle=False))
            case {"component": dict(component)}:
                return self._component(component)
            case {"record": int(place)}:
                return self._record(place)
            case {"pickle": str(name)} if self._trust:
                return pickle.loads(self._read(name))
            case {"pickle": _}:
                raise ModelFileError(
                    "it holds a pickle, which can run any code. If you trust its maker, add "
                    "--trust (in Python, trust=True)."
                )
            case dict():
                raise ValueError(f"unknown entry {list(packed)[:3]}")
        return packed

    def _by_name(self, packed: dict[str, Any]) -> dict[str, Any]:
        return {name: self.unpack(value) for name, value in packed.items()}

    def _record(self, place: int) -> Any:
        if place not in self._built:
            record = self._records[place]
            self._built[place] = STORABLE[record["kind"]](**self._by_name(record["fields"]))
        return self._built[place]

    def _component(self, packed: dict[str, Any]) -> Component:
        cls, version = _class_of(packed), packed["state_version"]
        parameters = self._by_name(packed["parameters"])
        if version > cls.state_version or parameters.keys() - parameters_of(cls).keys():
            raise ModelFileError(f"its {packed['name']} is from a later release. Upgrade it.")
        component, state = cls(**parameters), self._by_name(packed["state"])
        if state and version < cls.state_version:
            state = cls._upgraded(state, version)
        vars(component).update(state)
        if component.fitted_state().keys() != state.keys():
            raise ValueError("fitted state has names that end in an underscore")
        component.check_parameters()
        if state:
            component.check_loaded()
        return component


def _class_of(packed: dict[str, Any]) -> Any:
    if packed["name"] == Pipeline.spec_name():
        return PIPELINES[Role(packed["role"])]
    if entry := registry().get(packed["name"]):
        return entry.load()
    source = registry().source_of(packed["package"])
    raise ModelFileError(f"it needs {packed['name']!r}, from {source}")
