"""The samplers that take rows from the larger classes."""

from typing import Annotated, Literal

import numpy as np
from imblearn import under_sampling

from pukeko import DRAWS_ROWS, Flags, Ints, Param, Resampler, Table, note, rarest, with_parameters
from pukeko.toolkit.balancing import Balancer
from pukeko_imbalanced.adapter import Neighbours, Space, kept_by

K = Annotated[int, Param("How many neighbours.", min=1, max=1000)]


class RandomUnder(Balancer):
    """Drop rows of the larger classes at random."""

    def _resample(self, table: Table) -> Table:
        if not (sizes := self._sizes_wanted(table, growing=False)):
            return table
        sampler = under_sampling.RandomUnderSampler(sampling_strategy=sizes)
        return kept_by(sampler.set_params(random_state=table.seed % 2**32), table)


@with_parameters
class NearMiss(Balancer):
    """Keep the rows of the larger classes that are nearest, on average, to k of the rarest.

    Mani, I. and Zhang, J. (2003). kNN approach to unbalanced data distributions. ICML workshop on
    learning from imbalanced datasets.
    """

    k: K = 3

    def _resample(self, table: Table) -> Table:
        if not (sizes := self._sizes_wanted(table, growing=False)):
            return table
        neighbours = Neighbours(Space(table), self.k)
        return kept_by(
            under_sampling.NearMiss(sampling_strategy=sizes, n_neighbors=neighbours), table
        )


class _Cleaner(Resampler):
    """Drops rows that lie among other classes, from every class but the rarest."""

    excused_checks = DRAWS_ROWS

    def _cleaned(self, table: Table, space: Space, classes: list[int]) -> Table:
        raise NotImplementedError

    def _resample(self, table: Table) -> Table:
        weights = table.class_weights()
        classes = np.setdiff1d(np.flatnonzero(weights), rarest(weights)).tolist()
        if not classes or not table.inputs:
            return table
        cleaned = self._cleaned(table, Space(table), classes)
        if lost := [index for index in classes if not cleaned.class_weights()[index]]:
            note(f"{self} would leave no row of {table.classes[lost[0]]!r}, so it keeps them all.")
            spared = [index for index in classes if index not in lost]
            return self._cleaned(table, Space(table), spared) if spared else table
        return cleaned


def _is_linked(table: Table, space: Space, rows: Ints, classes: list[int]) -> Flags:
    # The library's own samplers take no search for this.
    nearest = space.nearest(rows, rows, 2)[1][:, 1]
    return under_sampling.TomekLinks.is_tomek(table.y[rows].tolist(), nearest.tolist(), classes)


class Tomek(_Cleaner):
    """Where two rows of different classes are each other's nearest, drop any not of the rarest.

    Tomek, I. (1976). Two modifications of CNN. IEEE Transactions on Systems, Man, and Cybernetics
    6, 769-772.
    """

    def _cleaned(self, table: Table, space: Space, classes: list[int]) -> Table:
        return table.take(~_is_linked(table, space, np.arange(len(table)), classes))


class OSS(_Cleaner):
    """Drop the rows that one random row of their class stands for well enough, then Tomek links.

    Kubat, M. and Matwin, S. (1997). Addressing the curse of imbalanced training sets: one-sided
    selection. ICML, 179-186.
    """

    def _cleaned(self, table: Table, space: Space, classes: list[int]) -> Table:
        is_kept, rng = np.ones(len(table), np.bool_), table.rng()
        rare = np.flatnonzero(~np.isin(table.y, classes))
        for index in classes:
            seed, *others = rng.permutation(np.flatnonzero(table.y == index))
            if others:
                nearest = space.nearest(np.append(seed, rare), np.array(others), 1)[1]
                is_kept[others] = nearest[:, 0] > 0
        rows = np.flatnonzero(is_kept)
        return table.take(rows[~_is_linked(table, space, rows, classes)])


@with_parameters
class ENN(_Cleaner):
    """Drop the rows whose neighbours are of another class, except from the rarest class.

    Wilson, D. (1972). Asymptotic properties of nearest neighbor rules using edited data. IEEE
    Transactions on Systems, Man, and Cybernetics 2, 408-421.
    """

    k: K = 3
    agree: Annotated[Literal["all", "most"], Param("How many must agree for a row to stay.")] = (
        "all"
    )

    def _cleaned(self, table: Table, space: Space, classes: list[int]) -> Table:
        return kept_by(_editor(space, self.k, classes, self.agree), table)


@with_parameters
class NCR(_Cleaner):
    """Drop the rows that their neighbours outvote, and those that outvote one of the rarest class.

    Laurikkala, J. (2001). Improving identification of difficult small classes by balancing class
    distribution. AIME, 63-66.
    """

    k: K = 3

    def _cleaned(self, table: Table, space: Space, classes: list[int]) -> Table:
        sampler = under_sampling.NeighbourhoodCleaningRule(
            sampling_strategy=classes,
            edited_nearest_neighbours=_editor(space, self.k, classes, "most"),
            n_neighbors=Neighbours(space, self.k),
        )
        return kept_by(sampler, table)


def _editor(space: Space, k: int, classes: list[int], agree: str) -> object:
    return under_sampling.EditedNearestNeighbours(
        sampling_strategy=classes,
        n_neighbors=Neighbours(space, k + 1),
        kind_sel="all" if agree == "all" else "mode",
    )
