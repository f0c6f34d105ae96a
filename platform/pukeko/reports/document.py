"""The parts that every report is made of, whatever it is rendered as."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Heading:
    text: str
    is_major: bool = False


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


@dataclass(frozen=True)
class Bars:
    """A bar for each name, in parts by class. `weights` has shape (names, classes)."""

    names: Sequence[str]
    classes: Sequence[str]
    weights: Any


@dataclass(frozen=True)
class Plot:
    title: str
    x_title: str
    y_title: str
    # The x and y of each line, by name.
    series: Mapping[str, tuple[Any, Any]]
    # The line of a model that knows nothing, or of a perfect one.
    guide: tuple[Any, Any] | None = None
    dots: bool = False


@dataclass(frozen=True)
class Plots:
    """Plots of the same series, which share a legend."""

    plots: Sequence[Plot]


@dataclass(frozen=True)
class RankDiagram:
    ranks: Mapping[str, float]
    # The critical difference, and the runs of ranks that lie within it.
    width: float
    cliques: Sequence[tuple[float, float]]


@dataclass(frozen=True)
class Picture:
    title: str
    svg: str


@dataclass(frozen=True)
class Folded:
    """Detail that a reader opens when it is wanted."""

    title: str
    blocks: Sequence["Block"]


# Plain text leaves out all but the first four.
type Block = Heading | Paragraph | Lines | Grid | Bars | Plots | RankDiagram | Picture | Folded
