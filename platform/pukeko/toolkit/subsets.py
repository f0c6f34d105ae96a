"""Logistic regressions on many subsets of one table's columns, which is coded only once."""

import numpy as np

from pukeko.data.arrays import Flags, Floats
from pukeko.data.table import Table
from pukeko.roles.encoding import Encoder
from pukeko.toolkit.design import Design, Terms
from pukeko.toolkit.logistic import TOLERANCE, Fit, fit_logistic, one_hot

# Enough to keep a fit on separable rows short, and too little to move any other.
RIDGE = 1e-3


class SubsetLogistic:
    """For a table with at least two classes among its rows."""

    def __init__(self, table: Table, tolerance: float = TOLERANCE) -> None:
        self.encoder, self.tolerance = Encoder.learn(table, one_hot=False, scale=False), tolerance
        filled = self.encoder.apply(table)
        self.terms = Terms.learn(filled)
        self.design, self.owners = self.terms.design(filled), self.terms.owners
        self.classes, y = np.unique(table.y, return_inverse=True)
        self.targets, self.weights = one_hot(y, len(self.classes)), table.weights

    def coded(self, others: Table) -> Design:
        return self.terms.design(self.encoder.apply(others))

    def design_of(self, chosen: Flags, whole: Design | None = None) -> Design:
        """Of the table's own rows, or of others that are `coded`."""
        whole = whole or self.design
        used, n_dense = self.terms.of_columns(chosen), self.design.dense.shape[1]
        labels = used[used >= n_dense] - n_dense
        renumbered = np.full(self.design.n_label_terms + 1, len(labels), np.uint32)
        renumbered[labels] = np.arange(len(labels))
        codes = whole.codes.take(np.flatnonzero(chosen[self.terms.nominal]), axis=1)
        dense = whole.dense.take(used[used < n_dense], axis=1)
        return Design(dense, renumbered.take(codes), len(labels))

    def fit(self, chosen: Flags, like: tuple[Flags, Fit] | None = None) -> Fit:
        """The fit of a like subset is a start that saves most of the steps."""
        start = None if like is None else self.widened(*like)[self.terms.of_columns(chosen)]
        return fit_logistic(
            self.design_of(chosen), self.targets, self.weights, RIDGE, start, self.tolerance
        )

    def widened(self, chosen: Flags, fit: Fit) -> Floats:
        """A fit's coefficients, with zeros for the terms of all other columns."""
        coefficients = np.zeros((self.design.n_terms, fit.coefficients.shape[1]))
        coefficients[self.terms.of_columns(chosen)] = fit.coefficients
        return coefficients
