from collections.abc import Collection
from typing import Annotated, Literal

from pukeko import Column, Param, Selector, Table, map_columns, with_parameters
from pukeko.toolkit import association
from pukeko.toolkit.scorecards.classing import Classing
from pukeko_rank_select.relief import relief_f

MEASURES = {
    "info_gain": association.information_gain,
    "gain_ratio": association.gain_ratio,
    "chi_square": association.chi_square,
}
USUAL_NUMBER = 10


@with_parameters
class RankSelect(Selector):
    """Score each column by itself, and keep the best.

    The information value, iv, is on the default bins of woe. relief_f needs none, and the others
    use MDL bins.
    """

    measure: Annotated[
        Literal["info_gain", "gain_ratio", "chi_square", "relief_f", "iv"],
        Param("What to rank by."),
    ] = "info_gain"
    n: Annotated[
        int | None,
        Param(f"How many to keep. None is {USUAL_NUMBER}, or all that reach `least`.", min=1),
    ] = None
    least: Annotated[float | None, Param("The lowest score to keep.")] = None
    k: Annotated[int, Param("relief_f: neighbours of each class.", min=1, max=1000)] = 10
    rows: Annotated[int, Param("relief_f: the most rows to find neighbours for.", min=1)] = 1000

    def _choose(self, table: Table) -> Collection[str]:
        def score(column: Column) -> float:
            if self.measure == "iv":
                return Classing().evidence_of(column, table).information_value
            states = association.states_of(column, table)
            return MEASURES[self.measure](
                association.joint_counts(states, table.y + 1, table.weights)
            )

        if self.measure == "relief_f":
            scores = relief_f(table, self.k, self.rows).tolist()
        else:
            scores = map_columns(score, table.inputs, len(table))
        self.scores_ = dict(zip((column.name for column in table.inputs), scores))
        ranked = sorted(self.scores_, key=lambda name: (-round(self.scores_[name], 10), name))
        if self.least is None:
            return ranked[: self.n or USUAL_NUMBER]
        return [name for name in ranked[: self.n] if self.scores_[name] >= self.least]
