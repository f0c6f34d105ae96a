"""Plots in the terminal."""

import numpy as np
from rich.text import Text
from textual.app import ComposeResult
from textual.color import Color
from textual.containers import Vertical
from textual.widgets import Static
from textual_plotext import PlotextPlot

from pukeko.explorer.widgets.text import colour, legend, plain
from pukeko.reports.document import Plot

GUIDE = (128, 128, 128)


class Chart(Vertical, can_focus=True):
    """Titles and the legend are drawn here, since plotext would garble wide letters."""

    ALLOW_MAXIMIZE = True

    plot: Plot | None = None

    def compose(self) -> ComposeResult:
        yield Static(classes="above")
        yield PlotextPlot()
        yield Static(classes="below")

    def show(self, plot: Plot | None, otherwise: str = "", *, joined: bool = True) -> None:
        self.plot, canvas = plot, self.query_one(PlotextPlot)
        above, below = self.query(Static).filter(".above, .below")
        canvas.plt.clear_figure()
        canvas.display = plot is not None
        above.update(plain(plot.y_title if plot else otherwise, "dim"))
        below.update(
            Text("\n").join([plain(plot.x_title, "dim"), legend(plot.series)]) if plot else ""
        )
        if plot is None:
            return
        canvas.plt.yfrequency(5)
        if plot.guide:
            canvas.plt.plot(*map(list, plot.guide), marker="braille", color=GUIDE)
        for index, points in enumerate(plot.series.values()):
            # A gap would crash plotext.
            x, y = np.array(points, float)[:, np.isfinite(points).all(axis=0)].tolist()
            draw = canvas.plt.plot if joined else canvas.plt.scatter
            if x:
                draw(x, y, marker="braille", color=Color.parse(colour(index)).rgb)
        canvas.refresh()
