from typing import Annotated, Any

import numpy as np

from pukeko import Floats, Ints, Param, Table, row_maxima, totals, with_parameters
from pukeko.toolkit.binning import midpoints, value_counts
from pukeko.toolkit.kernels import kernel
from pukeko.toolkit.trees.model import TreeClassifier
from pukeko.toolkit.trees.splits import Splits, Stop, Tests
from pukeko.toolkit.trees.tree import Tree


@with_parameters
class OneR(TreeClassifier):
    """Give each label or interval of one column its commonest class. Missing is one more label.

    Holte, R. C. (1993). Very simple classification rules perform well on most commonly used
    datasets. Machine Learning 11, 63-91.
    """

    min_bucket: Annotated[
        float, Param("The least weight of an interval's commonest class.", above=0)
    ] = 6

    def _grow(self, table: Table) -> Tree:
        root = table.class_weights()
        best, record = Tree(Splits.leaves(np.array([Stop.NO_SPLIT])), root[None]), -1.0
        for index, column in enumerate(table.inputs):
            values, counts = value_counts(column, table)
            if not len(values):
                continue
            missing = root - counts.sum(axis=0)
            if column.kind.is_number:
                firsts = _bucket_starts(counts, float(self.min_bucket))
                counts = np.add.reduceat(counts, firsts)
                values = np.append(midpoints(values[firsts[1:] - 1], values[firsts[1:]]), np.inf)
            fallback = len(counts) if missing.sum() > 1e-6 else int(totals(counts).argmax())
            counts = np.vstack([counts, np.maximum(missing, 0)])[: max(len(counts), fallback + 1)]
            right = row_maxima(counts).sum()
            if len(counts) > 1 and right > record + 1e-6:
                record, figures = right, {"accuracy": np.array([right / root.sum()])}
                about = np.array([[index], [column.kind.has_labels], [len(values)]])
                test = Tests(about[0], about[1], about[2], values, np.arange(len(values)), figures)
                split = Splits.of(1, np.zeros(1, np.intp), test, np.array([fallback]))
                leaves = Splits.leaves(np.full(len(counts), Stop.DEPTH))
                best = Tree(Splits.joined([split, leaves]), np.vstack([root, counts]))
        return best

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags


@kernel
def _bucket_starts(counts: Floats, least: float) -> Ints:
    """Fill a bucket until one class has `least`, and on while that class leads each value.

    Neighbours that predict the same class are joined.
    """
    starts, n_buckets, last_class, at = np.empty(len(counts), np.int64), 0, -1, 0
    while at < len(counts):
        start, bucket = at, np.zeros(counts.shape[1])
        while at < len(counts) and (at == start or bucket.max() < least):
            bucket += counts[at]
            at += 1
        winner = int(bucket.argmax())
        while at < len(counts) and counts[at, winner] == counts[at].max():
            at += 1
        starts[n_buckets] = start
        n_buckets, last_class = n_buckets + (winner != last_class), winner
    return starts[:n_buckets]
