from collections.abc import Collection
from typing import Annotated

import numpy as np

from pukeko import (
    CapabilityError,
    Classifier,
    Floats,
    Param,
    Table,
    aligned,
    figure,
    softmax,
    with_parameters,
)
from pukeko.toolkit.design import Terms
from pukeko.toolkit.formulas.terms import Value, Values
from pukeko.toolkit.logistic import one_hot, solved

MOST_TERMS, TERMS_SHOWN = 10_000, 300


@with_parameters
class LDA(Classifier):
    """Take each class as a normal distribution, all with the same covariance."""

    shrinkage: Annotated[
        float, Param("How far the covariance is drawn to the columns' variances.", above=0, max=1)
    ] = 1e-6

    def _fit(self, table: Table) -> None:
        self.terms_ = Terms.learn(table)
        design, sizes = self.terms_.design(table), table.class_weights()
        if design.n_terms > MOST_TERMS:
            raise CapabilityError(
                f"lda takes up to {MOST_TERMS:,} columns and labels, not {design.n_terms:,}. "
                "Ignore the column with the most labels, or use logistic."
            )
        sums = design.sums(one_hot(table.y, len(sizes)) * table.weights[:, None])[1:]
        means, products = sums / sizes, design.gram(table.weights)[1:, 1:]
        within = (products - means @ sums.T) / max(sizes.sum() - len(sizes), 1)
        variances = products.diagonal() / sizes.sum() - (sums.sum(axis=1) / sizes.sum()) ** 2
        covariance = (1 - self.shrinkage) * within + np.diag(self.shrinkage * variances)
        slopes = solved(covariance, means) if len(means) else means
        intercepts = np.log(sizes / sizes.sum()) - (means * slopes).sum(axis=0) / 2
        self.coefficients_ = np.vstack([intercepts, slopes])

    def _scores(self, table: Table) -> Floats:
        return softmax(self.terms_.design(table).times(self.coefficients_))

    def logit_formulas(self, columns: Values) -> list[list[Value]]:
        return [self.terms_.formulas(self.schema_.inputs, columns, c) for c in self.coefficients_.T]

    def _columns_read(self) -> Collection[str]:
        return self.terms_.columns(self.schema_.inputs)

    def _check_state(self) -> None:
        if not self.terms_.holds(self.coefficients_):
            raise ValueError("the coefficients do not match the terms")

    def _summary(self) -> list[str]:
        raw = self.terms_.in_own_units(self.coefficients_)[:TERMS_SHOWN]
        rows = [
            [name, *map(figure, line)]
            for name, line in zip(self.terms_.names(self.schema_.inputs), raw)
        ]
        return [
            "The class with the highest sum wins.",
            "",
            *aligned([["Term", *self.seen_labels], *rows]),
        ]
