import math
from collections.abc import Collection, Sequence
from typing import Annotated, Any, ClassVar

import numpy as np

from pukeko import (
    Classifier,
    Floats,
    Param,
    Table,
    aligned,
    check_bad_class,
    figure,
    listed,
    map_columns,
    with_parameters,
)
from pukeko.toolkit.design import Design
from pukeko.toolkit.formulas.terms import Value, Values
from pukeko.toolkit.logistic import fit_logistic, one_hot
from pukeko.toolkit.scorecards.card import Card, Scaling
from pukeko.toolkit.scorecards.classing import Classing, bad_class, note_unused_codes
from pukeko.toolkit.scorecards.evidence import HEADER, Evidence


@with_parameters
class Scorecard(Classing, Classifier):
    """Bin each column, fit a logistic regression on its evidence, and scale that to points.

    More points mean better odds against the positive class. Probabilities follow from the rounded
    points. A column whose points would run against its own evidence is left out.
    """

    excused_checks: ClassVar = {
        "check_sample_weight_equivalence_on_dense_data": (
            "For a model of two classes, it gives its two fits different targets."
        )
    }

    points: Annotated[float, Param("The score at `odds`.")] = 600
    odds: Annotated[float, Param("Goods to one bad, at `points`.", above=0)] = 50
    double: Annotated[float, Param("The points that double the odds.", above=0)] = 20
    decimals: Annotated[int, Param("Decimal places of the points.", min=0, max=6)] = 0
    least_iv: Annotated[float, Param("The least information value of a column.", min=0)] = 0.0
    ridge: Annotated[float, Param("The penalty on each squared coefficient.", min=0)] = 0.01

    def check_table(self, table: Table) -> None:
        super().check_table(table)
        check_bad_class(table.classes[bad_class(table)], table.classes, "A scorecard")

    @property
    def scaling(self) -> Scaling:
        factor = self.double / math.log(2)
        return Scaling(self.points - factor * math.log(self.odds), factor)

    def _fit(self, table: Table) -> None:
        bad = bad_class(table)
        found = map_columns(lambda own: self.evidence_of(own, table), table.inputs, len(table))
        note_unused_codes(self.special, found)
        useful = [own for own in found if own.information_value > max(self.least_iv, 1e-9)]
        kept, (intercept, *slopes) = self._regression(useful, table, bad)
        if self.correction_ is not None:
            # The card is of the true odds, and the decision is still that of the balanced rows.
            intercept += math.log(self._shift(bad))
        even, factor = self.scaling
        base = round(even + factor * intercept, self.decimals)
        # What rounding took from the base is handed to the columns.
        rest = (even + factor * intercept - base) / max(len(kept), 1)
        points = [
            (factor * slope * own.weights + rest).round(self.decimals) + 0.0
            for slope, own in zip(slopes, kept)
        ]
        self.card_ = Card(float(base), kept, points, even, float(self.double), bad)
        self.coefficients_ = dict(zip(self.card_.names, map(float, slopes)))

    def _regression(
        self, evidence: list[Evidence], table: Table, bad: int
    ) -> tuple[list[Evidence], Floats]:
        weights = [own.weights[own.bins(table[own.field.name])] for own in evidence]
        dense = Design.of(np.reshape(weights, (-1, len(table))).T).dense
        targets, terms, start = one_hot(1 * (table.y != bad), 2), np.arange(dense.shape[1]), None
        while True:
            design = Design.of(dense[:, terms[1:]])
            found = fit_logistic(design, targets, table.weights, self.ridge, start).coefficients
            if not len(against := np.flatnonzero(found[1:, 0] < 0) + 1):
                return [evidence[term - 1] for term in terms[1:]], found[:, 0]
            # The worse half at once, or a wide table would take hundreds of fits.
            worst = against[np.argsort(found[against, 0])[: (len(against) + 1) // 2]]
            terms, start = np.delete(terms, worst), np.delete(found, worst, axis=0)

    def _shift(self, bad: int) -> float:
        """What resampling divided the odds of good by."""
        if self.correction_ is None:
            return 1.0
        return float(self.correction_[1 - bad] / self.correction_[bad])

    @property
    def _balancing_points(self) -> float:
        return self.card_.factor * math.log(self._shift(self.card_.bad))

    def _scores(self, table: Table) -> Floats:
        return self.card_.chances(self.card_.scores(table) - self._balancing_points)

    def score_formulas(self, columns: Values) -> Sequence[Value]:
        return self.scores_at(self.card_.score_formula(columns))

    def scores_at(self, score: Value) -> Sequence[Value]:
        return self.card_.chance_formulas(score - self._balancing_points)

    def _columns_read(self) -> Collection[str]:
        return self.card_.names

    def details(self) -> dict[str, Any]:
        card = self.card_
        columns = [
            {
                "column": name,
                "information_value": own.information_value,
                "coefficient": self.coefficients_[name],
                "bins": [line | {"points": p} for line, p in zip(own.lines(), points.tolist())],
            }
            for name, own, points in zip(card.names, card.evidence, card.points)
        ]
        return {"base_points": card.base, "card": columns}

    def _summary(self) -> list[str]:
        card, blank = self.card_, [""] * len(HEADER)
        rows = [["", *HEADER, "Points"], ["Base points", *blank, f"{card.base:.{self.decimals}f}"]]
        pairs = zip(card.evidence, card.points)
        for own, points in sorted(pairs, key=lambda pair: -pair[0].information_value):
            rows.append([f"{own.field.name} (IV {figure(own.information_value)})", *blank, ""])
            rows += [[*row, f"{p:.{self.decimals}f}"] for row, p in zip(own.rows(), points)]
        good, bad = (self.seen_labels[at] for at in (1 - card.bad, card.bad))
        lines = [
            f"{self.points:g} points are odds of {self.odds:g}:1 for {good!r} against {bad!r}, and "
            f"{self.double:g} more double them.",
            "A new label counts as missing.",
            "",
            *aligned(rows),
        ]
        used = set(card.names)
        if left := [own.name for own in self.schema_.inputs if own.name not in used]:
            lines += ["", f"Left out: {listed(left)}."]
        return lines
