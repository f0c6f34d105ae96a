"""The risk view: a tree's expected loss, with its standard error."""

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np

from pukeko.data.arrays import Floats, ratio, shares
from pukeko.data.costs import by_class
from pukeko.reports.document import Block, Grid, Paragraph
from pukeko.reports.evaluation import confusion_data, confusion_grid
from pukeko.reports.model import TreeReport
from pukeko.toolkit.trees.counts import counts_of, squares_of


class Risk(TreeReport):
    @functools.cached_property
    def confusion(self) -> Floats:
        """Shape (actual, predicted). Training rows count where they ended, in fractions too."""
        view, size = self.view, len(self.view.classes)
        if view.rows is not None:
            return counts_of(view.rows, None, view.last.classify(view.rows).decisions, size).T
        confusion, leaves = np.zeros((size, size)), view.tree.is_leaf
        np.add.at(confusion, view.prediction.decisions[leaves], view.counts[leaves])
        return confusion.T

    @functools.cached_property
    def estimate(self) -> tuple[float, float]:
        view, n = self.view, self.view.weights[0]
        if not view.classes:
            risk, mean_square = self._squared_errors()
            return risk, np.sqrt(max(mean_square - risk**2, 0) / n)
        costs, sizes = view.costs.matrix(view.classes), self.confusion.sum(axis=1)
        means, squares = ((shares(self.confusion) * costs**power).sum(axis=1) for power in (1, 2))
        priors = getattr(view.last, "priors", None)
        if priors is None:
            risk = sizes @ means / n
            return risk, np.sqrt(max(sizes @ squares / n - risk**2, 0) / n)
        # With priors, each class is a sample of its own.
        priors = shares(
            (sizes > 0) * (1.0 if priors == "equal" else by_class(priors, view.classes, 0))
        )
        return priors @ means, np.sqrt(priors**2 @ ratio(np.maximum(squares - means**2, 0), sizes))

    def _squared_errors(self) -> tuple[float, float]:
        view, rows = self.view, self.view.rows
        if rows is None:
            risk = squares_of(view.counts)[view.tree.is_leaf].sum() / view.weights[0]
            return risk, view.last.fourth_moment_
        squares = (rows.y - view.last.estimate(rows)) ** 2
        return shares(rows.weights) @ squares, shares(rows.weights) @ squares**2

    def _own_data(self) -> dict[str, Any]:
        risk, error = self.estimate
        classes = self.view.classes
        matrix = {"confusion": confusion_data(classes, self.confusion)} if classes else {}
        return {"risk": risk, "standard_error": error, **matrix}

    def own_blocks(self) -> Iterator[Block]:
        view = self.view
        meaning = "mean cost" if view.costs else "share misclassified"
        meaning += ", under the priors" * (getattr(view.last, "priors", None) is not None)
        risk, error = (f"{value:.6f}" if value < 10 else f"{value:.6g}" for value in self.estimate)
        rows = [["Risk", f"{risk} ({meaning if view.classes else 'mean squared error'})"]]
        yield Grid([], [*rows, ["Standard error", error]], "<")
        if view.classes:
            yield confusion_grid(view.classes, self.confusion)
        if view.rows is None:
            yield Paragraph("Training rows flatter a tree. Give it test rows with --data.")
