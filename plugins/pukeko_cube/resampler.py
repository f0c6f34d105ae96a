from typing import Annotated

import numpy as np

from pukeko import (
    CapabilityError,
    Columns,
    DataError,
    Encoder,
    Flags,
    Floats,
    Ints,
    Param,
    Table,
    named_inputs,
    with_parameters,
)
from pukeko.toolkit.balancing import Undersampler
from pukeko.toolkit.design import Terms
from pukeko_cube.walk import walk

# The work grows with the rows times the square of the totals.
MOST_WORK = 2e11


@with_parameters
class Cube(Undersampler):
    """Sample each larger class at random, but so that it keeps its means and its labels' shares.

    Where that cannot be exact, the last of `columns` gives way first.

    Deville, J.-C. and Tillé, Y. (2004). Efficient balanced sampling: the cube method. Biometrika
    91, 893-912.
    """

    columns: Columns = None
    proportional_to: Annotated[
        str | None,
        Param(
            "A column that a row's chance is in proportion to. Weights then undo the tilt.",
            refers_to=("column",),
        ),
    ] = None

    def _resample(self, table: Table) -> Table:
        self._factors = np.ones(len(table))
        rows = self._rows_kept(table)
        return table.take(rows, (table.weights * self.__dict__.pop("_factors"))[rows])

    def _kept(self, table: Table, rows: Ints, size: int) -> Ints:
        own = table.take(rows)
        chances = inclusion_chances(self._sizes(own), size)
        if self.proportional_to:
            self._factors[rows] = chances.mean() / chances
        auxiliary = own.with_inputs(named_inputs(own, self.columns))
        return np.flatnonzero(balanced_sample(auxiliary, chances))

    def _sizes(self, table: Table) -> Floats:
        if self.proportional_to is None:
            return np.ones(len(table))
        column = table[self.proportional_to]
        if not column.kind.is_number or not (column.values > 0).all():
            raise DataError(f"cube needs a number above 0 in every row of {column.name!r}.")
        return column.values


def inclusion_chances(sizes: Floats, n: int) -> Floats:
    """In proportion to the sizes, adding up to `n`, and none above 1."""
    is_sure = np.zeros(len(sizes), np.bool_)
    while True:
        chances = np.where(is_sure, 1, sizes * (n - is_sure.sum()) / sizes[~is_sure].sum())
        if chances.max() <= 1:
            return chances
        is_sure |= chances >= 1


def balanced_sample(table: Table, chances: Floats) -> Flags:
    """Draw rows with these chances, keeping the inputs' Horvitz-Thompson totals nearly exact."""
    table = Encoder.learn(table, one_hot=False, scale=False).apply(table)
    terms = Terms.learn(table)
    design, rng = terms.design(table), table.rng()
    # The first total is the sample's size. The others follow in the order of the columns.
    n_totals = 1 + design.n_terms
    if len(table) * n_totals**2 > MOST_WORK:
        raise CapabilityError(
            f"cube cannot balance {len(table):,} rows on {design.n_terms:,} columns and labels. "
            "Name fewer, as in cube(columns=[age, region])."
        )
    numbers = np.append(1 + np.argsort(np.argsort(terms.owners, kind="stable")), n_totals)
    n_dense = design.dense.shape[1]
    totals = np.zeros((len(table), 1 + n_dense + design.codes.shape[1]), np.uint32)
    totals[:, 1 : 1 + n_dense], totals[:, 1 + n_dense :] = (
        numbers[:n_dense],
        numbers[n_dense:][design.codes],
    )
    values, expansion = np.ones(totals.shape), table.weights / chances
    values[:, 1 : 1 + n_dense] = design.dense
    values[:, 1:] *= (expansion / expansion.mean())[:, None]
    # Rows are visited at random, but stored in that order, which is quicker to read.
    order, drawn = rng.permutation(len(table)), np.empty(len(table))
    moved = chances[order]
    undecided, draws = np.flatnonzero(moved < 1), rng.random(len(table) + n_totals)
    walk(moved, undecided, values.take(order, 0), totals.take(order, 0), n_totals, draws)
    drawn[order] = moved
    return drawn > 0.5
