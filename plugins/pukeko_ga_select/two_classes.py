"""A logistic fit and its AUC in one kernel.

The search makes thousands of small fits. In numpy, each would spend most of its time between calls,
and keep the other threads waiting.
"""

import math

import numpy as np

from pukeko import Flags, Floats, Ints
from pukeko.toolkit.kernels import kernel

# Enough to keep a fit on separable rows short, and too little to move any other.
RIDGE = 1e-3
# A ranking settles long before the last digits of the coefficients do. The tolerance is of the
# loss of one row, since a few far outliers can hold a fit up while its total loss hardly moves.
MAX_STEPS, MAX_HALVINGS, TOLERANCE = 50, 50, 0.1


@kernel
def _loss(logits: Floats, y: Flags, weights: Floats, chances: Floats) -> float:
    loss = 0.0
    for row in range(len(logits)):
        logit = logits[row]
        odds = math.exp(-abs(logit))
        chances[row] = (1 if logit > 0 else odds) / (1 + odds)
        loss += weights[row] * (math.log(1 + odds) + max(logit, 0.0) - logit * y[row])
    return loss


@kernel
def _lines(by_term: Floats, terms: Ints) -> Floats:
    own = np.empty((len(terms), by_term.shape[1]))
    for at, term in enumerate(terms):
        for row in range(by_term.shape[1]):
            own[at, row] = by_term[term, row]
    return own


@kernel
def fit(by_term: Floats, terms: Ints, y: Flags, weights: Floats, start: Floats) -> Floats:
    """Newton's method on some lines of a (terms, rows) design."""
    own, chances, roots = _lines(by_term, terms), np.empty(len(y)), np.empty(len(y))
    scaled, coefficients = np.empty(own.shape), start.copy()
    loss = _loss(coefficients @ own, y, weights, chances) + RIDGE * (coefficients @ coefficients)
    for _ in range(MAX_STEPS):
        for row in range(len(y)):
            roots[row] = math.sqrt(weights[row] * chances[row] * (1 - chances[row]))
            chances[row] = weights[row] * (chances[row] - y[row])
        for at in range(len(terms)):
            for row in range(len(y)):
                scaled[at, row] = own[at, row] * roots[row]
        gradient, hessian = own @ chances + 2 * RIDGE * coefficients, scaled @ scaled.T
        for at in range(len(terms)):
            hessian[at, at] += 2 * RIDGE + 1e-11 * hessian[at, at]
        step = np.linalg.solve(hessian, gradient)
        if gradient @ step < TOLERANCE * weights.mean():
            return coefficients - step
        for _ in range(MAX_HALVINGS):
            tried = coefficients - step
            new_loss = _loss(tried @ own, y, weights, chances) + RIDGE * (tried @ tried)
            if new_loss <= loss:
                break
            step /= 2
        coefficients, loss = tried, new_loss
    return coefficients


@kernel
def auc(by_term: Floats, terms: Ints, coefficients: Floats, y: Flags, weights: Floats) -> float:
    logits = np.zeros(len(y))
    for at, term in enumerate(terms):
        for row in range(len(y)):
            logits[row] += coefficients[at] * by_term[term, row]
    area = positives = negatives = tied_positives = tied_negatives = 0.0
    order = np.argsort(logits)
    for at in range(len(order)):
        row = int(order[at])
        tied_positives += weights[row] * y[row]
        tied_negatives += weights[row] * (not y[row])
        if at + 1 == len(order) or logits[order[at + 1]] != logits[row]:
            area += tied_positives * (negatives + tied_negatives / 2)
            positives, negatives = positives + tied_positives, negatives + tied_negatives
            tied_positives = tied_negatives = 0.0
    return area / (positives * negatives)
