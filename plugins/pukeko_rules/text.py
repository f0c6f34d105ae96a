from collections.abc import Sequence
from typing import Any

from pukeko import printable
from pukeko.toolkit.trees.rules import rules_of, rules_text
from pukeko.toolkit.trees.view import TreeView


def export(model: Any, *, nodes: Sequence[int] = ()) -> str:
    view = TreeView(model)
    rules = rules_of(view, map(view.tree.checked_node, nodes))
    return "".join(f"{printable(line)}\n" for line in rules_text(view, rules))
