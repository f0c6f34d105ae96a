"""Logistic regression by Newton's method, which copes with separable and collinear data."""

import functools
import itertools
from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg

from pukeko.core.monitor import check_cancelled
from pukeko.core.threads import library_threads, parallel_map
from pukeko.data.arrays import Floats, Ints, softmax, totals
from pukeko.toolkit.design import Design

MAX_STEPS, MAX_HALVINGS, TOLERANCE = 100, 40, 1e-8
# Past this many coefficients, or multiplications for one Hessian, L-BFGS is quicker.
MOST_COEFFICIENTS, MOST_WORK = 2500, 1e10
# Many classes are seldom fitted in few steps, since some of them are separable.
MOST_FOR_MANY_CLASSES = 500
LBFGS_STEPS = 200
# Past this many terms or classes, conjugate gradients find steps without the Hessian. If so many
# steps have not sufficed, the problem is too ill-conditioned for them.
MOST_SOLVED, FEW_CLASSES, ROUGH_STEPS, MOST_DIRECTIONS, SEPARATED = 200, 10, 20, 40, 1e-4
# With fewer rows for each of so many numbers, the classes often separate. L-BFGS finds that soon.
SCANT_ROWS = 3


@dataclass(frozen=True)
class Fit:
    # Shape (terms, classes - 1): the log odds of each later class against the first.
    coefficients: Floats
    loss: float


def logits_of(design: Design, coefficients: Floats) -> Floats:
    return design.times(np.pad(coefficients, ((0, 0), (1, 0))))


def probabilities_of(design: Design, coefficients: Floats) -> Floats:
    return softmax(logits_of(design, coefficients))


def one_hot(classes: Ints, n_classes: int) -> Floats:
    return np.eye(n_classes).take(classes, axis=0)


def solved(hessian: Floats, right: Floats) -> Floats:
    return linalg.cho_solve((_factor(hessian), False), right, False, False)


def _factor(hessian: Floats) -> Floats:
    """Collinear terms make a Hessian singular, so its diagonal is raised by a hair."""
    raised = hessian.copy().T
    np.fill_diagonal(raised, (1 + 1e-11) * hessian.diagonal() + 1e-14)
    return linalg.cholesky(raised, overwrite_a=True, check_finite=False)


def fit_logistic(
    design: Design,
    targets: Floats,
    weights: Floats,
    ridge: float,
    start: Floats | None = None,
    tolerance: float = TOLERANCE,
) -> Fit:
    """Minimise the log loss of (rows, classes) `targets`, plus `ridge` times each squared slope."""
    problem = _Problem(design, targets, weights, ridge)
    is_rough = start is None and _is_large(design, np.empty((design.n_terms, targets.shape[1] - 1)))
    n_numbers = design.dense.shape[1]
    is_scant = start is None and n_numbers > max(MOST_SOLVED, len(weights) / SCANT_ROWS)
    if start is None:
        sizes = weights @ targets
        start = np.zeros((design.n_terms, targets.shape[1] - 1))
        start[0] = np.log(sizes[1:] / sizes[0])
    # numpy and scipy each bring a BLAS, and one's idle threads spin while the other's would work.
    with library_threads(1):
        if is_rough or is_scant:
            fit = problem.by_lbfgs(start)
            if is_rough:
                return fit
            start = fit.coefficients
        return problem.by_newton(start, tolerance)


def covariance_of(
    design: Design, targets: Floats, weights: Floats, ridge: float, fit: Fit
) -> Floats | None:
    """Of the coefficients, class by class. None for a problem too large, or large and separable."""
    is_separated = design.n_terms > MOST_SOLVED and fit.loss < SEPARATED * weights.sum()
    if is_separated or _is_large(design, fit.coefficients):
        return None
    with library_threads(1):
        _, hessian = derivatives_of(design, targets, weights, ridge, fit.coefficients)
        upper = linalg.lapack.dpotri(_factor(hessian), overwrite_c=True)[0]
    return upper + np.triu(upper, 1).T


def derivatives_of(
    design: Design, targets: Floats, weights: Floats, ridge: float, coefficients: Floats
) -> tuple[Floats, Floats]:
    """The loss's gradient and Hessian, class by class."""
    problem = _Problem(design, targets, weights, ridge)
    _, chances = problem.evaluate(coefficients)
    return problem.gradient(coefficients, chances).T.ravel(), problem.hessian(chances)


def _is_large(design: Design, coefficients: Floats) -> bool:
    size, n_later = coefficients.size, coefficients.shape[1]
    per_row = design.dense.shape[1] + 4 * design.codes.shape[1]
    work = len(design.dense) * (per_row * n_later) ** 2 / 2
    is_slow = n_later > 1 and (work > MOST_WORK or size > MOST_FOR_MANY_CLASSES)
    return is_slow or size > MOST_COEFFICIENTS


class _Problem:
    def __init__(self, design: Design, targets: Floats, weights: Floats, ridge: float) -> None:
        self.design, self.weights = design, weights
        # Class by class, since numpy is quick along the last axis.
        self.weighted_targets = np.ascontiguousarray(targets.T[1:] * weights)
        self.penalties = np.append(0, np.full(design.n_terms - 1, ridge))[:, None]

    def evaluate(self, coefficients: Floats) -> tuple[float, Floats]:
        """The loss, and the later classes' probabilities, of shape (classes - 1, rows)."""
        check_cancelled()
        logits = self.design.times(coefficients).T
        earned = np.einsum("ij,ij->j", logits, self.weighted_targets).sum()
        top = logits.max(axis=0, initial=0)
        logits -= top
        odds = np.exp(logits, out=logits)
        whole = np.exp(-top) + odds.sum(axis=0)
        odds /= whole
        loss = ((np.log(whole) + top) * self.weights).sum() - earned
        return float(loss + (self.penalties * coefficients**2).sum()), odds

    def gradient(self, coefficients: Floats, chances: Floats) -> Floats:
        errors = chances * self.weights
        errors -= self.weighted_targets
        return self.design.sums(errors.T) + 2 * self.penalties * coefficients

    def hessian(self, chances: Floats) -> Floats:
        n_terms, n_later = self.design.n_terms, len(chances)
        is_large = n_later > 1 or n_terms > MOST_SOLVED
        blocks = np.empty((n_later, n_terms, n_later, n_terms))

        def fill(pair: tuple[int, int]) -> None:
            one, other = pair
            curvature = self.weights * chances[one] * ((one == other) - chances[other])
            design, sizes = self.design, np.abs(curvature)
            # Most rows have nothing to do with a given pair among many classes.
            if is_large and len(rows := np.flatnonzero(sizes > 1e-9 * sizes.max())) < len(sizes):
                design, curvature = design.take(rows), curvature[rows]
            blocks[one, :, other] = blocks[other, :, one] = design.gram(curvature)

        pairs = list(itertools.combinations_with_replacement(range(n_later), 2))
        parallel_map(fill, pairs) if len(pairs) > 1 else fill(pairs[0])
        hessian = blocks.reshape(n_later * n_terms, -1)
        np.fill_diagonal(hessian, hessian.diagonal() + np.tile(2 * self.penalties[:, 0], n_later))
        return hessian

    def rough_step(self, gradient: Floats, chances: Floats) -> Floats:
        design, chances = self.rough, chances.T
        weighted = chances * self.weights[:, None]
        diagonal = self.squares.sums(weighted * (1 - chances)) + 2 * self.penalties + 1e-14
        step, rest = np.zeros(gradient.shape), gradient.copy()
        direction = rest / diagonal
        first = size = (rest * direction).sum()
        for _ in range(MOST_DIRECTIONS):
            if size <= 0.01 * first:
                break
            moved = design.times(direction)
            moved = weighted * (moved - totals(moved * chances)[:, None])
            bent = design.sums(moved) + (2 * self.penalties + 1e-11 * diagonal) * direction
            length = size / (direction * bent).sum()
            step, rest = step + length * direction, rest - length * bent
            size, before = (rest**2 / diagonal).sum(), size
            direction = rest / diagonal + size / before * direction
        return step

    @functools.cached_property
    def rough(self) -> Design:
        """Single precision is enough for a direction, and takes half as long to read."""
        return replace(self.design, dense=self.design.dense.astype(np.float32))

    @functools.cached_property
    def squares(self) -> Design:
        return replace(self.design, dense=self.rough.dense**2)

    def by_newton(self, coefficients: Floats, tolerance: float) -> Fit:
        loss, chances = self.evaluate(coefficients)
        is_large = len(coefficients) > MOST_SOLVED or len(chances) >= FEW_CLASSES
        # With few rows for its size, factoring a Hessian costs more than many rough steps.
        most_factored = min(MOST_COEFFICIENTS, 10 * len(self.weights) ** 0.5)
        for number in range(MAX_STEPS):
            gradient = self.gradient(coefficients, chances)
            is_rough = is_large and (number < ROUGH_STEPS or gradient.size > most_factored)
            if is_rough:
                step = self.rough_step(gradient, chances)
            else:
                step = solved(self.hessian(chances), gradient.T.ravel()).reshape(gradient.T.shape).T
            promise = (gradient * step).sum()
            is_last = promise < tolerance * (loss + 1e-3 * self.weights.sum())
            for _ in range(MAX_HALVINGS):
                new_loss, chances = self.evaluate(coefficients - step)
                if new_loss <= loss * (1 + 1e-13):
                    break
                step /= 2
            else:
                break
            # Where a term parts the classes, a step gains more than it promises. If steps are
            # costly, it is worth trying twice as far.
            is_costly = step.size > MOST_SOLVED and not is_rough
            while is_costly and not is_last and loss - new_loss > 0.6 * promise:
                farther, own = self.evaluate(coefficients - 2 * step)
                if not farther < new_loss:
                    break
                step, promise, new_loss, chances = 2 * step, 1.25 * promise, farther, own
            # Near a best fit, whole steps succeed. Where rare labels part the classes there is
            # none, and rough steps would creep on for ever.
            is_creeping = (
                is_rough and number >= ROUGH_STEPS and (gradient * step).sum() < 0.3 * promise
            )
            is_last |= is_creeping and loss - new_loss < SEPARATED * self.weights.sum()
            coefficients, loss = coefficients - step, new_loss
            # So many terms often part the classes completely, and then there is no best fit.
            if is_last or (is_large and loss < SEPARATED * self.weights.sum()):
                break
        return Fit(coefficients, loss)

    def by_lbfgs(self, start: Floats) -> Fit:
        from scipy.optimize import minimize

        total = self.weights.sum()

        # With a column for the reference class too, no class's odds hang on all the others'.
        def relative(flat: Floats) -> Floats:
            by_class = flat.reshape(len(start), -1)
            return by_class[:, 1:] - by_class[:, :1]

        def objective(flat: Floats) -> tuple[float, Floats]:
            loss, chances = self.evaluate(coefficients := relative(flat))
            gradient = self.gradient(coefficients, chances) / total
            return loss / total, np.column_stack([-gradient.sum(axis=1), gradient]).ravel()

        options, first = {"maxiter": LBFGS_STEPS, "gtol": 1e-4}, np.pad(start, ((0, 0), (1, 0)))
        found = minimize(objective, first.ravel(), jac=True, method="L-BFGS-B", options=options)
        return Fit(relative(found.x), found.fun * total)
