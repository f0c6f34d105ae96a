"""How some nodes send rows to their children, in flat arrays."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum

import numpy as np

from pukeko.core.storable import storable
from pukeko.data.arrays import Array, Flags, Floats, Ints
from pukeko.toolkit.trees.runs import spans, starts_of

# As a fallback: the row goes down every branch, in proportion to the training weight.
SPREAD = -1


class Stop(IntEnum):
    """Why a node is a leaf. Model files hold these numbers."""

    NOT = 0
    PURE = 1
    EMPTY = 2
    DEPTH = 3
    SMALL_NODE = 4
    NO_SPLIT = 5
    PRUNED = 6
    SMALL_IMPROVEMENT = 7
    NOT_SIGNIFICANT = 8
    BY_HAND = 9

    @property
    def reason(self) -> str:
        return (
            "",
            "the target is the same in all its rows",
            "no training row reached it",
            "it is at max_depth",
            "it has too few rows to split",
            "no column gives a split with enough rows in its branches and any gain",
            "its branch was pruned",
            "the best split is below min_improvement",
            "the best split is not significant",
            "it has not been grown further",
        )[self]


@storable("tree_tests")
@dataclass(frozen=True)
class Tests:
    """Questions about one column each. A test has `sizes` keys, ascending, each with a branch.

    A test `by_label` answers only for a code among its keys. Any other takes the first key
    that is not below the value, and its last key is infinite. Neither answers for a missing value.
    """

    __test__ = False

    columns: Ints
    by_label: Flags
    sizes: Ints
    keys: Floats
    branches: Ints
    # The algorithm's figures for each test, by name. The first that a test has is its criterion.
    figures: dict[str, Floats] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _fix_types(self, columns=np.int32, by_label=np.bool_, sizes=np.int64)
        _fix_types(self, keys=np.float64, branches=np.int32)

    @classmethod
    def thresholds(cls, columns: Array, cuts: Array, figures: dict[str, Floats]) -> "Tests":
        """Two-way tests: at most the cut, or above it."""
        n = len(columns)
        keys = np.column_stack([cuts, np.full(n, np.inf)]).ravel()
        return cls(columns, np.zeros(n, np.bool_), np.full(n, 2), keys, np.tile([0, 1], n), figures)

    @functools.cached_property
    def starts(self) -> Ints:
        return starts_of(self.sizes)

    def figures_of(self, test: int) -> dict[str, float]:
        figures = {name: float(values[test]) for name, values in self.figures.items()}
        return {name: value for name, value in figures.items() if not np.isnan(value)}

    def take(self, tests: Ints) -> "Tests":
        slots = spans(self.starts[tests], self.sizes[tests])
        return Tests(
            self.columns[tests],
            self.by_label[tests],
            self.sizes[tests],
            self.keys[slots],
            self.branches[slots],
            {name: values[tests] for name, values in self.figures.items()},
        )

    @classmethod
    def joined(cls, parts: Sequence["Tests"]) -> "Tests":
        names = dict.fromkeys(name for part in parts for name in part.figures)
        figures = {
            name: np.concatenate(
                [p.figures.get(name, np.full(len(p.columns), np.nan)) for p in parts]
            )
            for name in names
        }
        return cls(**_joined(parts, "columns by_label sizes keys branches"), figures=figures)


@storable("tree_splits")
@dataclass(frozen=True)
class Splits:
    """For each node: its own test, then any surrogates, then a fallback if none answers."""

    n_branches: Ints
    n_tests: Ints
    fallbacks: Ints
    stops: Ints
    tests: Tests

    def __post_init__(self) -> None:
        _fix_types(self, n_branches=np.int32, n_tests=np.int32, fallbacks=np.int32, stops=np.int8)

    @classmethod
    def leaves(cls, stops: Array) -> "Splits":
        zeros, nothing = np.zeros(len(stops), np.int32), np.empty(0)
        return cls(zeros, zeros, zeros + SPREAD, stops, Tests.thresholds(nothing, nothing, {}))

    @classmethod
    def of(cls, n_nodes: int, nodes: Ints, tests: Tests, fallbacks: Ints | None = None) -> "Splits":
        """Give each test to one of `nodes`, in order of precedence. Other nodes stay leaves."""
        fallbacks = np.full(n_nodes, SPREAD) if fallbacks is None else fallbacks
        tests = tests.take(np.argsort(nodes, kind="stable"))
        n_tests = np.bincount(nodes, minlength=n_nodes)
        n_branches = np.zeros(n_nodes, np.int32)
        if len(nodes):
            highest = np.maximum.reduceat(tests.branches, tests.starts[:-1])
            n_branches[n_tests > 0] = highest[starts_of(n_tests)[:-1][n_tests > 0]] + 1
        # Missing values may have a branch to themselves.
        n_branches = np.maximum(n_branches, fallbacks + 1) * (n_tests > 0)
        stops = np.where(n_tests > 0, int(Stop.NOT), int(Stop.NO_SPLIT))
        return cls(n_branches, n_tests, fallbacks, stops, tests)

    @classmethod
    def one_each(cls, is_split: Flags, tests: Tests) -> "Splits":
        """For tests in the order of their nodes, with a branch for each key. Rows are spread."""
        n_branches = np.zeros(len(is_split), np.int32)
        n_branches[is_split] = tests.sizes
        stops = np.where(is_split, int(Stop.NOT), int(Stop.NO_SPLIT))
        return cls(n_branches, is_split, np.full(len(is_split), SPREAD), stops, tests)

    def __len__(self) -> int:
        return len(self.stops)

    @functools.cached_property
    def first_tests(self) -> Ints:
        return starts_of(self.n_tests)

    @functools.cached_property
    def most_branches(self) -> int:
        return int(self.n_branches.max())

    def of_own_test(self, by_test: Array, for_leaves: float) -> Array:
        """Pick, from something known of every test, the entry for each node's own."""
        own = np.where(self.n_tests > 0, self.first_tests[:-1], len(by_test))
        return np.append(by_test, np.array(for_leaves, by_test.dtype))[own]

    def own_figures(self, name: str) -> Floats:
        """One figure of each node's own test; NaN where it has none."""
        unknown = np.full(len(self.tests.columns), np.nan)
        return self.of_own_test(self.tests.figures.get(name, unknown), np.nan)

    def with_surrogates(self, nodes: Ints, surrogates: Tests) -> "Splits":
        """Add tests after those that `nodes` have."""
        owners = np.append(np.repeat(np.arange(len(self)), self.n_tests), nodes)
        tests = Tests.joined([self.tests, surrogates]).take(np.argsort(owners, kind="stable"))
        return replace(self, n_tests=np.bincount(owners, minlength=len(self)), tests=tests)

    def take(self, nodes: Ints) -> "Splits":
        tests = self.tests.take(spans(self.first_tests[nodes], self.n_tests[nodes]))
        return Splits(
            self.n_branches[nodes],
            self.n_tests[nodes],
            self.fallbacks[nodes],
            self.stops[nodes],
            tests,
        )

    def stopped(self, chosen: Flags, why: Stop) -> "Splits":
        """Make leaves of the chosen nodes that have a split."""
        chosen = chosen & (self.n_branches > 0)
        if not chosen.any():
            return self
        return replace(
            self,
            n_branches=np.where(chosen, 0, self.n_branches),
            n_tests=np.where(chosen, 0, self.n_tests),
            stops=np.where(chosen, why, self.stops),
            tests=self.tests.take(np.flatnonzero(np.repeat(~chosen, self.n_tests))),
        )

    @classmethod
    def joined(cls, parts: Sequence["Splits"]) -> "Splits":
        tests = Tests.joined([part.tests for part in parts])
        return cls(**_joined(parts, "n_branches n_tests fallbacks stops"), tests=tests)

    def is_sound(self, n_columns: int) -> bool:
        """Whether kernels, which check no index, can follow these splits safely."""
        tests, is_split = self.tests, self.n_branches > 0
        per_node = (self.n_branches, self.n_tests, self.fallbacks, self.stops)
        per_test = (tests.columns, tests.by_label, tests.sizes, *tests.figures.values())
        if not (
            all(array.shape == (len(self),) for array in per_node)
            and (self.n_branches >= 0).all()
            and np.array_equal(np.sign(self.n_tests), is_split)
            and all(array.shape == (self.first_tests[-1],) for array in per_test)
            and ((tests.sizes > 0) & (tests.sizes <= len(tests.keys))).all()
            and tests.keys.shape == tests.branches.shape == (tests.starts[-1],)
        ):
            return False
        limits = np.repeat(np.repeat(self.n_branches, self.n_tests), tests.sizes)
        return bool(
            ((tests.columns >= 0) & (tests.columns < n_columns)).all()
            and ((tests.branches >= 0) & (tests.branches < limits)).all()
            and ((self.fallbacks >= SPREAD) & (self.fallbacks < self.n_branches))[is_split].all()
            and (tests.keys[tests.starts[1:] - 1] == np.inf)[~tests.by_label].all()
            and np.isin(self.stops, list(Stop)).all()
        )


def _fix_types(holder: object, **dtypes: type) -> None:
    """Each dtype that reaches a kernel is compiled anew, so there is one for each array."""
    for name, dtype in dtypes.items():
        object.__setattr__(holder, name, np.array(getattr(holder, name), dtype))


def _joined(parts: Sequence[object], names: str) -> dict[str, Array]:
    return {name: np.concatenate([getattr(part, name) for part in parts]) for name in names.split()}
