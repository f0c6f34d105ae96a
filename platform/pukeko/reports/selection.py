"""The report of a selector: what it chose, and how often it does."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pukeko.core.display import figure
from pukeko.core.errors import counted
from pukeko.data.table import Table
from pukeko.reports.document import Block, Grid, Lines
from pukeko.reports.report import Report
from pukeko.roles.pipeline import last_step
from pukeko.roles.selector import Selector

MOST_SHOWN = 60


@dataclass(frozen=True, repr=False)
class Selection(Report):
    table: Table
    spec: str
    by: str
    # Fitted on all the rows.
    fitted: Any
    by_fold: Sequence[Sequence[str]]
    notes: Sequence[str] = ()

    @property
    def selector(self) -> Selector:
        return last_step(self.fitted)

    @property
    def chosen(self) -> list[str]:
        return self.selector.chosen_

    def _columns(self) -> list[dict[str, Any]]:
        times, scores = Counter(n for names in self.by_fold for n in names), self.selector.scores_
        names = dict.fromkeys([*(field.name for field in self.selector.schema_.inputs), *times])
        chosen = set(self.chosen)
        ranked = sorted(
            names, key=lambda n: (n not in chosen, -scores.get(n, -math.inf), -times[n])
        )
        return [
            {"name": n, "chosen": n in chosen, "score": scores.get(n, math.nan), "folds": times[n]}
            for n in ranked
        ]

    def _data(self) -> Any:
        about = {
            "data": self.table.name,
            "spec": self.spec,
            "by": self.by,
            "folds": len(self.by_fold),
        }
        details = {k: v for k, v in self.selector.details().items() if k != "scores"}
        return about | details | {"columns": self._columns(), "notes": self.notes}

    def blocks(self) -> Iterator[Block]:
        columns, n_folds = self._columns(), len(self.by_fold)
        yield Grid(
            [],
            [
                ["Data", f"{self.table.name}: {counted(len(self.table), 'row')}"],
                ["Selector", self.spec],
                ["Chosen", f"{len(self.chosen):,} of {counted(len(columns), 'column')}"],
                ["Repeated on", f"{self.by}: {counted(n_folds, 'fold')}, seed {self.table.seed}"],
            ],
            "<",
        )
        if findings := self.selector.findings():
            yield Lines(findings)
        shown = columns[: max(MOST_SHOWN, len(self.chosen))]
        yield Grid(
            ["Column", "Chosen", self.selector.score_title, "Folds that chose it"],
            [
                [c["name"], "yes" * c["chosen"], figure(c["score"]), f"{c['folds']} of {n_folds}"]
                for c in shown
            ],
        )
        if len(shown) < len(columns):
            yield Lines([f"--json has the other {len(columns) - len(shown):,}."])
