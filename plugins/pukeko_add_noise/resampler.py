from typing import Annotated

import numpy as np

from pukeko import DRAWS_ROWS, Column, Param, Resampler, Table, named_inputs, with_parameters


@with_parameters
class AddNoise(Resampler):
    """Spoil some training rows, to see how well a model stands it. Test rows stay as they are."""

    excused_checks = DRAWS_ROWS

    share: Annotated[float, Param("Of the rows.", min=0, max=1)] = 0.1
    columns: Annotated[
        str | list[str] | None,
        Param(
            "Inputs whose values are swapped among rows. None gives rows another class.",
            refers_to=("column",),
        ),
    ] = None

    def _resample(self, table: Table) -> Table:
        rng, size = table.rng(), round(self.share * len(table))
        if self.columns is None:
            held, y = np.flatnonzero(table.class_weights()), np.array(table.y)
            rows, shifts = rng.permutation(len(y))[:size], rng.integers(1, max(len(held), 2), size)
            y[rows] = held[(np.searchsorted(held, y[rows]) + shifts) % len(held)]
            return table.with_target(y)
        spoilt = {}
        for column in named_inputs(table, self.columns):
            values = np.array(column.values)
            values[rng.permutation(len(table))[:size]] = rng.choice(column.values, size)
            spoilt[column.name] = Column.of(column.field, values)
        return table.with_inputs(spoilt.get(column.name, column) for column in table.inputs)
