"""A tree's nodes, as an outline that is filled in as it is opened."""

from typing import Any

from rich.text import Text
from textual.widgets import Tree

from pukeko.explorer.widgets.text import colour, plain
from pukeko.reports.node import node_title
from pukeko.toolkit.trees.view import TreeView

# Levels are opened, from the root, until this many nodes show.
NODES_OPENED = 60


class Nodes(Tree[int]):
    ALLOW_MAXIMIZE = True

    view: TreeView | None = None

    def __init__(self) -> None:
        super().__init__("", 0)
        self.guide_depth, self.auto_expand = 3, False

    @property
    def node(self) -> int:
        own = self.cursor_node.data or 0 if self.cursor_node else 0
        return own if self.view and own < len(self.view.tree) else 0

    def show(self, view: TreeView) -> None:
        """The cursor keeps its way from the root, as far as that still leads."""
        old = self.view and self.view.tree
        way = [old.branch_of(node) for node in old.path(self.node)[1:]] if old else []
        self.view = view
        self.reset(self._label(0), 0)
        self.root.allow_expand = not view.tree.is_leaf[0]
        waiting, chosen = [self.root], self.root
        for item in waiting:
            if len(waiting) < NODES_OPENED:
                waiting += self._opened(item)
        for branch in way:
            if branch >= len(children := self._opened(chosen)):
                break
            chosen = children[branch]
        self._opened(chosen)
        self.call_after_refresh(self.move_cursor, chosen)

    def _opened(self, item: Any) -> list[Any]:
        assert self.view
        if not item.children:
            for child in self.view.tree.children(item.data):
                item.add(self._label(child), child, allow_expand=not self.view.tree.is_leaf[child])
        if item.children and not item.is_expanded:
            item.expand()
        return list(item.children)

    def on_tree_node_expanded(self, event: Tree.NodeExpanded[int]) -> None:
        if event.node.is_expanded and self._tree_nodes.get(event.node.id) is event.node:
            self._opened(event.node)

    def _label(self, node: int) -> Text:
        assert self.view
        view = self.view
        mark = Text("■ ", colour(view.prediction.decisions[node])) if view.classes else Text()
        return Text.assemble(mark, plain(node_title(view, node)))
