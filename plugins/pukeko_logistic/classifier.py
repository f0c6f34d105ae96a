from collections.abc import Collection
from typing import Annotated, Any

import numpy as np
from scipy.special import log_ndtr

from pukeko import (
    Classifier,
    Floats,
    Kind,
    Param,
    Table,
    aligned,
    figure,
    listed,
    p_value,
    with_parameters,
)
from pukeko.toolkit.design import Terms
from pukeko.toolkit.formulas.terms import Value, Values
from pukeko.toolkit.logistic import covariance_of, fit_logistic, one_hot, probabilities_of

TERMS_SHOWN = 300


@with_parameters
class Logistic(Classifier):
    """Fit the log odds as a sum of the columns' effects, by maximum likelihood.

    A label's effect is relative to its column's commonest label. With more than two classes, the
    odds are against the commonest class.
    """

    ridge: Annotated[
        float, Param("The penalty on each squared coefficient, with numbers standardised.", min=0)
    ] = 1e-8

    def _fit(self, table: Table) -> None:
        n_classes, reference = len(table.classes), int(table.class_weights().argmax())
        if n_classes == 2 and table.positive:
            reference = 1 - table.classes.index(table.positive)
        # The classes as they are modelled, with the reference first.
        self.order_ = np.append(reference, np.delete(np.arange(n_classes), reference))
        self.terms_ = Terms.learn(table)
        targets = one_hot(np.argsort(self.order_)[table.y], n_classes)
        design = self.terms_.design(table)
        self.usual_ = design.sums(table.weights[:, None] / table.weights.sum())[:, 0]
        fit = fit_logistic(design, targets, table.weights, self.ridge)
        self.coefficients_, self.deviance_ = fit.coefficients, 2 * fit.loss
        covariance = covariance_of(design, targets, table.weights, self.ridge, fit)
        self.errors_ = np.full(fit.coefficients.shape, np.nan)
        if covariance is not None:
            n_terms = len(fit.coefficients)
            for index, errors in enumerate(self.errors_.T):
                own = covariance[index * n_terms :, index * n_terms :][:n_terms, :n_terms]
                raw = self.terms_.in_own_units(self.terms_.in_own_units(own).T)
                errors[:] = np.sqrt(np.abs(raw.diagonal()))

    def _scores(self, table: Table) -> Floats:
        chances = probabilities_of(self.terms_.design(table), self.coefficients_)
        return chances.T[np.argsort(self.order_)].T

    def logit_formulas(self, columns: Values) -> list[list[Value]]:
        later = [
            self.terms_.formulas(self.schema_.inputs, columns, c) for c in self.coefficients_.T
        ]
        return [[[], *later][at] for at in np.argsort(self.order_)]

    def effects(self, table: Table, of_class: int) -> Floats:
        """On the log odds of a class against the others' mean, beyond those of the average row."""
        logits = np.pad(self.coefficients_, ((0, 0), (1, 0)))[:, np.argsort(self.order_)]
        against = logits[:, of_class] - np.delete(logits, of_class, axis=1).mean(axis=1)
        return self.terms_.effects(table, against, self.usual_)

    def _columns_read(self) -> Collection[str]:
        return self.terms_.columns(self.schema_.inputs)

    def _check_state(self) -> None:
        if not self.terms_.holds(self.coefficients_):
            raise ValueError("the coefficients do not match the terms")

    def coefficients(self) -> list[dict[str, Any]]:
        """Each term's effect on the log odds of a class, in the columns' own units."""
        raw = self.terms_.in_own_units(self.coefficients_)
        names = self.terms_.names(self.schema_.inputs)
        with np.errstate(over="ignore"):
            figures = (
                raw,
                self.errors_,
                np.exp(raw),
                np.log(2) + log_ndtr(-np.abs(raw / self.errors_)),
            )
        keys = "coefficient", "standard_error", "odds_ratio", "log_p"
        return [
            {"class": self.seen_labels[index], "term": name}
            | {key: float(values[term, at]) for key, values in zip(keys, figures)}
            for term, name in enumerate(names)
            for at, index in enumerate(self.order_[1:])
        ]

    def details(self) -> dict[str, Any]:
        return {"coefficients": self.coefficients(), "deviance": self.deviance_}

    def _summary(self) -> list[str]:
        reference, *others = (self.seen_labels[index] for index in self.order_)
        lines = [f"Deviance {figure(self.deviance_)}."]
        if references := self.terms_.reference_names(self.schema_.inputs):
            lines.append(f"Labels are set against {listed(references, most=len(references))}.")
        if dates := [own.name for own in self.schema_.inputs if own.kind is Kind.DATE]:
            lines.append(f"{listed(dates)} counts in seconds, of which a year has 31.6 million.")
        coefficients = self.coefficients()
        for at, label in enumerate(others):
            rows = [["Term", "Coefficient", "Std. error", "Odds ratio", "p"]]
            for term in coefficients[at :: len(others)][:TERMS_SHOWN]:
                *figures, log_p = list(term.values())[2:]
                rows.append([term["term"], *map(figure, figures), p_value(log_p)])
            lines += ["", f"The log odds of {label} against {reference}:", *aligned(rows)]
        if len(self.coefficients_) > TERMS_SHOWN:
            lines.append(f"These are the first {TERMS_SHOWN} terms. --json gives them all.")
        return lines
