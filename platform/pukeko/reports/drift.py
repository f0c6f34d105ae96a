"""How far new rows have moved from a model's baseline."""

import collections
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pukeko.core.display import amount, percent
from pukeko.core.errors import listed
from pukeko.data.arrays import shares
from pukeko.evaluation.stability import Spread, by_chance, stability_parts
from pukeko.reports.document import Block, Grid, Paragraph
from pukeko.reports.report import Report, count

# The marks that lenders commonly use.
MODERATE, LARGE = 0.1, 0.25
LABELS_LISTED = 100


class Shift:
    def __init__(self, before: Spread, *, is_read: bool) -> None:
        self.before, self.is_read, self.name = before, is_read, before.field.name
        self.now, self.new_labels = np.zeros(len(before.counts)), collections.Counter[str]()

    @property
    def psi(self) -> float:
        return float(stability_parts(self.before.counts, self.now).sum())

    def bins(self) -> list[dict[str, Any]]:
        before = self.before.counts
        lines = zip(self.before.names(), shares(before), shares(self.now))
        return [
            {"bin": name, "before": was, "now": now, "psi": part}
            for (name, was, now), part in zip(lines, stability_parts(before, self.now))
            if was or now
        ]

    def data(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "psi": self.psi,
            "by_chance": by_chance(self.before.counts, self.now),
            "read": self.is_read,
            "new_labels": dict(self.new_labels.most_common(LABELS_LISTED)),
            "bins": self.bins(),
        }

    def cells(self, title: str) -> list[str]:
        chance = by_chance(self.before.counts, self.now)
        top = max(self.bins(), key=lambda b: b["psi"])
        level = "large" if self.psi > LARGE else "moderate" if self.psi > MODERATE else ""
        moved = f"{top['bin']}: {percent(top['before'], 1)} to {percent(top['now'], 1)}"
        is_real = self.psi > chance
        return [title, f"{self.psi:.4f}", f"{chance:.4f}", level * is_real, moved * is_real]


@dataclass(frozen=True, repr=False)
class Drift(Report):
    model: str
    name: str
    against: str
    score: Shift
    columns: Sequence[Shift]

    def failure(self, most: float | None) -> str | None:
        """Name what has an index above `most`, if anything has."""
        shifts = (self.score, *self.columns)
        names = [own.name for own in shifts if most is not None and own.psi > most]
        return f"The stability index is above {most:g} for {listed(names)}." if names else None

    def _data(self) -> Any:
        return {
            "spec": self.model,
            "data": self.name,
            "rows": count(self.score.now.sum()),
            "score": self.score.data(),
            "columns": [own.data() for own in self.columns],
        }

    def blocks(self) -> Iterator[Block]:
        rows = f"{self.name}: {amount(self.score.now.sum())} rows"
        yield Grid([], [["Model", self.model], ["Data", rows], ["Against", self.against]], "<")
        ranked = sorted(self.columns, key=lambda own: -own.psi)
        yield Grid(
            ["", "PSI", "By chance", "Shift", "Largest part"],
            [
                self.score.cells(f"Score ({self.score.name})"),
                *(own.cells(own.name + " (not read)" * (not own.is_read)) for own in ranked),
            ],
            "<>><<",
        )
        yield Paragraph("Two samples of one population stay below 'By chance' 19 times in 20.")
        for own in (own for own in ranked if own.new_labels):
            labels = listed(label for label, _ in own.new_labels.most_common())
            yield Paragraph(f"New in {own.name}, in {own.new_labels.total():,} rows: {labels}.")
