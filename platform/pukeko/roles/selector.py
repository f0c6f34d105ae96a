"""Filters that keep some columns as they are."""

from collections.abc import Collection
from typing import Any, ClassVar

from pukeko.core.display import aligned, figure
from pukeko.core.errors import listed
from pukeko.data.table import Table
from pukeko.roles import capabilities
from pukeko.roles.filter import Filter

COLUMNS_SHOWN = 100


class Selector(Filter):
    """Implement `_choose`, which may also fill `scores_`."""

    needs_target: ClassVar[bool] = True
    # What `scores_` holds, as a heading.
    score_title: ClassVar[str] = "Score"
    chosen_: list[str]
    scores_: dict[str, float]

    def _choose(self, table: Table) -> Collection[str]:
        raise self._lacking("_choose")

    def check_table(self, table: Table) -> None:
        if self.needs_target:
            capabilities.check_classes(table, self.spec_name(), self.handles())
        super().check_table(table)

    def _fit(self, table: Table) -> None:
        self.scores_ = {}
        chosen = set(self._choose(table))
        self.chosen_ = [column.name for column in table.inputs if column.name in chosen]

    def _apply(self, table: Table) -> Table:
        chosen = set(self.chosen_)
        return table.with_inputs(column for column in table.inputs if column.name in chosen)

    def _columns_behind(self, outputs: Collection[str]) -> Collection[str]:
        return outputs

    def details(self) -> dict[str, Any]:
        return {"chosen": self.chosen_, "scores": self.scores_}

    def findings(self) -> list[str]:
        """Lines on the choice as a whole, such as its merit."""
        return []

    def _summary(self) -> list[str]:
        lines = [f"Keeps {len(self.chosen_):,} of {len(self.schema_.inputs):,} columns."]
        if not self.scores_:
            return [f"{lines[0][:-1]}: {listed(self.chosen_, COLUMNS_SHOWN)}."]
        ranked = sorted(self.chosen_, key=lambda name: -self.scores_[name])[:COLUMNS_SHOWN]
        rows = [[name, figure(self.scores_[name])] for name in ranked]
        return [*lines, *self.findings(), *aligned([["Column", self.score_title], *rows])]
