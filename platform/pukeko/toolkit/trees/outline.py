"""A tree as indented text, in the manner of C4.5 and Weka."""

from collections.abc import Callable, Iterator

from pukeko.toolkit.trees.conditions import Wording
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


def outline(wording: Wording, ending: Callable[[int], str], max_depth: int | None) -> list[str]:
    """One line for each branch. `ending` describes a node that is shown without its children."""
    lines = []
    for node, depth in walk(wording.tree, max_depth):
        is_last = wording.tree.is_leaf[node] or depth == max_depth
        if node or is_last:
            asked = wording.condition(node) if node else "all rows"
            lines.append(f"{INDENT * (depth - 1)}{asked}{ending(node) if is_last else ''}")
    return lines
