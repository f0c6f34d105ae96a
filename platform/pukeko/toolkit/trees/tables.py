"""Label-by-class tables for a frontier's nodes, and tests that group their labels."""

from dataclasses import dataclass

import numpy as np

from pukeko.data.arrays import Flags, Floats, Ints
from pukeko.toolkit.kernels import kernel
from pukeko.toolkit.trees.frontier import Frontier
from pukeko.toolkit.trees.ranked import MISSING_RANK, Ranked
from pukeko.toolkit.trees.runs import spans, starts_of
from pukeko.toolkit.trees.splits import Tests
from pukeko.toolkit.trees.tally import tally


@dataclass(frozen=True)
class Tables:
    """A table for each of some (column, node) pairs. `starts` cuts the lines among them."""

    data: Ranked
    columns: Ints
    nodes: Ints
    starts: Ints
    # For each line, the rank that it counts, ascending, and its counts by class.
    ranks: Ints
    counts: Floats

    @classmethod
    def of(cls, frontier: Frontier, wanted: Flags, *, missing: bool = False) -> "Tables":
        """`wanted` has shape (columns, nodes). With `missing`, missing values get a line too."""
        n_classes, none = frontier.counts.shape[1], np.empty(0, np.int64)
        parts = [(none, none, none, none, np.empty((0, n_classes)))]
        for cells in tally(frontier, wanted & frontier.may_vary):
            sizes, ranks, counts = _lines(*cells[2:], n_classes, missing)
            parts.append((cells.columns.copy(), cells.nodes.copy(), sizes, ranks, counts))
        columns, nodes, sizes, ranks, counts = map(np.concatenate, zip(*parts))
        return cls(frontier.data, columns, nodes, starts_of(sizes), ranks, counts)

    def __len__(self) -> int:
        return len(self.columns)

    def spread_out(self, by_table: Floats, shape: tuple[int, ...], otherwise: float) -> Floats:
        """Lay a figure of each table out by (columns, nodes)."""
        grid = np.full(shape, otherwise)
        grid[self.columns, self.nodes] = by_table
        return grid

    def find(self, columns: Ints, nodes: Ints) -> Ints:
        width = self.nodes.max(initial=0) + 1
        return np.searchsorted(self.columns * width + self.nodes, columns * width + nodes)

    def tests(self, tables: Ints, branches: Ints, figures: dict[str, Floats]) -> Tests:
        """Make a test of each of some tables, from a branch for every line.

        An ordered column is cut after the highest value of each branch.
        """
        sizes = np.diff(self.starts)[tables]
        lines, owners = spans(self.starts[tables], sizes), np.repeat(np.arange(len(tables)), sizes)
        by_label = self.data.is_nominal[self.columns[tables]]
        is_last = np.append(np.diff(owners) > 0, True)[: len(lines)]
        ends_branch = is_last | (branches[lines] != np.roll(branches[lines], -1))
        kept = (by_label[owners] | ends_branch) & (self.ranks[lines] != MISSING_RANK)
        keys = self.data.value_of(self.columns[tables][owners], self.ranks[lines])
        keys[is_last & ~by_label[owners]] = np.inf
        sizes = np.bincount(owners[kept], minlength=len(tables))
        columns = self.columns[tables]
        return Tests(columns, by_label, sizes, keys[kept], branches[lines[kept]], figures)


@kernel
def _lines(
    starts: Ints, ranks: Ints, labels: Ints, weights: Floats, n_classes: int, missing: bool
) -> tuple[Ints, Ints, Floats]:
    sizes, lines = np.zeros(len(starts) - 1, np.int64), np.full(starts[-1], -1)
    n_lines = 0
    for pair in range(len(sizes)):
        last_rank = -1
        for cell in range(starts[pair], starts[pair + 1]):
            if weights[cell] and (missing or ranks[cell] != MISSING_RANK):
                is_new = ranks[cell] != last_rank
                n_lines, sizes[pair] = n_lines + is_new, sizes[pair] + is_new
                lines[cell], last_rank = n_lines - 1, int(ranks[cell])
    line_ranks, counts = np.empty(n_lines, np.int64), np.zeros((n_lines, n_classes))
    for cell in range(len(lines)):
        if lines[cell] >= 0:
            line_ranks[lines[cell]] = ranks[cell]
            counts[lines[cell], labels[cell]] += weights[cell]
    return sizes, line_ranks, counts
