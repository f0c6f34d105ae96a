"""A fitted support vector machine, as plain arrays."""

import itertools
from dataclasses import dataclass

import numpy as np
from sklearn.svm import SVC, LinearSVC

from pukeko import Floats, Ints, check_cancelled, storable
from pukeko.toolkit.distances import dense, squared_distances

# Matrix products beat the solver's own kernel, while the rows' square fits in memory.
MOST_PRECOMPUTED = 8000
CELLS_AT_ONCE = 2**22


@storable("svm_kernel")
@dataclass(frozen=True)
class Kernel:
    name: str
    gamma: float
    degree: int

    def __call__(self, rows: Floats, others: Floats) -> Floats:
        if self.name == "rbf":
            distances = squared_distances(rows, others)
            return np.exp(np.multiply(distances, -self.gamma, out=distances), out=distances)
        products = rows @ others.T
        return products if self.name == "linear" else (self.gamma * products + 1) ** self.degree


@storable("svm_machine")
@dataclass(frozen=True)
class Machine:
    kernel: Kernel
    vectors: Floats
    # Shape (vectors, boundaries), and for each boundary its intercept.
    weights: Floats
    intercepts: Floats
    # Shape (boundaries, 2): the class that each favours, and its opponent or -1 for all the rest.
    sides: Ints

    @classmethod
    def fit(
        cls, kernel: Kernel, c: float, points: Floats, y: Ints, weights: Floats, n_classes: int
    ) -> "Machine":
        if kernel.name == "linear":
            linear = LinearSVC(C=c, dual=False).fit(points, y, weights)
            sides = [(1, 0)] if n_classes == 2 else [(index, -1) for index in range(n_classes)]
            return cls(kernel, linear.coef_, np.eye(len(sides)), linear.intercept_, np.array(sides))
        if len(y) <= MOST_PRECOMPUTED:
            solver = SVC(C=c, kernel="precomputed").fit(kernel(points, dense(points)), y, weights)
        else:
            name = "rbf" if kernel.name == "rbf" else "poly"
            solver = SVC(C=c, kernel=name, gamma=kernel.gamma, degree=kernel.degree, coef0=1)
            solver.fit(points, y, weights)
        owners, duals = y[solver.support_], dense(solver.dual_coef_)
        pairs = np.array(list(itertools.combinations(range(n_classes), 2)))
        by_pair = np.zeros((len(owners), len(pairs)))
        for line, (one, other) in zip(by_pair.T, pairs):
            line[owners == one] = duals[other - 1, owners == one]
            line[owners == other] = duals[one, owners == other]
        # scikit-learn turns the sign round for two classes.
        pairs = np.array(pairs[:, ::-1]) if n_classes == 2 else pairs
        return cls(kernel, dense(points[solver.support_]), by_pair, solver.intercept_, pairs)

    def margins(self, points: Floats) -> Floats:
        """Shape (rows, classes): each class's narrowest margin over an opponent."""
        margins = np.full((self.sides.max() + 2, points.shape[0]), np.inf)
        step = CELLS_AT_ONCE // len(self.vectors) + 1
        for start in range(0, points.shape[0], step):
            check_cancelled()
            rows = slice(start, start + step)
            values = self.kernel(points[rows], self.vectors) @ self.weights + self.intercepts
            for (one, other), own in zip(self.sides, values.T):
                margins[one, rows] = np.minimum(margins[one, rows], own)
                margins[other, rows] = np.minimum(margins[other, rows], -own)
        return margins[:-1].T
