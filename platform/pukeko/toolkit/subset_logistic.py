"""Logistic regressions on many subsets of one table's columns, which is coded only once."""

import numpy as np

from pukeko.data.arrays import Flags, Floats, Ints
from pukeko.data.table import Table
from pukeko.roles.encoding import Encoder
from pukeko.toolkit.design import Design, Terms
from pukeko.toolkit.logistic import Fit, fit_logistic, one_hot

# Enough to keep a fit on separable rows short, and too little to move any other.
RIDGE = 1e-3


class CodedRows:
    def __init__(self, terms: Terms, table: Table) -> None:
        self.design, self._terms = terms.design(table), terms
        self._by_term = np.ascontiguousarray(self.design.dense.T)

    def used_by(self, chosen: Flags) -> Ints:
        """The terms of some columns, and the intercept."""
        return np.flatnonzero(np.append(chosen, True)[self._terms.owners])

    def design_of(self, chosen: Flags) -> Design:
        used, n_dense = self.used_by(chosen), len(self._by_term)
        labels = used[used >= n_dense] - n_dense
        renumbered = np.full(self.design.n_label_terms + 1, len(labels), np.uint32)
        renumbered[labels] = np.arange(len(labels))
        codes = self.design.codes.take(np.flatnonzero(chosen[self._terms.nominal]), axis=1)
        return Design(self._by_term[used[used < n_dense]].T, renumbered.take(codes), len(labels))


class SubsetLogistic(CodedRows):
    """For a table with at least two classes among its rows."""

    def __init__(self, table: Table, tolerance: float) -> None:
        self._encoder = Encoder.learn(table, one_hot=False, scale=False)
        filled = self._encoder.apply(table)
        super().__init__(Terms.learn(filled), filled)
        self.owners, self.weights, self._tolerance = self._terms.owners, table.weights, tolerance
        self.classes, y = np.unique(table.y, return_inverse=True)
        self.targets = one_hot(y, len(self.classes))

    def coded(self, table: Table) -> CodedRows:
        return CodedRows(self._terms, self._encoder.apply(table))

    def fit(self, chosen: Flags, like: tuple[Flags, Fit] | None = None) -> Fit:
        """The fit of a like subset is a start that saves most of the steps."""
        start = None if like is None else self.widened(*like)[self.used_by(chosen)]
        design = self.design_of(chosen)
        return fit_logistic(design, self.targets, self.weights, RIDGE, start, self._tolerance)

    def widened(self, chosen: Flags, fit: Fit) -> Floats:
        """A fit's coefficients, with zeros for the terms of all other columns."""
        coefficients = np.zeros((self.design.n_terms, fit.coefficients.shape[1]))
        coefficients[self.used_by(chosen)] = fit.coefficients
        return coefficients
