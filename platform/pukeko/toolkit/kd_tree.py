"""A k-d tree over numbers and labels. Two different labels are as far apart as when one-hot coded.

Libraries' trees would need a dimension for each label, and stop pruning.
"""

import numpy as np

from pukeko.data.arrays import Floats, Ints
from pukeko.toolkit.kernels import kernel, unsigned as u

MISMATCH = 2.0
LEAF_SIZE, PAIRS_SAMPLED = 32, 64
START, END, FIRST_CHILD = range(3)


@kernel
def build(points: Floats, n_numbers: int, order: Ints) -> tuple[Ints, Floats]:
    """Sort `points` and their `order` by leaf. Return the nodes and their (lowest, highest) values.

    Labels come after the first `n_numbers` columns. The points must be in random order.
    """
    n_columns = points.shape[1]
    nodes: Ints = np.zeros((len(points) // 4 + 3, 3), np.int64)
    boxes: Floats = np.empty((len(nodes), 2, n_columns))
    nodes[0, END], n_nodes, node = len(points), 1, -1
    while node + 1 < n_nodes:
        node += 1
        if n_nodes + 2 > len(nodes):
            nodes, boxes = np.concatenate((nodes, nodes * 0)), np.concatenate((boxes, boxes))
        start, end = nodes[node, START], nodes[node, END]
        own, low, high = points[start:end], boxes[node, 0], boxes[node, 1]
        low[:], high[:] = np.inf, -np.inf
        for row in range(len(own)):
            for column in range(n_columns):
                low[column] = min(low[column], own[row, column])
                high[column] = max(high[column], own[row, column])
        if len(own) <= LEAF_SIZE:
            continue
        # Cut the column in which rows differ the most, at its mean.
        widest, record = -1, 0.0
        for column in range(n_columns):
            spread = 1e-9 * (high[column] > low[column])
            for row in range(min(len(own) - 1, PAIRS_SAMPLED)):
                gap = own[row, column] - own[row + 1, column]
                spread += gap * gap if column < n_numbers else MISMATCH * (gap != 0)
            if spread > record:
                widest, record = column, spread
        if widest < 0:
            continue
        cut, middle = own[:, widest].mean(), 0
        cut = cut if low[widest] <= cut < high[widest] else low[widest]
        for row in range(len(own)):
            if own[row, widest] <= cut:
                for column in range(n_columns):
                    own[middle, column], own[row, column] = own[row, column], own[middle, column]
                order[start + middle], order[start + row] = (
                    order[start + row],
                    order[start + middle],
                )
                middle += 1
        nodes[n_nodes, START], nodes[n_nodes, END] = start, start + middle
        nodes[n_nodes + 1, START], nodes[n_nodes + 1, END] = start + middle, end
        nodes[node, FIRST_CHILD], n_nodes = n_nodes, n_nodes + 2
    return nodes[:n_nodes].copy(), boxes[:n_nodes].copy()


@kernel
def search(
    by_column: Floats, n_numbers: int, nodes: Ints, boxes: Floats, queries: Floats, k: int
) -> tuple[Floats, Ints, int]:
    """Return the squared distances and places of the nearest points, and how many were looked at.

    `by_column` is the sorted points, transposed.
    """
    distances, places = np.full((len(queries), k), np.inf), np.zeros((len(queries), k), np.int64)
    waiting, bounds = np.empty(len(nodes) + 1, np.int64), np.empty(len(nodes) + 1)
    squares, n_columns, n_seen = np.empty(LEAF_SIZE), len(by_column), 0
    for number in range(len(queries)):
        query, best, found = queries[number], distances[number], places[number]
        waiting[0], bounds[0], height = 0, 0.0, 1
        while height:
            height -= 1
            node, bound = waiting[height], bounds[height]
            if bound >= best[k - 1]:
                continue
            if nodes[node, FIRST_CHILD]:
                for side in range(2):
                    child, least = u(nodes[node, FIRST_CHILD] + side), 0.0
                    for column in range(u(n_columns)):
                        value = query[column]
                        gap = max(boxes[child, 0, column] - value, value - boxes[child, 1, column])
                        gap = max(gap, 0.0)
                        least += gap * gap if column < n_numbers else MISMATCH * (gap != 0)
                    waiting[height + side], bounds[height + side] = child, least
                if bounds[height] < bounds[height + 1]:
                    waiting[height], waiting[height + 1] = waiting[height + 1], waiting[height]
                    bounds[height], bounds[height + 1] = bounds[height + 1], bounds[height]
                height += 2
                continue
            # Only a leaf of identical points takes more than one turn, and k of them will do.
            end = min(nodes[node, END], nodes[node, START] + max(k, LEAF_SIZE))
            for start in range(nodes[node, START], end, LEAF_SIZE):
                size = u(min(LEAF_SIZE, end - start))
                n_seen += LEAF_SIZE
                for at in range(size):
                    squares[at] = 0.0
                for column in range(u(n_numbers)):
                    for at in range(size):
                        squares[at] += (by_column[column, u(start) + at] - query[column]) ** 2
                for column in range(u(n_numbers), u(n_columns)):
                    for at in range(size):
                        squares[at] += MISMATCH * (
                            by_column[column, u(start) + at] != query[column]
                        )
                for at in range(size):
                    if squares[at] < best[k - 1]:
                        rank = k - 1
                        while rank and best[rank - 1] > squares[at]:
                            best[rank], found[rank] = best[rank - 1], found[rank - 1]
                            rank -= 1
                        best[rank], found[rank] = squares[at], u(start) + at
    return distances, places, n_seen
