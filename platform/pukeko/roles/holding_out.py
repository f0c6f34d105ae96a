"""Probabilities for training rows from models that never saw them."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pukeko.core.monitor import progress
from pukeko.core.threads import parallel_map
from pukeko.data.arrays import Floats
from pukeko.data.column import Column
from pukeko.data.labels import unused_name
from pukeko.data.table import Table
from pukeko.roles.building import build
from pukeko.roles.classifier import Classifier
from pukeko.roles.pipeline import last_step
from pukeko.roles.splits import inner_folds


@dataclass(frozen=True)
class HeldOut:
    # Each model, fitted on all the rows.
    models: list[Classifier]
    # The rows that could be held out: real ones, once each, and not the earliest in time. After
    # resampling, their classes are weighted to the shares that it left.
    rows: Table
    # For each model, shape (rows, classes).
    probabilities: list[Floats]

    @property
    def true_rows(self) -> Table:
        """The rows with their classes in the shares before any resampling."""
        shares = self.rows.true_shares
        return self.rows if shares is None else self.rows.with_class_shares(shares)


def held_out(models: Sequence[Classifier], table: Table, n_folds: int) -> HeldOut:
    folds = inner_folds(table, n_folds)
    jobs = list(itertools.product(range(len(folds) + 1), range(len(models))))
    with progress("Holding rows out", len(jobs)) as advance:

        def run(job: tuple[int, int]) -> Classifier | Floats:
            fold = folds[job[0] - 1] if job[0] else None
            rows = fold.training_rows(table) if fold else table
            model = build(models[job[1]]).learn(rows.reseeded(*job))
            result = model.classify(fold.test_rows(table)).probabilities if fold else model
            advance(1)
            return result

        results: list = parallel_map(run, jobs)  # type: ignore[type-arg]
    tested = np.concatenate([fold.test for fold in folds])
    order, n = np.argsort(tested), len(models)
    rows = table.take(tested[order])
    if table.true_shares is not None:
        rows = rows.with_class_shares(table.class_weights())
    by_model = [np.vstack(results[n + index :: n])[order] for index in range(n)]
    return HeldOut(results[:n], rows, by_model)


def probability_columns(model: Classifier, number: int, probabilities: Floats) -> list[Column]:
    """A model's probabilities as inputs for another, such as `p(bad) by 2 c45`.

    Of two classes, the first says nothing that the second does not.
    """
    taken, classes = model.schema_.names, model.schema_.classes
    names = [
        unused_name(f"p({c}) by {number} {last_step(model).spec_name()}", taken) for c in classes
    ]
    columns = [Column.numeric(name, own, scaled=True) for name, own in zip(names, probabilities.T)]
    return columns[len(classes) == 2 :]
