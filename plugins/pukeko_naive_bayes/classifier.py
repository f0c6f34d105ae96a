from collections.abc import Collection
from typing import Annotated, Any, Literal

import numpy as np

from pukeko import (
    Classifier,
    Column,
    Floats,
    Param,
    Table,
    aligned,
    figure,
    mean_and_deviation,
    percent,
    ratio,
    shares,
    softmax,
    totals,
    with_parameters,
)
from pukeko.toolkit.binning import bins_of, cross_counts, mdl_cuts
from pukeko.toolkit.formulas.terms import Bins, Value, Values, clipped, filled, mapped

LABELS_SHOWN = 12
FARTHEST = 1e6


@with_parameters
class NaiveBayes(Classifier):
    """Multiply the evidence of each column. A missing value gives none."""

    numeric: Annotated[
        Literal["normal", "bins"],
        Param("A normal curve for each class, or bins chosen by minimum description length."),
    ] = "normal"
    smoothing: Annotated[float, Param("Added to each count.", above=0)] = 1.0

    def _fit(self, table: Table) -> None:
        self.priors_ = shares(table.class_weights() + self.smoothing)
        # By column: the classes' means and deviations, or the chance of each label or bin.
        self.normals_: dict[str, Floats] = {}
        self.chances_: dict[str, Floats] = {}
        self.cuts_: dict[str, Floats] = {}
        for column in table.inputs:
            if column.kind.has_labels:
                counts = cross_counts(column.values, len(column.labels), table)
                self._learn_chances(column, counts, (totals(counts) > 0) | column.field.declared)
            elif self.numeric == "normal":
                self._learn_normals(column, table)
            elif len(cuts := mdl_cuts(column, table)):
                self.cuts_[column.name] = cuts
                counts = cross_counts(bins_of(column, cuts), len(cuts) + 1, table)
                self._learn_chances(column, counts, totals(counts) > 0)

    def _learn_chances(self, column: Column, counts: Floats, is_known: Any) -> None:
        chances = shares((counts + self.smoothing * is_known[:, None]).T).T
        self.chances_[column.name] = np.where(is_known[:, None], chances, np.nan)

    def _learn_normals(self, column: Column, table: Table) -> None:
        values, y, weights = column.values, table.y, table.weights
        if (is_gap := column.missing).any():
            values, y, weights = values[~is_gap], y[~is_gap], weights[~is_gap]
        ordered, size = np.sort(values), len(table.classes)
        if not (n_steps := np.count_nonzero(ordered[1:] != ordered[:-1])):
            return
        sizes = np.bincount(y, weights, size)
        means = ratio(np.bincount(y, weights * values, size), sizes)
        variances = ratio(np.bincount(y, weights * (values - means[y]) ** 2, size), sizes)
        if not sizes.all():
            # A class that has no value here takes the curve of all the rows.
            mean, deviation = mean_and_deviation(values, weights)
            means[sizes == 0], variances[sizes == 0] = mean, deviation**2
        # No curve is narrower than the column's precision allows.
        least = (ordered[-1] - ordered[0]) / n_steps / 6
        self.normals_[column.name] = np.array([means, np.maximum(np.sqrt(variances), least)])

    def _scores(self, table: Table) -> Floats:
        logs = np.repeat(np.log(self.priors_)[:, None], len(table), axis=1)
        for column in table.inputs:
            if column.name in self.normals_:
                means, deviations = self.normals_[column.name][:, :, None]
                distances = np.clip((column.values - means) / deviations, -FARTHEST, FARTHEST)
                np.subtract(
                    logs, distances**2 / 2 + np.log(deviations), logs, where=~column.missing
                )
            elif column.name in self.chances_:
                cuts = self.cuts_.get(column.name)
                evidence = np.nan_to_num(np.log(self.chances_[column.name]))
                evidence = np.vstack([evidence, np.zeros(len(logs))]).T
                logs += evidence.take(column.values if cuts is None else bins_of(column, cuts), 1)
        return np.ascontiguousarray(softmax(logs.T))

    def logit_formulas(self, columns: Values) -> list[list[Value]]:
        parts = [[prior] for prior in np.log(self.priors_).tolist()]
        for name, curves in self.normals_.items():
            for own, (mean, deviation) in zip(parts, curves.T.tolist()):
                distance = clipped((columns[name] - mean) / deviation, -FARTHEST, FARTHEST)
                own.append(filled(distance * distance * -0.5 - float(np.log(deviation)), 0.0))
        for name, chances in self.chances_.items():
            for own, logs in zip(parts, np.nan_to_num(np.log(chances)).T.tolist()):
                if name in self.cuts_:
                    own.append(Bins(columns[name], self.cuts_[name].tolist(), logs, 0.0))
                else:
                    own.append(mapped(columns[name], logs, 0.0))
        return parts

    def _columns_read(self) -> Collection[str]:
        return [*self.normals_, *self.chances_]

    def _summary(self) -> list[str]:
        rows = [["", *self.seen_labels], ["(prior)", *map(percent, self.priors_)]]
        for field in self.schema_.inputs:
            if field.name in self.normals_:
                curves = self.normals_[field.name].T
                rows.append([field.name, *(f"{figure(m)} ± {figure(d)}" for m, d in curves)])
            elif field.name in self.chances_:
                cuts = self.cuts_.get(field.name, ())
                asked = [f"= {label}" for label in field.labels] or [
                    *(f"<= {cut:.12g}" for cut in cuts),
                    *(f"> {cut:.12g}" for cut in cuts[-1:]),
                ]
                for words, chances in zip(asked[:LABELS_SHOWN], self.chances_[field.name]):
                    rows.append([f"{field.name} {words}", *map(percent, chances)])
        return aligned(rows)
