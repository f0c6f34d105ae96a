from typing import Annotated, ClassVar

from pukeko import (
    DRAWS_ROWS,
    Base,
    Ensemble,
    Members,
    Param,
    Table,
    bootstrap_uses,
    kin_of,
    with_parameters,
)


@with_parameters
class Bagging(Ensemble):
    """Average the scores of members that each learn from a sample drawn with replacement.

    Breiman, L. (1996). Bagging predictors. Machine Learning 24, 123-140.
    """

    example: ClassVar = {"n": 3}

    excused_checks = DRAWS_ROWS

    base: Base = "c45"
    n: Members = 10
    size: Annotated[float, Param("A sample's size, as a share of the rows.", above=0, max=10)] = 1.0

    def _fit(self, table: Table) -> None:
        kin = kin_of(table)

        def sample(member: int) -> Table:
            uses = bootstrap_uses(kin, table.reseeded(member, 0).rng(), self.size)
            return table.changed(weights=table.weights * uses)

        self._fit_members(self._copies(self.n), sample)

    def _summary(self) -> list[str]:
        return self._summary_of_copies("each on a bootstrap sample")
