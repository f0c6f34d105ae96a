"""Plots and rank diagrams as SVG."""

import io
import itertools
import warnings
from collections.abc import Iterator
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from pukeko.core.display import COLOURS, shortened
from pukeko.reports.document import Plot, RankDiagram

# Users' text stays text: it is not read as mathematics, and the browser finds fonts for it.
STYLE = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "pukeko",
    "font.family": "sans-serif",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
DASHES = {"solid": "-", "dashed": "--", "dotted": ":"}
LONGEST_LABEL = 48


def strokes() -> Iterator[tuple[str, str]]:
    """A CSS line style and a colour for each series."""
    return itertools.cycle(itertools.product(DASHES, COLOURS[:6]))


def svg_of(block: Plot | RankDiagram) -> str:
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        figure = _plot(block) if isinstance(block, Plot) else _ranks(block)
        figure.savefig(
            text := io.StringIO(),
            format="svg",
            metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")),
        )
    return text.getvalue()


def _plot(plot: Plot) -> Any:
    figure = Figure((3.7, 3.2))
    axes = figure.add_axes((0.19, 0.15, 0.77, 0.75))
    if plot.guide:
        axes.plot(*plot.guide, color="#9aa5b1", linewidth=0.8)
    for (x, y), (dashes, colour) in zip(plot.series.values(), strokes()):
        axes.plot(
            x, y, DASHES[dashes], color=colour, linewidth=1.4, marker="." if plot.dots else ""
        )
    axes.set(
        xlabel=shortened(plot.x_title, LONGEST_LABEL), ylabel=shortened(plot.y_title, LONGEST_LABEL)
    )
    axes.set_title(plot.title, loc="left", fontweight="bold")
    axes.grid(color="#e4e7eb", linewidth=0.6)
    return figure


def _ranks(diagram: RankDiagram) -> Any:
    """A row for each model, best first. A bar joins those that cannot be told apart."""
    ranked = sorted(diagram.ranks.items(), key=lambda pair: pair[1])
    n, n_bars = len(ranked), len(diagram.cliques)
    figure = Figure((7.5, 1.2 + 0.24 * n + 0.12 * n_bars), layout="constrained")
    axes = figure.add_subplot()
    for line, (_, rank) in enumerate(ranked):
        axes.plot([0, rank, rank], [line, line, -1 - n_bars / 2], color="#9aa5b1", linewidth=0.7)
        axes.plot(rank, line, "o", color=COLOURS[0])
    for at, ends in enumerate(diagram.cliques):
        axes.plot(ends, [-0.8 - at / 2] * 2, color="#1f2933", linewidth=3, solid_capstyle="round")
    axes.set_yticks(range(n), [shortened(name, LONGEST_LABEL) for name, _ in ranked])
    axes.set(xlim=(0.8, n + 0.2), ylim=(n - 0.5, -1 - n_bars / 2), xticks=range(1, n + 1))
    axes.xaxis.tick_top()
    axes.tick_params(left=False)
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set_visible(True)
    title = f"Mean rank. A bar joins models within the critical difference, {diagram.width:.2f}"
    axes.set_title(title, loc="left", fontweight="bold", fontsize=9)
    return figure
