from collections.abc import Collection
from typing import Annotated, Any, Literal

import numpy as np

from pukeko import (
    Classifier,
    Floats,
    Ints,
    Param,
    SpecError,
    Table,
    aligned,
    position,
    shares,
    softmax,
    with_parameters,
)
from pukeko.toolkit.binning import bins_of, mdl_cuts
from pukeko_bayes_net.structure import Arcs, Search, joint_states

ArcList = list[list[str]] | None


@with_parameters
class BayesNet(Classifier):
    """The class is a parent of every column, and a search adds arcs between the columns.

    Numbers are cut into bins by minimum description length. A missing value gives no evidence,
    and a column whose parent is missing depends on the class alone.

    Cooper, G. and Herskovits, E. (1992) give K2; Friedman, N., Geiger, D. and Goldszmidt, M. (1997)
    give TAN.
    """

    structure: Annotated[
        Literal["k2", "tan"], Param("Add arcs while a Bayesian score rises, or span a tree.")
    ] = "k2"
    max_parents: Annotated[int, Param("For k2: a column's parents besides the class.", min=0)] = 1
    require: Annotated[
        ArcList, Param("Arcs that must be there, as [[parent, child]].", refers_to=("column",))
    ] = None
    forbid: Annotated[ArcList, Param("Arcs that must not be there.", refers_to=("column",))] = None
    smoothing: Annotated[float, Param("Added to each count.", above=0)] = 0.5
    shrinkage: Annotated[
        float,
        Param("Rows' worth of pull, in each line of a table, to that without parents.", above=0),
    ] = 30

    def _fit(self, table: Table) -> None:
        names = [column.name for column in table.inputs]
        arcs = Arcs(names, _positions(self.require, names), _positions(self.forbid, names))
        self.cuts_ = [None if c.kind.has_labels else mdl_cuts(c, table) for c in table.inputs]
        # For each column, the state of each label or bin; -1 for a label that no row has.
        self.states_ = []
        for column, codes, cuts in zip(table.inputs, self._codes(table), self.cuts_):
            size = len(column.labels) if cuts is None else len(cuts) + 1
            is_held = np.bincount(codes + 1, minlength=size + 1)[1:] > 0
            self.states_.append(np.append(np.where(is_held, np.cumsum(is_held) - 1, -1), -1))
        search = Search(self._states(table), self._sizes(), table, self.smoothing)
        self.parents_ = (
            search.tan(arcs) if self.structure == "tan" else search.k2(arcs, self.max_parents)
        )
        self.priors_ = shares(table.class_weights() + self.smoothing)
        # Shape (states of the parents, classes, own states): given the class, and all parents.
        self.alone_, self.given_parents_ = [], []
        for child, parents in enumerate(self.parents_):
            alone = shares(search.counts(child, []) + self.smoothing)
            given = shares(search.counts(child, parents) + self.shrinkage * alone)
            self.alone_.append(np.log(alone))
            self.given_parents_.append(np.log(given if parents else alone))

    def _codes(self, table: Table) -> list[Ints]:
        pairs = zip(table.inputs, self.cuts_)
        return [column.values if cuts is None else bins_of(column, cuts) for column, cuts in pairs]

    def _states(self, table: Table) -> list[Ints]:
        return [states[codes] for states, codes in zip(self.states_, self._codes(table))]

    def _sizes(self) -> list[int]:
        return [max(int(states.max()) + 1, 1) for states in self.states_]

    def _scores(self, table: Table) -> Floats:
        states, sizes = self._states(table), self._sizes()
        logs = np.tile(np.log(self.priors_), (len(table), 1))
        for column in np.flatnonzero(np.array(sizes) > 1):
            own = states[column]
            joint = joint_states(states, sizes, self.parents_[column], len(table))
            # The lines of the full table, then those for a missing parent, then one of zeros.
            tables = np.vstack([self.given_parents_[column], self.alone_[column]])
            lines = np.vstack([*tables.transpose(0, 2, 1), np.zeros(len(self.priors_))])
            chosen = np.where(joint < 0, len(tables) - 1, joint) * sizes[column] + own
            logs += lines.take(np.where(own < 0, -1, chosen), axis=0)
        return softmax(logs)

    def _columns_read(self) -> Collection[str]:
        return [field.name for field, size in zip(self.schema_.inputs, self._sizes()) if size > 1]

    def details(self) -> dict[str, Any]:
        names = [field.name for field in self.schema_.inputs]
        return {
            "arcs": [[names[p], child] for child, own in zip(names, self.parents_) for p in own]
        }

    def _summary(self) -> list[str]:
        fields, rows = self.schema_.inputs, [["Column", "States", "Other parents", "Cuts"]]
        for field, size, parents, cuts in zip(fields, self._sizes(), self.parents_, self.cuts_):
            shown = "" if cuts is None else ", ".join(f"{cut:.6g}" for cut in cuts) or "none"
            rows.append([field.name, str(size), ", ".join(fields[p].name for p in parents), shown])
        return ["The class is a parent of every column.", "", *aligned(rows, "<><")]


def _positions(arcs: ArcList, names: list[str]) -> set[tuple[int, int]]:
    for arc in arcs or ():
        if len(arc) != 2:
            raise SpecError(f"An arc is [parent, child], not {arc}.")
    return {(position(a, names, "input"), position(b, names, "input")) for a, b in arcs or ()}
