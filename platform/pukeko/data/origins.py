"""Which original rows each row comes from, so that a split can keep relatives together."""

from dataclasses import dataclass

import numpy as np

from pukeko.data.arrays import Flags, Ints


@dataclass(frozen=True, eq=False)
class Origins:
    # Shape (rows, parents): numbers of original rows. A real row, or a copy, names only itself.
    parents: Ints
    synthetic: Flags

    @classmethod
    def original(cls, n_rows: int) -> "Origins":
        return cls(np.arange(n_rows)[:, None], np.zeros(n_rows, np.bool_))

    def take(self, rows: Ints) -> "Origins":
        return Origins(self.parents.take(rows, axis=0), self.synthetic[rows])

    def with_children(self, parent_rows: Ints) -> "Origins":
        """Append a synthetic row for each line of `parent_rows`, which index these rows."""
        n_children, n_parents = parent_rows.shape
        ancestors = self.parents[parent_rows].reshape(n_children, self.parents.shape[1] * n_parents)
        return Origins(
            np.vstack([np.tile(self.parents, n_parents), ancestors]),
            np.concatenate([self.synthetic, np.ones(n_children, np.bool_)]),
        )

    def first_copies(self) -> Ints:
        """One row for each real row that is here, in row order."""
        real = np.flatnonzero(~self.synthetic)
        return np.sort(real[np.unique(self.parents[real, 0], return_index=True)[1]])
