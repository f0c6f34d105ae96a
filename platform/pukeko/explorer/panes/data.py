"""The Data tab: rows, columns, roles and types."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import DataTable, Label, Select, Static, TabbedContent, TabPane

from pukeko.core.display import shortened
from pukeko.data.schema import ColumnRole, Kind
from pukeko.explorer.dialogs import Prompt
from pukeko.explorer.panes.pane import Bar, Chooser, Pane
from pukeko.explorer.widgets.chart import Chart
from pukeko.explorer.widgets.rows import RowsView
from pukeko.explorer.widgets.text import ReportView, plain
from pukeko.reports.document import Paragraph
from pukeko.reports.profile import column_blocks
from pukeko.workbench.profiling import profile
from pukeko.workbench.workspaces import glances
from pukeko.workbench.workspaces.tasks import Task


class DataPane(Pane):
    FIRST = "#columns"
    BINDINGS: ClassVar = [
        Binding("o", "open", "Open", tooltip="Open other data or a workspace"),
        Binding("t", "target", "Target", tooltip="Make this column the target"),
        Binding("x", "ignore", "Ignore", tooltip="Leave this column out, or take it back"),
        Binding("r", "rows", "Rows", tooltip="Fill the screen with the rows"),
        Binding("n", "classify", "Next: classify", tooltip="Go on to evaluate a model"),
    ]

    column = ""
    _shown: Any = None

    def compose(self) -> ComposeResult:
        yield Bar(Static(id="gist"), *self.buttons("open", "classify", primary="classify"))
        yield Bar(Label("Target"), Chooser("the-target"), Label("Positive"), Chooser("positive"))
        with Horizontal(classes="upper"):
            yield DataTable(id="columns", cursor_type="row")
            with TabbedContent():
                with TabPane("Column", id="column-tab"):
                    yield Bar(Label("Role"), Chooser("role"), Label("Type"), Chooser("type"))
                    yield ReportView(id="column")
                with TabPane("Scatter", id="scatter-tab"):
                    yield Bar(Label("Across"), Chooser("x"), Label("Up"), Chooser("y"))
                    yield Chart()
                with TabPane("Notes", id="notes-tab"):
                    yield ReportView(id="notes")
        yield RowsView()

    def update(self) -> None:
        table = self.workspace.table
        if table is self._shown:
            return
        self._shown, names = table, list(table.schema.names)
        self.query_one("#gist", Static).update(
            plain(f"{Path(table.name).name}: {glances.gist(table)}")
        )
        self.query_one("#the-target", Chooser).offer(names, table.target.name)
        classes: list[Any] = [
            *[None] * (len(table.classes) != 2 or not table.positive),
            *table.classes,
        ]
        self.query_one("#positive", Chooser).offer(classes, table.positive)
        self.query_one(RowsView).show(table)
        columns = self.query_one("#columns", DataTable).clear(columns=True)
        columns.add_columns("Column", "Type", "Role")
        for own in table.columns:
            style = {"input": "", "target": "bold"}.get(own.role, "dim")
            columns.add_row(
                *(
                    plain(shortened(cell, self.app.size.width // 5), style)
                    for cell in (own.name, own.kind, own.role)
                )
            )
        self.column = self.column if self.column in names else names[0]
        columns.move_cursor(row=names.index(self.column))
        drawable = [c for c in table.columns if c.kind is not Kind.TEXT]
        firsts = sorted(
            drawable, key=lambda c: (c.role is not ColumnRole.INPUT, not c.kind.is_number)
        )
        for axis, first in zip("xy", firsts * 2):
            self.query_one(f"#{axis}", Chooser).offer([c.name for c in drawable], first.name)
        self._show_column()
        self._show_scatter()
        self.explorer.ask(
            self.query_one("#notes"), lambda: profile(table).remarks(), self._show_notes
        )

    def tasks(self) -> list[Task]:
        return [Task("profile", self.workspace.dataset)]

    def _show_notes(self, remarks: list[str]) -> None:
        self.query_one("#notes", ReportView).show(
            map(Paragraph, remarks or ["There is nothing to note."])
        )
        self.query_one(TabbedContent).get_tab("notes-tab").label = f"Notes ({len(remarks)})"

    def on_data_table_row_highlighted(self, event: DataTable.RowHighlighted) -> None:
        if event.cursor_row == event.data_table.cursor_row:
            self.column = self._shown.schema.names[event.cursor_row]
            self._show_column()

    def _show_column(self) -> None:
        table, name, view = self._shown, self.column, self.query_one("#column", ReportView)
        own = table[name]
        self.query_one("#role", Chooser).offer(list(ColumnRole), own.role)
        self.query_one("#type", Chooser).offer(
            [k for k in Kind if k is not Kind.TEXT or k is own.kind], own.kind
        )
        self.explorer.ask(
            view,
            lambda: [*column_blocks(own, table.weights), glances.histogram(table, name)],
            view.show,
        )

    @on(TabbedContent.TabActivated)
    @on(Select.Changed, "#x, #y")
    def _show_scatter(self) -> None:
        if self._shown is not None and self.query_one(TabbedContent).active == "scatter-tab":
            axes, chart = (
                [str(self.query_one(f"#{axis}", Chooser).value) for axis in "xy"],
                self.query_one(Chart),
            )
            self.explorer.ask(
                chart,
                partial(glances.scatter, self._shown, *axes),
                partial(chart.show, joined=False),
            )

    def _change(self, change: Callable[..., None], *arguments: Any, **options: Any) -> None:
        def restore(problem: str) -> None:
            self.explorer.complain(problem)
            self._shown = None
            self.update()

        self.explorer.work(
            "Reading again",
            partial(change, *arguments, **options),
            lambda _: self.update(),
            restore,
        )

    @on(Select.Changed, "#the-target")
    def _set_target(self, event: Select.Changed) -> None:
        self._change(self.workspace.set_role, event.value, ColumnRole.TARGET)

    @on(Select.Changed, "#positive")
    def _set_positive(self, event: Select.Changed) -> None:
        self._change(self.workspace.reread, positive=event.value)

    @on(Select.Changed, "#role")
    def _set_role(self, event: Select.Changed) -> None:
        self._change(self.workspace.set_role, self.column, event.value)

    @on(Select.Changed, "#type")
    def _set_type(self, event: Select.Changed) -> None:
        name, labels = self.column, self._shown[self.column].labels

        def ordered(answers: list[str] | None) -> None:
            if answers:
                self._change(
                    self.workspace.set_type, name, [w.strip() for w in answers[0].split(";")]
                )
            self._show_column()

        if event.value is Kind.ORDINAL and labels:
            hint = "From lowest to highest, with semicolons between."
            self.app.push_screen(
                Prompt(f"The order of {name}", [("Labels", "; ".join(labels))], hint), ordered
            )
        else:
            self._change(self.workspace.set_type, name, event.value)

    def action_open(self) -> None:
        self.explorer.action_open()

    def action_target(self) -> None:
        self._change(self.workspace.set_role, self.column, ColumnRole.TARGET)

    def action_ignore(self) -> None:
        is_input = self._shown[self.column].role is ColumnRole.INPUT
        self._change(
            self.workspace.set_role,
            self.column,
            ColumnRole.IGNORED if is_input else ColumnRole.INPUT,
        )

    def action_rows(self) -> None:
        self.screen.maximize(self.query_one(RowsView).focus(), container=False)

    def action_classify(self) -> None:
        self.explorer.action_go("classify")
