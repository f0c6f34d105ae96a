"""Sending rows down splits. Growth, prediction and every view of a tree go through here."""

import numpy as np

from pukeko.data.arrays import Flags, Floats, Ints
from pukeko.toolkit.kernels import kernel, unsigned as u
from pukeko.toolkit.trees.splits import Splits

# A test with codes below this is spread out into a table, which spares a search among its keys.
LOOKUP_SIZE = 1024
NO_ANSWER = -2
ROW = 2**32 - 1


def descend(splits: Splits, first_children: Ints, matrix: Floats, rows: Ints, nodes: Ints) -> None:
    """Move each of `nodes` down to its row's leaf, or to where the row must be spread.

    `matrix` has shape (columns, rows); `rows` and `nodes` are uint32. Nodes numbered beyond the
    splits are leaves. It is quickest when the rows at one node stand together.
    """
    tests = splits.tests
    _descend(
        *(matrix, rows, nodes, first_children, splits.most_branches),
        *(splits.n_branches, splits.first_tests, splits.fallbacks),
        *(tests.columns, tests.by_label, tests.starts, tests.keys, tests.branches),
    )


@kernel
def _descend(
    matrix: Floats,
    rows: Ints,
    nodes: Ints,
    first_children: Ints,
    most_branches: int,
    n_branches: Ints,
    first_tests: Ints,
    fallbacks: Ints,
    columns: Ints,
    by_label: Flags,
    starts: Ints,
    keys: Floats,
    branches: Ints,
) -> None:
    """Take a node at a time, so that its test stays in registers and no row's way is guessed at.

    An item is entry << 32 | row. Each level deals its items from one half of `items` to the other.
    """
    size, n_nodes = u(len(rows)), len(n_branches)
    items, answers = np.empty(2 * len(rows), np.uint64), np.empty(len(rows), np.int32)
    lookup = np.full(LOOKUP_SIZE + 1, NO_ANSWER, np.int32)
    # A ring of groups that wait to go on, as (node, start, end). None is empty, and no node has
    # two. They go level by level, which is the order in which their tests lie in memory.
    room = u(min(len(rows), n_nodes) + 1)
    waiting = np.empty((room, 3), np.uint64)
    cursors = np.empty(most_branches + 1, np.uint64)
    taken = head = tail = u(0)
    while head != tail or taken < size:
        if head != tail:
            node, start, end = waiting[head, 0], waiting[head, 1], waiting[head, 2]
            head = head + u(1) if head + u(1) < room else u(0)
        else:
            node, start = u(nodes[taken]), taken
            if node >= n_nodes or not n_branches[node]:
                taken += u(1)
                continue
            while taken < size and nodes[taken] == node:
                items[taken] = taken << u(32) | u(rows[taken])
                taken += u(1)
            end = taken
        width, first_child = u(n_branches[node]), u(first_children[node])
        own = u(first_tests[node])
        column, first_key, end_key = u(columns[own]), u(starts[own]), u(starts[own + u(1)])
        cut = keys[first_key]
        is_cut = not by_label[own] and end_key - first_key == 2
        is_cut = is_cut and branches[first_key] == 0 and branches[first_key + u(1)] == 1
        is_looked_up = by_label[own] and end - start > (end_key - first_key) >> u(2)
        for slot in range(first_key, end_key if is_looked_up else first_key):
            if 0 <= keys[slot] < LOOKUP_SIZE:
                lookup[u(keys[slot])] = branches[slot]
        # Where every child is a leaf, the rows need not be dealt.
        is_last = (
            first_child >= n_nodes or first_tests[first_child] == first_tests[first_child + width]
        )
        other = start - size if start >= size else start + size
        left, right = other, other + end - start - u(1)

        at = start
        while at < end:
            # The usual cases have loops of their own, which break at a row that needs more.
            if is_cut and is_last:
                while at < end:
                    item = items[at]
                    value = matrix[column, item & u(ROW)]
                    if value != value:
                        break
                    nodes[item >> u(32)] = first_child + u(value > cut)
                    at += u(1)
            elif is_cut and width == 2:
                # Four values are fetched at once, before any row's place is known.
                while at + u(4) <= end:
                    four = items[at], items[at + u(1)], items[at + u(2)], items[at + u(3)]
                    a, b = matrix[column, four[0] & u(ROW)], matrix[column, four[1] & u(ROW)]
                    c, d = matrix[column, four[2] & u(ROW)], matrix[column, four[3] & u(ROW)]
                    if np.isnan(a + b + c + d):
                        break
                    for item, value in ((four[0], a), (four[1], b), (four[2], c), (four[3], d)):
                        items[left] = items[right] = item
                        side = u(value > cut)
                        left, right = left + u(1) - side, right - side
                    at += u(4)
                while at < end:
                    item = items[left] = items[right] = items[at]
                    value = matrix[column, item & u(ROW)]
                    if value != value:
                        break
                    side = u(value > cut)
                    at, left, right = at + u(1), left + u(1) - side, right - side
            elif is_looked_up and width == 2 and not is_last:
                while at < end:
                    item = items[left] = items[right] = items[at]
                    value = matrix[column, item & u(ROW)]
                    if not 0 <= value < LOOKUP_SIZE or lookup[np.uint32(value)] < 0:
                        break
                    side = u(lookup[np.uint32(value)])
                    at, left, right = at + u(1), left + u(1) - side, right - side
            if at == end:
                break
            item = items[at]
            at += u(1)
            value, branch = matrix[column, item & u(ROW)], np.int32(NO_ANSWER)
            if is_looked_up and 0 <= value < LOOKUP_SIZE:
                branch = lookup[np.uint32(value)]
            test = own
            while branch == NO_ANSWER:
                if test == first_tests[node + u(1)]:
                    branch = fallbacks[node]
                    break
                value = matrix[u(columns[test]), item & u(ROW)]
                slot, last = u(starts[test]), u(starts[test + u(1)] - 1)
                while slot < last and value == value:
                    middle = (slot + last) >> u(1)
                    below = keys[middle] < value
                    slot, last = (middle + u(1), last) if below else (slot, middle)
                if keys[slot] == value or (value == value and not by_label[test]):
                    branch = branches[slot]
                test += u(1)
            answers[at - u(1) - start] = branch
            if branch < 0:
                nodes[item >> u(32)] = node
            elif is_last:
                nodes[item >> u(32)] = first_child + u(branch)
            elif width == 2:
                items[left] = items[right] = item
                left, right = left + u(1) - u(branch), right - u(branch)

        for slot in range(first_key, end_key if is_looked_up else first_key):
            if 0 <= keys[slot] < LOOKUP_SIZE:
                lookup[u(keys[slot])] = NO_ANSWER
        if is_last:
            continue
        if width != 2:
            for place in range(width + u(1)):
                cursors[place] = 0
            for place in range(end - start):
                cursors[answers[place] + 1] += u(1)
            for place in range(width):
                cursors[place], left = left, left + cursors[u(place) + u(1)]
            for place in range(end - start):
                if answers[place] >= 0:
                    items[cursors[u(answers[place])]] = items[start + place]
                    cursors[u(answers[place])] += u(1)
        child_start = other
        for child in range(first_child, first_child + width):
            if width != 2:
                child_end = cursors[child - first_child]
            elif child == first_child:
                child_end = left
            else:
                child_start, child_end = right + u(1), other + end - start
            if n_branches[child] and child_start < child_end:
                waiting[tail, 0], waiting[tail, 1], waiting[tail, 2] = child, child_start, child_end
                tail = tail + u(1) if tail + u(1) < room else u(0)
            else:
                for place in range(child_start, child_end):
                    nodes[items[place] >> u(32)] = child
            child_start = child_end
