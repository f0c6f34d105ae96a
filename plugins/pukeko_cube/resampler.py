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
from pukeko_cube.walk import EMPTY, walk

# The work grows with the rows times the square of the totals, apart from those of strata.
MOST_WORK = 2e11
# The column with the most labels gives the strata, if it has so many.
FEWEST_STRATA = 20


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
    owners, n_dense = np.append(-1, terms.owners), design.dense.shape[1]
    order = np.argsort(owners, kind="stable")
    n_labels = np.bincount(owners[1 + n_dense :], minlength=1)
    is_stratum = (owners == n_labels.argmax()) & (n_labels.max() >= FEWEST_STRATA)
    n_totals = np.count_nonzero(~is_stratum)
    if len(table) * n_totals**2 > MOST_WORK:
        raise CapabilityError(
            f"cube cannot balance {len(table):,} rows on {design.n_terms:,} columns and labels. "
            "Name fewer, as in cube(columns=[age, region])."
        )
    # Rows are visited at random, but stored in that order, which is quicker to read.
    visits, n_rows = rng.permutation(len(table)), len(table)
    design, expansion = design.take(visits), (table.weights / chances)[visits]
    sizes = np.append(expansion / expansion.mean(), np.ones(len(owners)))
    # After the rows comes a slack for each total. It adds to that total alone.
    added = np.full((len(sizes), 1 + n_dense + design.codes.shape[1]), len(owners), np.uint32)
    added[:n_rows, : 1 + n_dense] = np.arange(1 + n_dense)
    added[:n_rows, 1 + n_dense :], added[n_rows:, 0] = 1 + n_dense + design.codes, order
    values = np.ones(added.shape)
    values[:n_rows, 1 : 1 + n_dense] = design.dense
    values[:, 1:] *= sizes[:, None]
    totals, strata = np.full(len(owners) + 1, n_totals, np.uint32), np.full(len(owners) + 1, EMPTY)
    totals[order[~is_stratum[order]]] = np.arange(n_totals)
    strata[np.flatnonzero(is_stratum)] = np.arange(len(owners) - n_totals)

    moved, drawn = chances[visits], np.empty(n_rows)
    rows = np.append(np.arange(n_rows, len(sizes)), np.flatnonzero(moved < 1))
    own_strata = strata[added].max(axis=1) if is_stratum.any() else np.full(len(sizes), EMPTY)
    walk(moved, rows, values, totals[added], n_totals, own_strata, sizes, rng.random(len(rows)))
    drawn[visits] = moved
    return drawn > 0.5
