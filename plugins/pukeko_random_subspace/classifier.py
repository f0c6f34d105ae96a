from typing import Annotated

import numpy as np

from pukeko import Base, Ensemble, Members, Param, Table, with_parameters


@with_parameters
class RandomSubspace(Ensemble):
    """Average the scores of members that each see a random part of the columns.

    Ho, T. K. (1998). The random subspace method for constructing decision forests. IEEE
    Transactions on Pattern Analysis and Machine Intelligence 20, 832-844.
    """

    base: Base = "c45"
    n: Members = 10
    size: Annotated[float, Param("The share of the columns for a member.", above=0, max=1)] = 0.5

    def _fit(self, table: Table) -> None:
        names = np.array([column.name for column in table.inputs], object)

        def part(member: int) -> Table:
            drawn = table.reseeded(member, 0).rng().permutation(len(names))
            return table.select(names[np.sort(drawn[: max(round(self.size * len(names)), 1)])])

        self._fit_members(self._copies(self.n), part)

    def _summary(self) -> list[str]:
        return self._summary_of_copies(f"each on {self.size:.0%} of the columns")
