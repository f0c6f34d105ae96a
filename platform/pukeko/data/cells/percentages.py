"""Keeping a column in the units of training, whether a file writes 0.29 or 29%."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from pukeko.core.errors import DataError
from pukeko.core.monitor import note
from pukeko.data.column import Column
from pukeko.data.reading import Reading
from pukeko.data.schema import Kind

# Ratios such as debt to income pass 1, but seldom this.
LARGEST_FRACTION, ROWS_SEEN, FEWEST_ROWS = 2.0, 2000, 3


def with_units_noted(
    reading: Reading, columns: Sequence[Column], signed: Collection[str]
) -> Reading:
    """`signed` names the columns that were written with %."""
    fractions, percentages = [], []
    for column in (own for own in columns if own.kind is Kind.NUMERIC):
        sizes = np.abs(column.values[:ROWS_SEEN])
        n_large, n_small = (np.count_nonzero(own) for own in (sizes > LARGEST_FRACTION, sizes < 1))
        if column.name in signed and n_large > n_small:
            percentages.append(column.name)
        elif column.name not in signed and n_small > n_large and (sizes > np.floor(sizes)).any():
            fractions.append(column.name)
    return replace(reading, fractions=tuple(fractions), percentages=tuple(percentages))


def in_units_of(precedent: Reading, name: str, column: Column, *, is_signed: bool) -> Column:
    """`name` is the column's in training."""
    if is_signed and name in precedent.fractions:
        note(f"{name!r} held fractions in training, so 29% is taken as 0.29.")
        # Dividing would not give the very number that 0.289 is read as.
        return Column.of(column.field, (column.values / 100).round(14))
    if not is_signed and name in precedent.percentages:
        known = np.abs(column.values[~column.missing])
        if np.count_nonzero(known) >= FEWEST_ROWS and known.max() <= 1:
            raise DataError(
                f"{name!r} held percentages in training, such as 29%, but here it seems to hold "
                "fractions, such as 0.29. Write it with % signs: a workbook saved as CSV has them."
            )
    return column
