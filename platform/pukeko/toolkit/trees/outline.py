"""A tree as indented text, in the manner of C4.5 and Weka."""

from collections.abc import Callable, Iterator, Sequence

from pukeko.data.schema import Field
from pukeko.toolkit.trees.conditions import conditions
from pukeko.toolkit.trees.tree import Tree

INDENT = "|   "


def walk(tree: Tree, max_depth: int | None = None) -> Iterator[tuple[int, int]]:
    """Yield (node, depth), with each node followed by all those below it."""
    pending = [(0, 0)]
    while pending:
        node, depth = pending.pop()
        yield node, depth
        if depth != max_depth:
            pending += [(child, depth + 1) for child in reversed(tree.children(node))]


def branch_texts(tree: Tree, node: int, fields: Sequence[Field]) -> list[str]:
    """What each child of a node asks of a row."""
    splits = tree.splits
    asked = conditions(splits.tests, splits.first_tests[node], fields)
    return [str(asked[branch]) for branch in range(splits.n_branches[node])]


def outline(
    tree: Tree, fields: Sequence[Field], ending: Callable[[int], str], max_depth: int | None = None
) -> list[str]:
    """One line for each branch. `ending` describes a node that is shown without its children."""
    asked, lines = {0: "all rows"}, []
    for node, depth in walk(tree, max_depth):
        is_last = tree.is_leaf[node] or depth == max_depth
        if not is_last:
            asked |= zip(tree.children(node), branch_texts(tree, node, fields))
        if node or is_last:
            lines.append(f"{INDENT * (depth - 1)}{asked[node]}{ending(node) if is_last else ''}")
    return lines
