"""Logistic regression by Newton's method, which copes with separable and collinear data."""

import itertools
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from pukeko.core.monitor import check_cancelled
from pukeko.data.arrays import Floats, Ints, softmax
from pukeko.toolkit.design import Design

MAX_STEPS, MAX_HALVINGS, TOLERANCE = 100, 40, 1e-8
# Past this many coefficients, or multiplications for one Hessian, L-BFGS is quicker.
MOST_COEFFICIENTS, MOST_WORK = 2500, 1e10
LBFGS_STEPS = 200


@dataclass(frozen=True)
class Fit:
    # Shape (terms, classes - 1): the log odds of each later class against the first.
    coefficients: Floats
    loss: float
    # Of the coefficients, class by class. None after L-BFGS.
    hessian: Floats | None


def logits_of(design: Design, coefficients: Floats) -> Floats:
    return np.column_stack([np.zeros(len(design.dense)), design.times(coefficients)])


def probabilities_of(design: Design, coefficients: Floats) -> Floats:
    return softmax(logits_of(design, coefficients))


def one_hot(classes: Ints, n_classes: int) -> Floats:
    return np.eye(n_classes).take(classes, axis=0)


def solved(hessian: Floats, right: Floats) -> Floats:
    """Collinear terms make a Hessian singular, so its diagonal is raised by a hair."""
    raised = hessian + np.diag(1e-11 * hessian.diagonal() + 1e-14)
    return linalg.cho_solve(linalg.cho_factor(raised, check_finite=False), right, False, False)


def fit_logistic(
    design: Design, targets: Floats, weights: Floats, ridge: float, start: Floats | None = None
) -> Fit:
    """Minimise the log loss of (rows, classes) `targets`, plus `ridge` times each squared slope."""
    problem = _Problem(design, targets, weights, ridge)
    if start is None:
        sizes = weights @ targets
        start = np.zeros((design.n_terms, targets.shape[1] - 1))
        start[0] = np.log(sizes[1:] / sizes[0])
    per_row = design.dense.shape[1] + 4 * design.codes.shape[1]
    work = len(weights) * (per_row * start.shape[1]) ** 2 / 2
    is_large = start.size > MOST_COEFFICIENTS or (work > MOST_WORK and start.shape[1] > 1)
    return problem.by_lbfgs(start) if is_large else problem.by_newton(start)


class _Problem:
    def __init__(self, design: Design, targets: Floats, weights: Floats, ridge: float) -> None:
        self.design, self.weights = design, weights
        # Class by class, since numpy is quick along the last axis.
        self.weighted_targets = np.ascontiguousarray(targets.T[1:] * weights)
        self.penalties = np.append(0, np.full(design.n_terms - 1, ridge))[:, None]

    def evaluate(self, coefficients: Floats) -> tuple[float, Floats]:
        """The loss, and the later classes' probabilities, of shape (classes - 1, rows)."""
        check_cancelled()
        logits = np.ascontiguousarray(self.design.times(coefficients).T)
        top = np.maximum(logits.max(axis=0), 0)
        odds = np.exp(logits - top)
        whole = np.exp(-top) + odds.sum(axis=0)
        loss = ((np.log(whole) + top) * self.weights).sum() - (logits * self.weighted_targets).sum()
        return float(loss + (self.penalties * coefficients**2).sum()), odds / whole

    def gradient(self, coefficients: Floats, chances: Floats) -> Floats:
        errors = chances * self.weights - self.weighted_targets
        return self.design.sums(errors.T) + 2 * self.penalties * coefficients

    def hessian(self, chances: Floats) -> Floats:
        n_terms, n_later = self.design.n_terms, len(chances)
        blocks = np.empty((n_later, n_terms, n_later, n_terms))
        for one, other in itertools.combinations_with_replacement(range(n_later), 2):
            curvature = self.weights * chances[one] * ((one == other) - chances[other])
            blocks[one, :, other] = blocks[other, :, one] = self.design.gram(curvature)
        hessian = blocks.reshape(n_later * n_terms, -1)
        return hessian + np.diag(np.tile(2 * self.penalties[:, 0], n_later))

    def by_newton(self, coefficients: Floats) -> Fit:
        loss, chances = self.evaluate(coefficients)
        for _ in range(MAX_STEPS):
            gradient, hessian = self.gradient(coefficients, chances), self.hessian(chances)
            step = solved(hessian, gradient.T.ravel()).reshape(gradient.T.shape).T
            is_last = (gradient * step).sum() < TOLERANCE * (loss + 1e-3 * self.weights.sum())
            for _ in range(MAX_HALVINGS):
                new_loss, chances = self.evaluate(coefficients - step)
                if new_loss <= loss * (1 + 1e-13):
                    break
                step /= 2
            else:
                break
            coefficients, loss = coefficients - step, new_loss
            if is_last:
                break
        return Fit(coefficients, loss, hessian)

    def by_lbfgs(self, start: Floats) -> Fit:
        from scipy.optimize import minimize

        total = self.weights.sum()

        def objective(flat: Floats) -> tuple[float, Floats]:
            coefficients = flat.reshape(start.shape)
            loss, chances = self.evaluate(coefficients)
            return loss / total, self.gradient(coefficients, chances).ravel() / total

        options = {"maxiter": LBFGS_STEPS, "gtol": 1e-4}
        found = minimize(objective, start.ravel(), jac=True, method="L-BFGS-B", options=options)
        return Fit(found.x.reshape(start.shape), found.fun * total, None)
