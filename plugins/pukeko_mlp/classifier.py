import itertools
import math
from typing import Annotated

import numpy as np

from pukeko import (
    DRAWS_ROWS,
    Classifier,
    Coded,
    Floats,
    Fold,
    Ints,
    Param,
    Scale,
    Table,
    counted,
    figure,
    inner_folds,
    progress,
    with_parameters,
)
from pukeko_mlp.network import forward, train

# A tenth of the rows is held out, if that leaves enough to judge by.
VALIDATION_FOLDS, FEWEST_TO_VALIDATE = 10, 300
# On a small table the rows go round more than once in an epoch, to make this many batches.
FEWEST_BATCHES = 10


@with_parameters
class MLP(Classifier):
    """Train layers of rectified linear units by Adam, and keep the epoch that validates best."""

    excused_checks = DRAWS_ROWS

    hidden: Annotated[
        int | list[int], Param("The units of the hidden layer, or of each.", min=1, max=10_000)
    ] = 32
    epochs: Annotated[int, Param("The most passes over the rows.", min=1)] = 100
    patience: Annotated[
        int | None, Param("Stop after so many epochs without gain. None holds no rows out.", min=1)
    ] = 8
    learning_rate: Annotated[float, Param("Adam's step.", above=0, max=1)] = 0.005
    decay: Annotated[float, Param("The penalty on each squared weight.", min=0)] = 0.5
    scale: Scale = True

    def _sizes(self, n_inputs: int) -> Ints:
        return np.hstack([n_inputs, self.hidden, len(self.seen_classes_)]).astype(np.int64)

    def _fit(self, table: Table) -> None:
        points, y, rng = Coded.of(table.inputs, len(table)), table.y.astype(np.int64), table.rng()
        self.sizes_ = self._sizes(points.width)
        layers = [
            [rng.normal(0, math.sqrt(2 / (before + after)), before * after), np.zeros(after)]
            for before, after in itertools.pairwise(self.sizes_)
        ]
        parameters = np.concatenate([part for layer in layers for part in layer])
        validates = self.patience is not None and len(table) >= FEWEST_TO_VALIDATE
        fold = inner_folds(table, VALIDATION_FOLDS)[-1] if validates else Fold(y[:0])
        rows, weights = np.flatnonzero(fold.uses(len(table))), table.weights / table.weights.mean()
        held = table.take(fold.test).with_class_shares(table.class_weights()) if validates else None
        batch = min(int(np.clip(len(rows) // 100, 32, 256)), len(rows))
        rounds = math.ceil(FEWEST_BATCHES * batch / len(rows))
        moments, held_points, step = np.zeros((2, len(parameters))), points.take(fold.test), 0
        settings = batch, float(self.learning_rate), 2 * self.decay / table.weights.sum()
        self.loss_, self.epoch_, self.parameters_ = math.inf, 0, parameters
        with progress("Training the network", self.epochs) as advance:
            for epoch in range(1, self.epochs + 1):
                order = np.concatenate([rng.permutation(rows) for _ in range(rounds)])
                step = train(
                    *points.arrays,
                    y,
                    weights,
                    order,
                    self.sizes_,
                    parameters,
                    moments,
                    step,
                    *settings,
                )
                advance(1)
                if held is None:
                    self.epoch_ = epoch
                    continue
                chances = forward(*held_points.arrays, self.sizes_, parameters)[-1]
                given = np.maximum(chances[np.arange(len(held)), held.y], 1e-15)
                loss = float(np.average(-np.log(given), weights=held.weights))
                if loss < self.loss_ - 1e-5:
                    self.loss_, self.epoch_, self.parameters_ = loss, epoch, parameters.copy()
                elif epoch - self.epoch_ >= (self.patience or 0):
                    break

    def _scores(self, table: Table) -> Floats:
        return forward(*Coded.of(table.inputs, len(table)).arrays, self.sizes_, self.parameters_)[
            -1
        ]

    def _check_state(self) -> None:
        sizes = self.sizes_
        n_inputs = len(self.prepared(Table.blank(self.schema_.inputs)).inputs)
        if (
            (sizes < 0).any()
            or sizes[0] != n_inputs
            or self.parameters_.shape != ((sizes[:-1] + 1) @ sizes[1:],)
        ):
            raise ValueError("the weights do not match the layers")

    def _summary(self) -> list[str]:
        layers = " > ".join(f"{size:,}" for size in self.sizes_)
        held = f", at a held-out log loss of {figure(self.loss_)}" * math.isfinite(self.loss_)
        size, epochs = counted(len(self.parameters_), "weight"), counted(self.epoch_, "epoch")
        return [f"Layers of {layers} units, with {size}, after {epochs}{held}."]
