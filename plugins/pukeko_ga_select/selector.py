import math
from collections.abc import Collection, Sequence
from typing import Annotated, Any, ClassVar, Literal

import numpy as np

from pukeko import (
    CLASSIFIERS,
    DRAWS_ROWS,
    Flags,
    Floats,
    InnerFolds,
    Param,
    Selector,
    SpecError,
    Table,
    counted,
    figure,
    library_threads,
    listed,
    named_inputs,
    note,
    parallel_map,
    with_parameters,
)
from pukeko.toolkit.genetic import GeneticSearch
from pukeko_ga_select.judges import Judge, judges_for

Names = str | list[str] | None
# Below this many rows, a subset is judged mostly in Python, where threads only get in each
# other's way.
PARALLEL_ROWS = 4000
# In AUC, for each column that is kept.
PRICE, LEAST_PRICE = 0.015, 0.0005


@with_parameters
class GASelect(GeneticSearch, Selector):
    """Search genetically for the n of u columns with the best validation AUC + rho (u - n) / u.

    A nominal column is one gene. A column's score is the AUC that is lost without it.

    Paklin, N. B. (2008). Feature selection in a logistic regression by genetic algorithm.
    Iskusstvennyi Intellekt 3, 714-719.
    """

    excused_checks = DRAWS_ROWS
    score_title: ClassVar[str] = "AUC lost without it"

    base: Annotated[Any, Param("What judges a subset.", roles=CLASSIFIERS)] = "logistic"
    rho: Annotated[
        float | Literal["auto", "by_auc"],
        Param("Fixed, suited to the table's size, or by each epoch's best AUC and `knots`.", min=0),
    ] = "auto"
    knots: Annotated[
        dict[float, float] | None,
        Param("rho at each AUC, joined by lines. None is {0.5: 0.02, 0.8: 0.05, 1.0: 0.2}.", min=0),
    ] = None
    include: Annotated[Names, Param("Columns that must be kept.")] = None
    exclude: Annotated[Names, Param("Columns that must go.")] = None
    folds: InnerFolds = 4
    rows: Annotated[int, Param("The most rows that a subset is fitted on.", min=10)] = 20_000

    def check_parameters(self) -> None:
        super().check_parameters()
        if self.knots is not None and (not self.knots or self.rho not in ("auto", "by_auc")):
            raise SpecError("ga_select takes either a fixed rho, or one or more knots.")

    def _choose(self, table: Table) -> Collection[str]:
        forced, barred = (
            named_inputs(table, names or []) for names in (self.include, self.exclude)
        )
        if both := [column.name for column in forced if column in barred]:
            raise SpecError(f"ga_select cannot both include and exclude {listed(both)}.")
        free = [c for c in table.inputs if c not in forced and c not in barred]
        # By name, so that the order of the columns changes nothing.
        table = table.with_inputs([*sorted(free, key=lambda column: column.name), *forced])
        names = np.array([column.name for column in table.inputs], object)
        judges = judges_for(self.fresh("base"), table, self.folds, self.rows)
        self.history_, self.n_judged_ = [], 0
        if not judges:
            note("ga_select keeps every column, since too few rows of a class can be held out.")
            self.scores_ = dict.fromkeys(names, math.nan)
            return names
        n_held = sum(len(judge.y) for judge in judges)

        def completed(genes: Flags | None) -> Any:
            return None if genes is None else np.append(genes, np.ones(len(forced), np.bool_))

        def judge(subsets: Sequence[tuple[Flags, Flags | None]]) -> list[float]:
            return _aucs(judges, [(completed(genes), completed(like)) for genes, like in subsets])

        def fitness(aucs: Floats, sizes: Floats) -> Floats:
            rho = self._rho(aucs.max(), len(names), n_held)
            # A model needs some column.
            is_empty = sizes + len(forced) == 0
            return aucs + rho * np.where(is_empty, 0, len(free) - sizes) / max(len(names), 1)

        with library_threads(1):
            found = self._evolve(len(free), judge, fitness, table.rng())
            self.history_, self.n_judged_, best = (
                found.history,
                found.n_judged,
                completed(found.best),
            )
            without = [(best & (names != name), best) for name in names[best]]
            losses = found.history[-1]["merit"] - np.array(_aucs(judges, without))
        self.scores_ = dict(zip(names[best], losses.tolist()))
        return names[best]

    def _rho(self, auc: float, n_columns: int, n_held: int) -> float:
        if self.knots or self.rho == "by_auc":
            knots = sorted((self.knots or {0.5: 0.02, 0.8: 0.05, 1.0: 0.2}).items())
            return float(np.interp(auc, *np.transpose(knots)))
        if isinstance(self.rho, str):
            # The more columns are tried on the fewer rows, the more the luckiest seems to add.
            return n_columns * max(PRICE * math.sqrt(n_columns / n_held), LEAST_PRICE)
        return self.rho

    def details(self) -> dict[str, Any]:
        return super().details() | {"history": self.history_}

    def findings(self) -> list[str]:
        if not self.history_:
            return []
        epochs, subsets = counted(len(self.history_), "epoch"), counted(self.n_judged_, "subset")
        auc = figure(self.history_[-1]["merit"])
        return [
            f"After {epochs} and {subsets}, the AUC is {auc} on the rows that guided the search."
        ]


def _aucs(judges: Sequence[Judge], subsets: Sequence[tuple[Flags, Flags | None]]) -> list[float]:
    def mean_auc(subset: tuple[Flags, Flags | None]) -> float:
        return sum(judge.auc(*subset) for judge in judges) / len(judges)

    if len(judges[0].training) < PARALLEL_ROWS:
        return list(map(mean_auc, subsets))
    return parallel_map(mean_auc, subsets)
