"""The pages of one run's results."""

from dataclasses import dataclass
from typing import Any, cast

from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.message import Message
from textual.widgets import Button, Input, Label, Select, Static, TabbedContent, TabPane

from pukeko.explorer.app import Explorer
from pukeko.explorer.panes.pane import Bar, Chooser
from pukeko.explorer.widgets.chart import Chart
from pukeko.explorer.widgets.rows import RowsView
from pukeko.explorer.widgets.slider import Slider
from pukeko.explorer.widgets.text import ReportView, plain
from pukeko.reports.cutoffs import Cutoffs
from pukeko.reports.document import Paragraph, Plot
from pukeko.reports.plots import plots_of
from pukeko.workbench.showing import show
from pukeko.workbench.workspaces.trial import Trial

WELCOME = "Pick a model on the left, or type its spec above, and press Run."


class Curves(Vertical):
    """One of several plots."""

    plots: list[Plot]

    def compose(self) -> ComposeResult:
        yield Bar(Label("Plot"), Chooser("plot"))
        yield Chart()

    def show(self, plots: list[Plot]) -> None:
        self.plots, chooser = plots, self.query_one(Chooser)
        titles = [plot.title for plot in plots] or [""]
        chooser.offer(titles, chooser.value if chooser.value in titles else titles[0])
        self._draw()

    @on(Select.Changed)
    def _draw(self) -> None:
        chosen = next((p for p in self.plots if p.title == self.query_one(Chooser).value), None)
        self.query_one(Chart).show(chosen, "There is nothing to plot.")


class Results(Vertical):
    """A page is worked out when it is first looked at."""

    @dataclass
    class CutoffChosen(Message):
        spec: str
        cutoff: float

    trial: Trial | None = None
    cutoffs: Cutoffs | None = None

    def compose(self) -> ComposeResult:
        with TabbedContent():
            yield TabPane("Metrics", ReportView(Paragraph(WELCOME), id="metrics"), id="metrics-tab")
            yield TabPane("Curves", Curves(), id="curves-tab")
            with TabPane("Cut-off", id="cutoff-tab"):
                yield Bar(
                    Slider(),
                    Button("Best", name="best", compact=True),
                    Button("Use", name="use", compact=True),
                )
                yield Bar(
                    Label("Costs for each unit of"),
                    Input(
                        placeholder="a column, such as the loan's size", id="amount", compact=True
                    ),
                )
                yield ReportView(id="cutoffs")
            yield TabPane(
                "Mistakes",
                Static(id="mistakes-gist", classes="caption"),
                RowsView(),
                id="mistakes-tab",
            )
            yield TabPane("Model", ReportView(id="model"), id="model-tab")

    def show(self, trial: Trial | None) -> None:
        self.trial, self.cutoffs = trial, None
        self.query_one("#metrics", ReportView).show(
            trial.blocks() if trial else [Paragraph(WELCOME)]
        )
        self.show_page()

    @on(TabbedContent.TabActivated)
    def show_page(self) -> None:
        explorer = cast(Explorer, self.app)
        trial = self.trial
        page = self.query_one(TabbedContent).active
        if trial is None or explorer.workspace is None:
            return
        if page == "curves-tab":
            explorer.ask(
                self, lambda: plots_of({trial.name: trial.result}), self.query_one(Curves).show
            )
        elif page == "cutoff-tab":
            costs, view = explorer.workspace.table.costs, self.query_one("#cutoffs", ReportView)
            amount = self.query_one("#amount", Input).value.strip() or None
            explorer.ask(
                self,
                lambda: trial.cutoffs(costs, amount),
                self._show_cutoffs,
                lambda why: view.show([Paragraph(why)]),
            )
        elif page == "mistakes-tab":
            explorer.ask(self, trial.mistakes, self._show_mistakes)
        elif page == "model-tab":
            view = self.query_one("#model", ReportView)
            view.show([Paragraph("Fitting it on all the rows…")])
            explorer.ask(self, lambda: list(show(trial.model).blocks()), view.show)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self.show_page()

    def _show_mistakes(self, rows: Any) -> None:
        self.query_one("#mistakes-gist", Static).update(
            plain(f"{len(rows):,} test rows were wrong, the worst first.")
        )
        self.query_one(RowsView).show(rows)

    def _show_cutoffs(self, cutoffs: Cutoffs) -> None:
        self.cutoffs = cutoffs
        self._move()

    @on(Slider.Moved)
    def _move(self) -> None:
        if self.cutoffs:
            blocks = [*self.cutoffs.blocks_at(self.query_one(Slider).value), *self.cutoffs.blocks()]
            self.query_one("#cutoffs", ReportView).show(blocks, keep_place=True)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if self.cutoffs and self.trial and event.button.name == "use":
            self.post_message(self.CutoffChosen(self.trial.spec, self.query_one(Slider).value))
        elif self.cutoffs:
            self.query_one(Slider).value = self.cutoffs.cheapest
