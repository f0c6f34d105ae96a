"""C4.5 written slowly and plainly, to check the kernels against."""

import math
from dataclasses import dataclass, field
from statistics import NormalDist

import numpy as np

EPS = 1e-6


@dataclass
class Node:
    counts: np.ndarray
    column: int | None = None
    threshold: float | None = None
    children: list = field(default_factory=list)


def entropy(weights):
    shares = np.array([w for w in weights if w > EPS]) / sum(weights)
    return -(shares * np.log2(shares)).sum()


class NaiveC45:
    """`X` holds label codes in the columns that have a number of labels in `n_labels`."""

    def __init__(self, X, y, weights, n_labels, n_classes, prune=True, raising=True):
        self.X, self.y, self.n_labels, self.n_classes = X, y, n_labels, n_classes
        self.raising = raising
        self.root = self.grow(weights)
        self.collapse(self.root)
        if prune:
            self.prune(self.root, weights)

    def count(self, weights):
        return np.bincount(self.y, weights, self.n_classes)

    def gain(self, weights, sides):
        parts = [self.count(weights * side) for side in sides]
        known = sum(parts)
        after = sum(part.sum() * entropy(part) for part in parts if part.sum() > EPS)
        gain = (known.sum() * entropy(known) - after) / weights.sum()
        return gain, entropy([*map(sum, parts), weights.sum() - known.sum()])

    def best_test(self, weights, column):
        x = self.X[:, column]
        if self.n_labels[column]:
            sides = [x == code for code in range(self.n_labels[column])]
            if sum((weights * side).sum() > 2 - EPS for side in sides) < 2:
                return None
            return (*self.gain(weights, sides), None)
        least = min(max(0.1 * weights[~np.isnan(x)].sum() / self.n_classes, 2), 25)
        values = np.unique(x[(weights > 0) & ~np.isnan(x)])
        best, n_cuts = (0, None, None), 0
        for low, high in zip(values, values[1:]):  # noqa: RUF007
            sides = [x <= low, x > low]
            if min((weights * side).sum() for side in sides) > least - EPS:
                n_cuts += 1
                gain, spread = self.gain(weights, sides)
                if gain > best[0] + EPS:
                    best = gain, spread, x[x <= (low + high) / 2 + 1e-12].max()
        gain = best[0] - math.log2(max(n_cuts, 1)) / weights.sum()
        return (gain, *best[1:]) if gain > EPS else None

    def grow(self, weights):
        node = Node(self.count(weights))
        if weights.sum() < 4 - EPS or weights.sum() - node.counts.max() < EPS:
            return node
        tests = {c: test for c in range(self.X.shape[1]) if (test := self.best_test(weights, c))}
        record = 0
        for column, (gain, spread, threshold) in tests.items():
            average = np.mean([test[0] for test in tests.values()])
            if gain >= average - 0.001 and gain / spread > record + EPS:
                record, node.column, node.threshold = gain / spread, column, threshold
        if node.column is not None:
            node.children = [self.grow(part) for part in self.divide(node, weights)]
        return node

    def divide(self, node, weights):
        x = self.X[:, node.column]
        if node.threshold is None:
            sides = [x == code for code in range(self.n_labels[node.column])]
        else:
            sides = [x <= node.threshold, x > node.threshold]
        known = weights[~np.isnan(x)].sum()
        shares = [(weights * side).sum() / known if known else 1 / len(sides) for side in sides]
        return [weights * (side + np.isnan(x) * share) for side, share in zip(sides, shares)]

    def collapse(self, node):
        def errors(node):
            own = node.counts.sum() - node.counts.max()
            return sum(map(errors, node.children)) if node.children else own

        if errors(node) >= node.counts.sum() - node.counts.max() - 0.001:
            node.children = []
        for child in node.children:
            self.collapse(child)

    def expected(self, node, weights):
        if not node.children:
            return upper_bound(self.count(weights))
        return sum(map(self.expected, node.children, self.divide(node, weights)))

    def prune(self, node, weights):
        node.counts = self.count(weights)
        if not node.children:
            return
        for child, part in zip(node.children, self.divide(node, weights)):
            self.prune(child, part)
        heaviest = max(child.counts.sum() for child in node.children)
        largest = [child for child in node.children if child.counts.sum() > heaviest - EPS][-1]
        as_is = self.expected(node, weights)
        as_branch = self.expected(largest, weights) if self.raising else math.inf
        if upper_bound(node.counts) < min(as_is, as_branch) + 0.1 + EPS:
            node.children = []
        elif as_branch < as_is + 0.1 + EPS:
            node.column, node.threshold = largest.column, largest.threshold
            node.children = largest.children
            self.prune(node, weights)

    def by_level(self):
        nodes = [self.root]
        for node in nodes:
            nodes.extend(node.children)
        return nodes


def upper_bound(counts, confidence=0.25):
    n, z = counts.sum(), NormalDist().inv_cdf(1 - confidence)

    def extra(errors):
        if errors < 1:
            base = n * (1 - confidence ** (1 / n))
            return base + errors * (extra(1) - base)
        if errors + 0.5 >= n:
            return max(n - errors, 0)
        f = (errors + 0.5) / n
        root = math.sqrt(f / n - f * f / n + z * z / (4 * n * n))
        return (f + z * z / (2 * n) + z * root) / (1 + z * z / n) * n - errors

    return n - counts.max() + extra(n - counts.max()) if n > EPS else 0
