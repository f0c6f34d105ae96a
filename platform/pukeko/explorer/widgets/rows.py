"""A table's rows, of which only those in sight are ever turned into text."""

import numpy as np
from rich.cells import cell_len
from rich.text import Text
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from pukeko.core.display import shortened
from pukeko.data.column import take_rows
from pukeko.data.table import Table
from pukeko.workbench.workspaces.glances import cells_of

PAGE, WIDEST, GAP = 128, 40, 2
ROLE_STYLES = {"input": "", "target": "bold"}


class RowsView(ScrollView, can_focus=True):
    ALLOW_MAXIMIZE = True

    table: Table | None = None

    def show(self, table: Table | None) -> None:
        self.table, self._cells = table, dict[tuple[int, int], list[str]]()
        if table is None:
            self.virtual_size = Size(0, 0)
        else:
            spread = table.take(
                np.linspace(0, len(table) - 1, min(len(table), PAGE // 2)).astype(int)
            )
            widths = [max(map(cell_len, [c.name, *cells_of(c)])) for c in spread.columns]
            self._margin = (
                len(f"{len(table.origins.parents) and table.origins.parents.max() + 1:,}") + GAP
            )
            self._starts = self._margin + np.cumsum(
                [0, *(min(w + 1, WIDEST) + GAP for w in widths)]
            )
            self.virtual_size = Size(int(self._starts[-1]), len(table) + 1)
        self.scroll_to(0, 0, animate=False)
        self.refresh()

    def render_line(self, y: int) -> Strip:
        """The header and the row numbers stay in place."""
        (left, top), width, table = self.scroll_offset, self.size.width, self.table
        row = top + y - 1
        if table is None or (y and row >= len(table)):
            return Strip.blank(width, self.rich_style)
        first, end = np.searchsorted(self._starts, [left + self._margin + 1, left + width])
        line = Text(end="")
        for index in range(first - 1, min(end, len(table.columns))):
            column = table.columns[index]
            room = int(self._starts[index + 1] - self._starts[index]) - GAP
            cell = shortened(self._cell(row, index) if y else column.name, room)
            gap = " " * (room - cell_len(cell))
            style = ROLE_STYLES.get(column.role, "dim") if y else "bold underline"
            line.append_tokens(
                [(gap, ""), (cell, style)][:: 1 if column.kind.is_number else -1]
            ).append(" " * GAP)
        number = (
            ""
            if not y
            else "new"
            if table.origins.synthetic[row]
            else f"{table.origins.parents[row, 0] + 1:,}"
        )
        margin = Text(end="").append(f"{number:>{self._margin - GAP}}{' ' * GAP}", "dim")
        skipped = left + self._margin - int(self._starts[first - 1])
        body = Strip(line.render(self.app.console)).crop_extend(skipped, skipped + width, None)
        return (
            Strip.join([Strip(margin.render(self.app.console)), body])
            .crop(0, width)
            .apply_style(self.rich_style)
        )

    def _cell(self, row: int, index: int) -> str:
        assert self.table
        page, place = divmod(row, PAGE)
        if (page, index) not in self._cells:
            if len(self._cells) > 1000:
                self._cells.clear()
            rows = np.arange(page * PAGE, min((page + 1) * PAGE, len(self.table)))
            self._cells[page, index] = cells_of(take_rows([self.table.columns[index]], rows)[0])
        return self._cells[page, index][place]
