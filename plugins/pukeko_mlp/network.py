"""The network's arithmetic. `parameters` holds each layer's weights, then its biases.

Rows come as the `numbers`, `places` and `marks` of `Coded`.
"""

import math

import numpy as np

from pukeko import Floats, Ints
from pukeko.toolkit.kernels import kernel, unsigned as u

FIRST_DECAY, SECOND_DECAY, EPSILON = 0.9, 0.999, 1e-8


@kernel
def _first_sums(numbers: Floats, places: Ints, marks: Ints, weights: Floats) -> Floats:
    sums = np.zeros((len(numbers), weights.shape[1]))
    if len(places):
        sums = numbers @ (weights if len(places) == len(weights) else weights[places])
    for row in range(len(sums)):
        for mark in marks[row]:
            for unit in range(sums.shape[1] if mark >= 0 else 0):
                sums[row, unit] += weights[u(mark), unit]
    return sums


@kernel
def _add_first_slopes(
    numbers: Floats, places: Ints, marks: Ints, errors: Floats, slopes: Floats
) -> None:
    if len(places):
        of_numbers = numbers.T @ errors
        for at in range(len(places)):
            for unit in range(errors.shape[1]):
                slopes[u(places[at]), unit] += of_numbers[at, unit]
    for row in range(len(errors)):
        for mark in marks[row]:
            for unit in range(errors.shape[1] if mark >= 0 else 0):
                slopes[u(mark), unit] += errors[row, unit]


@kernel
def forward(
    numbers: Floats, places: Ints, marks: Ints, sizes: Ints, parameters: Floats
) -> list[Floats]:
    """Each layer's outputs, from the inputs to the probabilities."""
    outputs, start = [numbers], 0
    for layer in range(1, len(sizes)):
        middle = start + sizes[layer - 1] * sizes[layer]
        weights = parameters[start:middle].reshape(sizes[layer - 1], sizes[layer])
        sums = outputs[-1] @ weights if layer > 1 else _first_sums(numbers, places, marks, weights)
        biases, floor = parameters[middle:], 0.0 if layer < len(sizes) - 1 else -math.inf
        for row in range(len(sums)):
            for unit in range(sums.shape[1]):
                sums[row, unit] = max(sums[row, unit] + biases[unit], floor)
        outputs.append(sums)
        start = middle + sizes[layer]
    sums = outputs[-1]
    for row in range(len(sums)):
        top, total = -math.inf, 0.0
        for unit in range(sums.shape[1]):
            top = max(top, sums[row, unit])
        for unit in range(sums.shape[1]):
            sums[row, unit] = math.exp(sums[row, unit] - top)
            total += sums[row, unit]
        for unit in range(sums.shape[1]):
            sums[row, unit] /= total
    return outputs


@kernel
def backward(
    numbers: Floats,
    places: Ints,
    marks: Ints,
    y: Ints,
    weights: Floats,
    sizes: Ints,
    parameters: Floats,
    decay: float,
) -> Floats:
    """The gradient of the mean weighted log loss, plus `decay` / 2 times the squared weights."""
    outputs = forward(numbers, places, marks, sizes, parameters)
    gradient = np.zeros(len(parameters))
    errors, end = outputs[-1], len(parameters)
    for row in range(len(errors)):
        errors[row, y[row]] -= 1
        for unit in range(errors.shape[1]):
            errors[row, unit] *= weights[row] / len(errors)
    for layer in range(len(sizes) - 1, 0, -1):
        middle = end - sizes[layer]
        start, inputs = middle - sizes[layer - 1] * sizes[layer], outputs[layer - 1]
        own = parameters[start:middle]
        of_weights = gradient[start:middle]
        biases = gradient[middle:]
        slopes = of_weights.reshape(sizes[layer - 1], sizes[layer])
        if layer > 1:
            np.dot(inputs.T, errors, slopes)
        else:
            _add_first_slopes(numbers, places, marks, errors, slopes)
        for at in range(len(own)):
            of_weights[at] += decay * own[at]
        for row in range(len(errors)):
            for unit in range(errors.shape[1]):
                biases[unit] += errors[row, unit]
        if layer > 1:
            errors = errors @ own.reshape(sizes[layer - 1], sizes[layer]).T
            for row in range(len(errors)):
                for unit in range(errors.shape[1]):
                    errors[row, unit] *= inputs[row, unit] > 0
        end = start
    return gradient


@kernel
def train(
    numbers: Floats,
    places: Ints,
    marks: Ints,
    y: Ints,
    weights: Floats,
    order: Ints,
    sizes: Ints,
    parameters: Floats,
    moments: Floats,
    step: int,
    batch: int,
    rate: float,
    decay: float,
) -> int:
    """Take a step of Adam for each whole batch of `order`, and return the count of all steps."""
    own_numbers, own_marks = np.empty((batch, len(places))), marks[:batch].copy()
    own_y, own_weights = y[:batch].copy(), np.empty(batch)
    first, second = moments[0], moments[1]
    for start in range(0, len(order) - batch + 1, batch):
        for at in range(batch):
            row = order[start + at]
            own_y[at], own_weights[at] = y[row], weights[row]
            for column in range(len(places)):
                own_numbers[at, column] = numbers[row, column]
            for column in range(marks.shape[1]):
                own_marks[at, column] = marks[row, column]
        gradient = backward(
            own_numbers, places, own_marks, own_y, own_weights, sizes, parameters, decay
        )
        step += 1
        length = rate * math.sqrt(1 - SECOND_DECAY**step) / (1 - FIRST_DECAY**step)
        for at in range(len(parameters)):
            first[at] += (1 - FIRST_DECAY) * (gradient[at] - first[at])
            second[at] += (1 - SECOND_DECAY) * (gradient[at] ** 2 - second[at])
            moved = parameters[at] - length * first[at] / (math.sqrt(second[at]) + EPSILON)
            # A dead unit's weights decay until they are subnormal, which is very slow to work with.
            parameters[at] = moved if abs(moved) > 1e-30 else 0.0
            first[at] = first[at] if abs(first[at]) > 1e-100 else 0.0
    return step
