from pukeko import Base, Ensemble, Members, Table, with_parameters


@with_parameters
class RandomCommittee(Ensemble):
    """Average the scores of members that learn from all the rows and differ only in their seed."""

    base: Base = "random_tree"
    n: Members = 10

    def _fit(self, table: Table) -> None:
        self._fit_members(self._copies(self.n), lambda _: table)

    def _summary(self) -> list[str]:
        return self._summary_of_copies("each with its own seed")
