"""The parts that every report is made of, whatever it is rendered as."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    """Prose, which may be wrapped."""

    text: str


@dataclass(frozen=True)
class Lines:
    """Lines whose layout matters."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Grid:
    """A table of text. `align` is as for `aligned`."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str = "<>"


type Block = Heading | Paragraph | Lines | Grid
