"""scikit-learn's fitted trees as our own arrays. It has no public way to read them."""

from typing import Any

import numpy as np

from pukeko import Floats, Ints
from pukeko.toolkit.trees.forest import Forest
from pukeko.toolkit.trees.random_trees import Binned
from pukeko.toolkit.trees.splits import SPREAD, Splits, Stop, Tests


def converted(booster: Any, data: Binned, order: Ints) -> tuple[Floats, Forest, Floats]:
    """Give the starting log odds, the trees, and each column's gain.

    The booster saw bins, less 1, of the columns in `order`.
    """
    trees = [tree for one_round in booster._predictors for tree in one_round]
    by_tree = [tree.nodes[_level_order(tree.nodes)] for tree in trees]
    nodes, sizes = np.concatenate(by_tree), np.array(list(map(len, by_tree)))
    is_split = nodes["is_leaf"] == 0
    splits, owners = nodes[is_split], np.repeat(np.arange(len(trees)), sizes)[is_split]
    columns, keys, branches = order[splits["feature_idx"]], [np.empty(0)], [np.empty(0)]
    for split, column, owner in zip(splits, columns, owners):
        bins = slice(data.offsets[column] + 1, data.offsets[column + 1])
        lowest, highest = data.lowest[bins], data.highest[bins]
        if split["is_categorical"]:
            words = trees[owner].raw_left_cat_bitsets[split["bitset_idx"]]
            goes_left = np.unpackbits(words.astype("<u4").view(np.uint8), bitorder="little")
            keys.append(highest)
            branches.append(1 - goes_left[: len(highest)])
        elif split["num_threshold"] >= len(highest) - 1:
            keys.append(np.array([np.inf]))
            branches.append(np.zeros(1))
        else:
            low, high = (
                highest[int(split["num_threshold"])],
                lowest[int(split["num_threshold"]) + 1],
            )
            keys.append(np.array([min(low / 2 + high / 2, np.nextafter(high, low)), np.inf]))
            branches.append(np.arange(2))
    lengths = np.array(list(map(len, keys[1:])))
    tests = Tests(
        columns, data.is_nominal[columns], lengths, *map(np.concatenate, (keys, branches))
    )  # type: ignore[arg-type]
    fallbacks = np.where(is_split, nodes["missing_go_to_left"] == 0, SPREAD)
    stops = np.where(is_split, Stop.NOT, Stop.NO_SPLIT)
    values = np.array(nodes["value"][:, None])
    forest = Forest(Splits(2 * is_split, is_split, fallbacks, stops, tests), sizes, values)
    return booster._baseline_prediction[0], forest, np.bincount(columns, splits["gain"], len(order))


def _level_order(nodes: Any) -> list[int]:
    order, children = [0], np.column_stack([nodes["left"], nodes["right"]]).tolist()
    for node in order:
        order += children[node] if children[node][0] else []
    return order
