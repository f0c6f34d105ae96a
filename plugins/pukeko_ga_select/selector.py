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
    with_parameters,
)
from pukeko.toolkit.genetic import GeneticSearch
from pukeko_ga_select.judges import Panel

Names = str | list[str] | None
KNOTS = {0.85: 0.02, 0.95: 0.2}
# In AUC, for each column that is kept.
PRICE, LEAST_PRICE = 0.1, 0.0001


@with_parameters
class GASelect(GeneticSearch, Selector):
    """Search genetically for the n of u columns with the best validation AUC + rho (u - n) / u.

    A nominal column is one gene. A column's score is the AUC that is lost without it.

    Paklin, N. B. (2008). Feature selection in a logistic regression by genetic algorithm.
    Iskusstvennyi Intellekt 3, 714-719.
    """

    example: ClassVar = {"population": 6, "patience": 2, "folds": 2}

    excused_checks = DRAWS_ROWS
    score_title: ClassVar[str] = "AUC lost without it"

    base: Annotated[Any, Param("What judges a subset.", roles=CLASSIFIERS)] = "logistic"
    rho: Annotated[
        float | Literal["auto", "by_auc"],
        Param(
            "Fixed, by the share of columns that help, or by each epoch's best AUC and `knots`.",
            min=0,
        ),
    ] = "auto"
    knots: Annotated[
        dict[float, float] | None,
        Param(f"rho at each AUC, joined by lines. None is {KNOTS}.", min=0),
    ] = None
    include: Annotated[Names, Param("Columns that must be kept.", refers_to=("column",))] = None
    exclude: Annotated[Names, Param("Columns that must go.", refers_to=("column",))] = None
    folds: InnerFolds = 4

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
        panel = Panel(self.fresh("base"), table, self.folds)
        self.history_, self.n_judged_ = [], 0
        if not panel.judges:
            note("ga_select keeps every column, since too few rows of a class can be held out.")
            self.scores_ = dict.fromkeys(names, math.nan)
            return names

        # The best AUC so far, and the size of its subset.
        record = [0.0, 0.0]

        def completed(genes: Flags | None) -> Any:
            return None if genes is None else np.append(genes, np.ones(len(forced), np.bool_))

        def judge(subsets: Sequence[tuple[Flags, Flags | None]]) -> list[float]:
            whole = [(completed(genes), completed(like)) for genes, like in subsets]
            return panel.aucs(whole, hasty=True).tolist()

        def fitness(aucs: Floats, sizes: Floats) -> Floats:
            record[:] = max(record, [aucs.max(), sizes[aucs.argmax()]])
            rho = self._rho(aucs.max(), record[1], len(free), panel.n_held_out)
            # A model needs some column.
            is_empty = sizes + len(forced) == 0
            return aucs + rho * np.where(is_empty, 0, len(free) - sizes) / max(len(free), 1)

        with library_threads(1):
            found = self._evolve(len(free), judge, fitness, table.rng())
            self.history_ = found.history
            self.n_judged_ = found.n_judged
            best = completed(found.best)
            without = [(best & (names != name), best) for name in names[best]]
            losses = found.history[-1]["merit"] - panel.aucs(without, hasty=False)
        self.scores_ = dict(zip(names[best], losses.tolist()))
        return names[best]

    def _rho(self, auc: float, n_helpful: float, n_columns: int, n_held: int) -> float:
        if self.knots or self.rho == "by_auc":
            knots = sorted((self.knots or KNOTS).items())
            return float(np.interp(auc, *np.transpose(knots)))
        if isinstance(self.rho, str):
            # Where most columns are noise, the luckiest of them seems to add much, and more so on
            # few rows. Where most of them help, a penalty would only drop weak but real ones.
            log_odds = math.log(max((n_columns - n_helpful) / max(n_helpful, 1), 1))
            return n_columns * max(PRICE * log_odds / math.sqrt(n_held), LEAST_PRICE)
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
