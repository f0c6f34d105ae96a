"""A genetic search among subsets. A subset is an array of flags, one for each gene."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from pukeko.core.monitor import progress
from pukeko.core.parameters import Param, with_parameters
from pukeko.data.arrays import Flags, Floats
from pukeko.roles.component import Component

# The first subsets hold up to this many genes, unless it takes more to give each gene a place.
FIRST_SIZE = 16
ELITE = 2

# Gives the merits of new subsets. Each comes with a like one that was judged before, or None.
type Judge = Callable[[Sequence[tuple[Flags, Flags | None]]], Sequence[float]]
# From a population's merits and sizes to what the search maximises.
type Fitness = Callable[[Floats, Floats], Floats]


@dataclass(frozen=True)
class Evolution:
    best: Flags
    # For each epoch: the best subset's fitness, merit and size, and the mean fitness.
    history: list[dict[str, float]]
    n_judged: int


@with_parameters
class GeneticSearch(Component):
    population: Annotated[int, Param("Subsets in each epoch.", min=4, max=10_000)] = 30
    patience: Annotated[int, Param("Stop after so many epochs with one best subset.", min=1)] = 20
    epochs: Annotated[int, Param("The most epochs.", min=1)] = 300

    def _evolve(
        self, n_genes: int, judge: Judge, fitness_of: Fitness, rng: np.random.Generator
    ) -> Evolution:
        """Breed by tournament, uniform crossover and mutation. No subset is judged twice."""
        merits: dict[bytes, float] = {}
        history: list[dict[str, float]] = []
        best, age = np.zeros(n_genes, np.bool_), 0
        members: list[tuple[Flags, Flags | None]]
        members = [(genes, None) for genes in _founders(self.population, n_genes, rng)]
        with progress("Searching for columns") as advance:
            while age < self.patience and len(history) < self.epochs:
                distinct = {member[0].tobytes(): member for member in members}
                new = {key: member for key, member in distinct.items() if key not in merits}
                merits.update(zip(new, judge(list(new.values()))))
                subsets = np.array([genes for genes, _ in distinct.values()])
                own, sizes = np.array([merits[key] for key in distinct]), subsets.sum(axis=1)
                fitness = fitness_of(own, sizes)
                order = np.lexsort((sizes, -fitness.round(12)))
                top = order[0]
                age = age + 1 if history and np.array_equal(subsets[top], best) else 0
                best = subsets[top]
                figures = {
                    "fitness": fitness[top],
                    "mean_fitness": fitness.mean(),
                    "merit": own[top],
                }
                history.append(
                    {k: float(v) for k, v in figures.items()} | {"size": int(best.sum())}
                )
                advance(1, **history[-1])
                members = _offspring(subsets[order], self.population, rng)
        return Evolution(best, history, len(merits))


def _founders(size: int, n_genes: int, rng: np.random.Generator) -> Flags:
    founders = rng.random((size, n_genes)) < min(0.5, FIRST_SIZE / 2 / max(n_genes, 1))
    founders[rng.permutation(n_genes) % size, np.arange(n_genes)] = True
    return founders


def _offspring(
    ranked: Flags, size: int, rng: np.random.Generator
) -> list[tuple[Flags, Flags | None]]:
    """`ranked` has the fittest first, so a tournament is won by the lowest number."""
    mothers, fathers = ranked[rng.integers(len(ranked), size=(2, size - ELITE, 2)).min(axis=2)]
    children = np.where(rng.random(mothers.shape) < 0.5, mothers, fathers)
    # Flipping every gene alike would mostly add, wherever few of many are wanted.
    n_held = children.sum(axis=1, keepdims=True)
    rates = 0.7 / np.maximum(np.where(children, n_held, children.shape[1] - n_held), 2)
    children ^= rng.random(children.shape) < rates
    return [*((genes, None) for genes in ranked[:ELITE]), *zip(children, mothers)]
