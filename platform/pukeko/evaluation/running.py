"""Fitting and testing several models on the same folds."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from pukeko.core.errors import listed
from pukeko.core.monitor import note, progress
from pukeko.core.threads import parallel_map
from pukeko.data.arrays import shares
from pukeko.data.table import Table
from pukeko.evaluation.outcome import Outcome
from pukeko.evaluation.results import Result
from pukeko.roles.building import build
from pukeko.roles.learner import Learner
from pukeko.roles.splits import Fold


def run_folds(
    models: Sequence[Learner], folds: Sequence[Fold], training: Table, testing: Table
) -> list[Result]:
    """A fold's `train` indexes `training`, and its `test` indexes `testing`."""
    with progress("Evaluating", len(folds) * len(models)) as advance:

        def run(job: tuple[int, Learner]) -> Outcome:
            outcome = run_fold(job[1], folds[job[0]], job[0], training, testing)
            advance(1)
            return outcome

        outcomes = parallel_map(run, list(itertools.product(range(len(folds)), models)))
    results = [
        result_of(str(model), folds, outcomes[index :: len(models)])
        for index, model in enumerate(models)
    ]
    if testing.classes and (pooled := results[0].classes_ranked_pooled()):
        note(
            f"AUC, PR area, KS and Gini pool the folds for {listed(pooled)}, as some lack a class."
        )
    return results


def run_fold(model: Learner, fold: Fold, number: int, training: Table, testing: Table) -> Outcome:
    # The first fold keeps the seed, so that a test file meets the very model that `train` gives.
    learned_from = fold.training_rows(training.reseeded(number) if number else training)
    fitted = build(model).learn(learned_from)
    return outcome_of(fitted, learned_from, fold.test_rows(testing), fold.test)


def outcome_of(model: Any, training: Table, test: Table, rows: Any) -> Outcome:
    classes = test.classes
    if classes:
        prediction = model.classify(test)
        predicted = prediction.decisions
        # A test file may end with classes that training never saw.
        padding = (0, len(classes) - len(training.classes))
        outputs = np.pad(prediction.probabilities, ((0, 0), padding))
        baseline = np.pad(shares(training.class_weights() + 1), padding)
    else:
        predicted = model.estimate(test)
        outputs = predicted[:, None]
        baseline = np.average(training.y, weights=training.weights, keepdims=True)
    return Outcome(
        rows,
        test.weights,
        test.y,
        predicted,
        outputs,
        np.broadcast_to(baseline, outputs.shape),
        classes,
        positive=None if training.positive is None else classes.index(training.positive),
        costs=training.costs.matrix(classes),
    )


def result_of(model: str, folds: Sequence[Fold], outcomes: Sequence[Outcome]) -> Result:
    repeats: dict[int, list[Outcome]] = {}
    for fold, outcome in zip(folds, outcomes):
        repeats.setdefault(fold.repeat, []).append(outcome)
    return Result(model, list(repeats.values()))
