"""What follows from flagging the rows whose probability reaches a cut-off, and passing the rest."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pukeko.core.display import amount, percent
from pukeko.core.errors import DataError, counted
from pukeko.data.arrays import Floats, ratio
from pukeko.data.cells.columns import retyped
from pukeko.data.schema import Kind
from pukeko.data.table import Table
from pukeko.evaluation.curves import Curves, class_of_interest
from pukeko.evaluation.outcome import Outcome
from pukeko.reports.document import Block, Grid, Paragraph
from pukeko.reports.report import Report
from pukeko.toolkit.scorecards.card import Scaling, scaling_of

USUAL = (0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


def amounts_in(table: Table, name: str) -> Floats:
    column = table[name]
    values = retyped(column, Kind.NUMERIC).values
    if n_wrong := np.count_nonzero(~(values >= 0)):
        rows = counted(n_wrong, "row")
        raise DataError(f"The amount {column.name!r} is missing, below 0 or no number in {rows}.")
    return values


@dataclass(frozen=True, repr=False)
class Cutoffs(Report):
    outcome: Outcome
    # What each row's cost is multiplied by, such as the size of its loan, and the column's name.
    amounts: Floats | None = None
    amount_name: str = ""
    # A scorecard's, to give each cut-off in points too.
    scaling: Scaling | None = None

    @classmethod
    def of(
        cls, outcome: Outcome, tested: Table, model: Any, amount: str | None = None
    ) -> "Cutoffs":
        """`amount` is a column of `tested`, whose rows the outcome numbers."""
        if not outcome.classes:
            raise DataError("A number has no cut-off.")
        if amount is None:
            return cls(outcome, scaling=scaling_of(model))
        return cls(
            outcome,
            amounts_in(tested, amount)[outcome.rows],
            tested[amount].name,
            scaling_of(model),
        )

    @property
    def label(self) -> str:
        return self.outcome.classes[self.curves.of_class]

    @functools.cached_property
    def curves(self) -> Curves:
        return Curves(self.outcome, class_of_interest(self.outcome))

    @functools.cached_property
    def priced(self) -> Curves:
        if self.amounts is None:
            return self.curves
        return replace(
            self.curves, outcome=replace(self.outcome, weights=self.outcome.weights * self.amounts)
        )

    @functools.cached_property
    def cheapest(self) -> float:
        cutoffs = np.arange(1, 1000) / 1000
        costs = self.priced.cost_at(cutoffs)
        best = cutoffs[costs <= costs.min() + 1e-9]
        return float(best[len(best) // 2])

    @property
    def break_even(self) -> float | None:
        """Where approving and declining cost the same, if the probabilities are true."""
        costs, bad = self.outcome.costs, self.curves.of_class
        losses = costs[[0, 1], [1, 0]] - costs.diagonal() if len(costs) == 2 else np.zeros(1)
        return round(float(losses[1 - bad] / losses.sum()), 3) if losses.min() > 0 else None

    @property
    def listed(self) -> list[float]:
        return sorted({*USUAL, self.cheapest, self.break_even or self.cheapest} - {1.0})

    def at(self, *cutoffs: float) -> list[dict[str, float]]:
        (passed, stopped), (missed, caught) = self.curves.confusion_at(np.array(cutoffs))
        costs = self.priced.cost_at(np.array(cutoffs))
        figures = {
            "cutoff": cutoffs,
            "approval_rate": (passed + missed) / self.outcome.n,
            "bad_rate": ratio(missed, passed + missed, np.nan),
            "recall": ratio(caught, caught + missed, np.nan),
            "precision": ratio(caught, caught + stopped, np.nan),
            "cost": costs,
            "profit": 0 - costs,
        }
        if self.scaling:
            figures["score"] = list(map(self.scaling.score_at, cutoffs))
        if self.amounts is not None:
            figures["approved_amount"] = self.priced.confusion_at(np.array(cutoffs))[:, 0].sum(
                axis=0
            )
        return [dict(zip(figures, map(float, line))) for line in zip(*figures.values())]

    def _data(self) -> Any:
        rows = self.at(*self.listed)
        return {
            "class": self.label,
            "amount": self.amount_name or None,
            "best": self.cheapest,
            "rows": rows,
        }

    def grid(self, *cutoffs: float) -> Grid:
        # A cost below 0 is a gain, and then people think in profit.
        money = "profit" if self.outcome.costs.min() < 0 else "cost"
        columns = {"approval_rate": "Approved", "bad_rate": "Bad rate", "recall": "Caught"}
        totals = {money: money.capitalize()} | (
            {"approved_amount": "Lent"} if self.amount_name else {}
        )
        marks = {self.break_even: "break-even", self.cheapest: "best"}
        first = ["Cut-off", "Score"] if self.scaling else ["Cut-off"]
        rows = [
            [
                f"{row['cutoff']:.3f}",
                *([f"{row['score']:.1f}"] if self.scaling else []),
                *(percent(row[key], 1) for key in columns),
                *(amount(row[key]) for key in totals),
                marks.get(row["cutoff"], ""),
            ]
            for row in self.at(*cutoffs)
        ]
        return Grid([*first, *columns.values(), *totals.values(), ""], rows, ">")

    def blocks(self) -> Iterator[Block]:
        yield self.grid(*self.listed)
        priced = f" Costs are for each unit of {self.amount_name}." if self.amount_name else ""
        yield Paragraph(
            f"A row is approved if its probability of {self.label} is below the cut-off. "
            f"The bad rate is among those approved.{priced} The best is picked on these rows, "
            "which flatters it, so break-even is often the safer choice."
        )

    def blocks_at(self, cutoff: float) -> Iterator[Block]:
        yield self.grid(cutoff)
        counts = self.curves.confusion_at(np.array([cutoff]))[..., 0]
        others = [c for c in self.outcome.classes if c != self.label]
        names = [others[0] if len(others) == 1 else "(others)", self.label]
        yield Grid(
            ["Actual \\ predicted", *names],
            [[n, *map(amount, own)] for n, own in zip(names, counts)],
        )
