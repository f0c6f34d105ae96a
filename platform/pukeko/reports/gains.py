"""The gains view: which leaves hold the class of interest, the high values or the profit."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from pukeko.core.display import amount, figure, percent
from pukeko.core.errors import SpecError
from pukeko.data.arrays import Floats, rarest, ratio, shares
from pukeko.data.costs import by_class
from pukeko.data.labels import position
from pukeko.reports.document import Block, Grid, Paragraph
from pukeko.reports.model import TreeReport
from pukeko.toolkit.trees.view import TreeView


def _percent(share: float) -> str:
    return percent(share, 1)


COLUMNS = {
    "n": ("Rows", amount),
    "share": ("Rows %", _percent),
    "hits": ("Hits", amount),
    "gain": ("Gain", _percent),
    "response": ("Response", _percent),
    "total": ("Total", amount),
    "mean": ("Mean", figure),
    "index": ("Index", _percent),
}


class Gains(TreeReport):
    """Leaves stand in order of their training figure, so test rows cannot flatter the order."""

    def __init__(
        self,
        view: TreeView,
        *,
        target_class: Any = None,
        profits: Mapping[Any, float] | None = None,
        percentiles: float | None = None,
    ) -> None:
        super().__init__(view)
        if percentiles is not None and not 0.1 <= percentiles <= 100:
            raise SpecError(f"The step of percentiles must be from 0.1 to 100, not {percentiles}.")
        if (target_class is not None) + bool(profits) > bool(view.classes):
            raise SpecError("Gains are of one class or of profits, and for a number, of its mean.")
        self.step, self.target_class = percentiles, None
        tree, classes = view.tree, view.classes
        if target_class is None and not profits:
            profits = getattr(view.last, "profits", None)
        if classes and not profits:
            self.target_class = _class_of_interest(view, target_class)
        if classes:
            worth = by_class(profits or {self.target_class: 1}, classes, 0)
            sums = view.counts @ worth
            merits = shares(tree.counts) @ worth[: tree.counts.shape[1]]
        else:
            sums, merits = np.nan_to_num(view.means) * view.weights, view.last.node_scores_[:, 0]
        leaves = np.flatnonzero(tree.is_leaf & (view.weights > 0))
        self.leaves = leaves[np.argsort(-merits[leaves].round(12), kind="stable")]
        self.weights, self.sums = view.weights[self.leaves], sums[self.leaves]

    def _figures(self, weights: Floats, sums: Floats) -> dict[str, Floats]:
        weight, total = self.weights.sum(), self.sums.sum()
        if self.target_class is None:
            own = {"total": sums, "mean": sums / weights}
        else:
            own = {"hits": sums, "gain": ratio(sums, total, np.nan), "response": sums / weights}
        # Against an average that is no gain, a ratio would mean nothing.
        index = ratio(sums / weights, max(total, 0) / weight, np.nan)
        return {"n": weights, "share": weights / weight, **own, "index": index}

    def rows(self) -> list[dict[str, Any]]:
        weights, sums = np.cumsum(self.weights), np.cumsum(self.sums)
        if self.step is None:
            own, running = self._figures(self.weights, self.sums), self._figures(weights, sums)
            return [
                {"node": node, **_line(own, at), "cumulative": _line(running, at)}
                for at, node in enumerate(self.leaves)
            ]
        steps = np.append(np.arange(self.step, 100 - 1e-9, self.step), 100).round(9)
        reached = weights[-1] * steps / 100
        # A percentile that ends within a leaf takes its rows in proportion.
        figures = self._figures(reached, np.interp(reached, [0, *weights], [0, *sums]))
        ends = np.searchsorted(weights, reached * (1 - 1e-12)) + 1
        firsts = np.searchsorted(weights, np.append(0, reached[:-1]) * (1 + 1e-12), side="right")
        return [
            {"percentile": step, "nodes": self.leaves[first:end], **_line(figures, at)}
            for at, (step, first, end) in enumerate(zip(steps, firsts, ends))
        ]

    def _own_data(self) -> dict[str, Any]:
        return {"class": self.target_class, "gains": self.rows()}

    def own_blocks(self) -> Iterator[Block]:
        subject = "profit" if self.view.classes else f"the mean of {self.view.target.name}"
        yield Paragraph(f"Gains for {self.target_class or subject}.")
        rows = self.rows()
        keys = [key for key in COLUMNS if key in rows[0]]
        titles = [COLUMNS[key][0] for key in keys]
        if self.step is None:
            running = [key for key in keys if key in ("share", "gain", "response", "mean")]
            header = ["Node", *titles, *(f"Cum. {COLUMNS[key][0].lower()}" for key in running)]
            lines = [
                [str(row["node"]), *_cells(row, keys), *_cells(row["cumulative"], running)]
                for row in rows
            ]
            yield Grid(header, lines, ">")
        else:
            lines = [[f"{r['percentile']:g}", *_cells(r, keys), _some(r["nodes"])] for r in rows]
            yield Grid(["Percentile", *titles, "Nodes"], lines, ">" * (len(keys) + 1) + "<")


def _class_of_interest(view: TreeView, named: Any) -> str:
    """As named, else the positive class, else the rarest."""
    named = view.provenance.get("positive") if named is None else named
    if named is not None:
        return view.classes[position(named, view.classes, "class")]
    return view.classes[rarest(view.tree.counts[0])]


def _line(figures: dict[str, Floats], at: int) -> dict[str, float]:
    return {name: values[at] for name, values in figures.items()}


def _cells(row: dict[str, Any], keys: list[str]) -> list[str]:
    return [COLUMNS[key][1](row[key]) for key in keys]


def _some(nodes: Any, most: int = 8) -> str:
    return ", ".join(map(str, nodes[:most])) + f" and {len(nodes) - most:,} more" * (
        len(nodes) > most
    )
