"""Marks the dataclasses that a model file may hold, under names that outlive their modules."""

from collections.abc import Callable

STORABLE: dict[str, type] = {}


def storable[Class: type](name: str) -> Callable[[Class], Class]:
    """Let a dataclass be part of fitted state. Loading calls it with its stored fields."""

    def mark(cls: Class) -> Class:
        STORABLE[name] = cls
        return cls

    return mark
