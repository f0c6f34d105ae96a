"""Fitting and testing several models on the same folds."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pukeko.core.errors import Unreachable, listed, reason_for
from pukeko.core.monitor import Cancelled, note, progress
from pukeko.core.threads import parallel_map, threads
from pukeko.data.arrays import Array, shares
from pukeko.data.table import Table
from pukeko.evaluation.outcome import Outcome
from pukeko.evaluation.results import Result
from pukeko.roles.building import build
from pukeko.roles.learner import Learner
from pukeko.roles.splits import Fold

# An outcome's `predicted` and `outputs`, and one line of its `baseline`.
type Answers = tuple[Array, Array, Array]


@dataclass(frozen=True, eq=False)
class Job:
    """One model on one fold. Its `train` indexes `training`, and its `test` `testing`."""

    model: Learner
    fold: Fold
    number: int
    training: Table
    testing: Table

    def run(self) -> Answers:
        # The first fold keeps the seed, so that a test file meets the model that `train` gives.
        seeded = self.training.reseeded(self.number) if self.number else self.training
        rows, test = self.fold.training_rows(seeded), self.fold.test_rows(self.testing)
        return _answers(build(self.model).learn(rows), rows, test)

    def outcome(self, answers: Answers) -> Outcome:
        predicted, outputs, baseline = answers
        rows, classes, positive = self.fold.test, self.testing.classes, self.training.positive
        # A test file may end with classes that training never saw.
        if unseen := len(classes) - len(self.training.classes):
            outputs = np.pad(outputs, ((0, 0), (0, unseen)))
            baseline = np.pad(baseline, (0, unseen))
        return Outcome(
            *(rows, self.testing.weights[rows], self.testing.y[rows], predicted, outputs),
            np.broadcast_to(baseline, outputs.shape),
            classes,
            positive=None if positive is None else classes.index(positive),
            costs=self.training.costs.matrix(classes),
            n_trained=len(self.training) - len(rows)
            if self.fold.train is None
            else len(self.fold.train),
        )


def _answers(fitted: Any, training: Table, test: Table) -> Answers:
    if not test.classes:
        estimates = fitted.estimate(test)
        return (
            estimates,
            estimates[:, None],
            np.average(training.y, 0, training.weights, keepdims=True),
        )
    prediction = fitted.classify(test)
    return prediction.decisions, prediction.probabilities, shares(training.class_weights() + 1)


def outcome_of(fitted: Any, rows: Table) -> Outcome:
    """On rows whose target is coded as the model's. They stand in for its training rows too."""
    predicted, outputs, baseline = _answers(fitted, rows, rows)
    outputs = np.pad(outputs, ((0, 0), (0, len(baseline) - outputs.shape[1])))
    everything = np.arange(len(rows))
    job = Job(fitted, Fold(everything, everything), 0, rows, rows)
    return job.outcome((predicted, outputs, baseline))


class Runner:
    """Does jobs here and now. Others keep the answers, or get them from elsewhere."""

    @contextlib.contextmanager
    def expecting(self, n_jobs: int) -> Iterator[None]:
        """Be told how many jobs the block has for it."""
        yield

    def at_once(self) -> int | None:
        """How many jobs to have under way, if not one for each thread of the budget."""
        return None

    def answers(self, job: Job) -> Answers:
        return job.run()

    def outcomes(
        self, jobs: Sequence[Job], failures: dict[str, str] | None
    ) -> list[Outcome | None]:
        """With `failures`, a model's error is noted there, and its other jobs are skipped."""
        with threads(self.at_once()), progress("Evaluating", len(jobs)) as advance:
            errors: dict[int, Exception] = {}

            def run(at: int) -> Outcome | None:
                job, outcome = jobs[at], None
                try:
                    if not any(
                        jobs[before].model is job.model for before in list(errors) if before < at
                    ):
                        outcome = job.outcome(self.answers(job))
                except Exception as error:
                    if failures is None or isinstance(error, Cancelled | Unreachable):
                        raise
                    errors[at] = error
                advance(1)
                return outcome

            outcomes = parallel_map(run, range(len(jobs)))
        if failures is not None:
            for at in sorted(errors):
                failures.setdefault(str(jobs[at].model), reason_for(errors[at]))
        return outcomes


def run_folds(
    models: Sequence[Learner],
    folds: Sequence[Fold],
    training: Table,
    testing: Table,
    runner: Runner | None = None,
    failures: dict[str, str] | None = None,
) -> list[Result]:
    """Give a result for each model, but for those that are put down in `failures`."""
    pairs = itertools.product(enumerate(folds), models)
    jobs = [Job(model, fold, number, training, testing) for (number, fold), model in pairs]
    outcomes, results = (runner or Runner()).outcomes(jobs, failures), []
    for index, model in enumerate(models):
        own = [outcome for outcome in outcomes[index :: len(models)] if outcome]
        if len(own) == len(folds):
            results.append(_result_of(str(model), folds, own))
    if results and testing.classes and (pooled := results[0].classes_ranked_pooled()):
        note(
            f"AUC, PR area, KS and Gini pool the folds for {listed(pooled)}, as some lack a class."
        )
    return results


def _result_of(model: str, folds: Sequence[Fold], outcomes: Sequence[Outcome]) -> Result:
    repeats: dict[int, list[Outcome]] = {}
    for fold, outcome in zip(folds, outcomes):
        repeats.setdefault(fold.repeat, []).append(outcome)
    return Result(model, list(repeats.values()))
