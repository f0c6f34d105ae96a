"""The Tree tab: walk a tree, and grow it by hand."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Label, Select, TabbedContent, TabPane

from pukeko.core.declarations import MODELS
from pukeko.explorer.dialogs import Choose, Prompt
from pukeko.explorer.panes.pane import Bar, Chooser, Pane
from pukeko.explorer.widgets.form import SpecDialog
from pukeko.explorer.widgets.nodes import Nodes
from pukeko.explorer.widgets.rows import RowsView
from pukeko.explorer.widgets.text import ReportView, plain
from pukeko.reports.gains import Gains
from pukeko.reports.node import node_blocks
from pukeko.reports.risk import Risk
from pukeko.reports.tree import Rules
from pukeko.toolkit.trees.guided import GuidedTree
from pukeko.toolkit.trees.view import TreeView, figures_text
from pukeko.workbench.exporting import export
from pukeko.workbench.model_files import save
from pukeko.workbench.workspaces.choices import choices_for
from pukeko.workbench.workspaces.hand_tree import HandTree
from pukeko.workbench.workspaces.tasks import Task

PAGES = {"gains": Gains, "risk": Risk, "rules": Rules}
ENDINGS = {"sql": ".sql", "spss": ".sps", "rules": ".txt", "svg": ".svg", "dot": ".dot"}
TEST_SHARE = 0.3


class TreePane(Pane):
    FIRST = "Nodes"
    BINDINGS: ClassVar = [
        Binding("g", "grow", "Grow", tooltip="Grow this branch to the end"),
        Binding("l", "level", "Level", tooltip="Grow this branch by one level"),
        Binding(
            "p", "predictor", "Predictor", tooltip="Choose this node's column from the ranked list"
        ),
        Binding("s", "split", "Split", tooltip="Define this node's split"),
        Binding("r", "remove", "Remove", tooltip="Remove the branch below this node"),
        Binding("u", "undo", "Undo", tooltip="Undo the last edit"),
        Binding("c", "prune", "Prune", tooltip="Prune by cost and complexity", show=False),
        Binding(
            "o", "surrogates", "Surrogates", tooltip="Choose this split's stand-ins", show=False
        ),
        Binding("t", "switch", "Train/test", tooltip="Switch between the two samples", show=False),
        Binding("n", "new", "New", tooltip="Start another tree", show=False),
        Binding(
            "e",
            "export",
            "Export",
            tooltip="Save it, or write SQL, SPSS, rules or a picture",
            show=False,
        ),
        Binding("ctrl+r", "run", "Compare", tooltip="Test it, and add it to the runs", show=False),
    ]

    hand: HandTree | None = None
    view: TreeView | None = None

    def compose(self) -> ComposeResult:
        edits = "grow", "level", "predictor", "split", "surrogates", "remove", "prune", "undo"
        yield Bar(
            Label("Tree"),
            Chooser("which"),
            Label("on"),
            Chooser("sample", "training", "test"),
            *self.buttons("new", "export", "run"),
        )
        yield Bar(*self.buttons(*edits, primary="grow"))
        with Horizontal():
            yield Nodes()
            with TabbedContent():
                yield TabPane("Node", ReportView(id="node"), id="node-tab")
                yield TabPane("Rows", RowsView(), id="rows-tab")
                for page in PAGES:
                    yield TabPane(page.capitalize(), ReportView(id=page), id=f"{page}-tab")

    def update(self) -> None:
        trees = self.workspace.trees
        if self.hand is None and trees:
            self._take_up(trees[-1])
        elif self.hand is None or (self.hand.is_bare and not self.hand.stands_on(self.workspace)):
            self._plant("cart" if self.workspace.table.classes else "cart_regressor", TEST_SHARE)

    def tasks(self) -> list[Task]:
        return [self.hand.task] if self.hand else []

    @property
    def node(self) -> int:
        return self.query_one(Nodes).node

    def _plant(self, spec: str, test: Any) -> None:
        self.explorer.work(
            "Starting a tree", partial(self.workspace.plant, spec, test), self._take_up
        )

    def _take_up(self, hand: HandTree) -> None:
        self.hand, trees = hand, self.workspace.trees
        names = [f"{number} {own.editor.model.spec_name()}" for number, own in enumerate(trees, 1)]
        self.query_one("#which", Chooser).offer(names, names[trees.index(hand)])
        self.query_one("#sample", Chooser).offer(
            ["training", "test"][: 1 + bool(hand.test)], "training"
        )
        self._look()

    @on(Select.Changed, "#which")
    def _switch_tree(self, event: Select.Changed) -> None:
        self._take_up(self.workspace.trees[int(str(event.value).split()[0]) - 1])

    @on(Select.Changed, "#sample")
    def _look(self, _: Any = None) -> None:
        def show(view: TreeView) -> None:
            self.view = view
            self.query_one(Nodes).show(view)
            self._show_page()

        if self.hand:
            on_test = self.query_one("#sample", Chooser).value == "test"
            self.explorer.ask(self, partial(self.hand.view, on_test=on_test), show)

    @on(TabbedContent.TabActivated)
    @on(Nodes.NodeHighlighted)
    def _show_page(self) -> None:
        view = self.view
        node = self.node
        page = self.query_one(TabbedContent).active.removesuffix("-tab")
        if view is None or self.hand is None:
            return
        asker = self.query_one(TabbedContent)
        if page == "rows":
            self.explorer.ask(
                asker, partial(self.hand.rows, view, node), self.query_one(RowsView).show
            )
        else:
            shown = self.query_one(f"#{page}", ReportView)
            self.explorer.ask(asker, partial(_blocks_of, page, view, node), shown.show)

    def _edit(
        self, edit: Callable[[HandTree], Any], then: Callable[[Any], Any] | None = None
    ) -> None:
        if self.hand:
            self.explorer.work("Working on the tree", partial(edit, self.hand), then or self._look)

    def action_grow(self, levels: int | None = None) -> None:
        node = self.node
        self._edit(lambda hand: hand.grow(node, levels))

    def action_level(self) -> None:
        self.action_grow(1)

    def action_remove(self) -> None:
        node = self.node
        self._edit(lambda hand: hand.editor.remove(node))

    def action_prune(self) -> None:
        self._edit(lambda hand: hand.editor.prune())

    def action_undo(self) -> None:
        self._edit(lambda hand: hand.editor.undo())

    def action_predictor(self) -> None:
        self._choose_column(
            lambda node, best: self._edit(lambda hand: hand.editor.split(node, best.column))
        )

    def action_split(self) -> None:
        def define(node: int, best: Any) -> None:
            def defined(answers: list[str] | None) -> None:
                if answers:
                    self._edit(lambda hand: hand.define_split(node, best.column, answers[0]))

            assert self.hand
            label, start, hint = self.hand.split_question(best)
            self.app.push_screen(
                Prompt(f"Split node {node} on {best.column}", [(label, start)], hint), defined
            )

        self._choose_column(define)

    def _choose_column(self, then: Callable[[int, Any], None]) -> None:
        node = self.node

        def offer(candidates: list[Any]) -> None:
            dialog = Choose(
                f"The columns that can split node {node}, best first",
                list(map(_described, candidates)),
            )
            self.app.push_screen(
                dialog, lambda at: None if at is None else then(node, candidates[at])
            )

        self._edit(lambda hand: hand.competitors(node), offer)

    def action_surrogates(self) -> None:
        node = self.node

        def chosen(answers: list[str] | None) -> None:
            if answers:
                names = [name.strip() for name in answers[0].split(";") if name.strip()]
                self._edit(lambda hand: hand.editor.choose_surrogates(node, names))

        def offer(candidates: list[Any]) -> None:
            hint = " ".join(f"{c.column}: {figures_text(c.figures)}." for c in candidates[:8])
            fields = [("Columns", "; ".join(candidate.column for candidate in candidates[:5]))]
            self.app.push_screen(
                Prompt(f"Stand-ins at node {node}, in order", fields, hint), chosen
            )

        self._edit(lambda hand: hand.editor.surrogates(node), offer)

    def action_switch(self) -> None:
        sample = self.query_one("#sample", Chooser)
        if not sample.disabled:
            sample.value = "test" if sample.value == "training" else "training"

    def action_new(self) -> None:
        def with_share(spec: str | None) -> None:
            if spec:
                prompt = Prompt(
                    "The test sample",
                    [("Share of the rows", str(TEST_SHARE))],
                    "0 sets none aside.",
                )
                self.app.push_screen(
                    prompt, lambda answers: self._plant(spec, answers[0]) if answers else None
                )

        def offer(choices: Any) -> None:
            self.app.push_screen(
                SpecDialog("A new tree", choices[0].entry.name, MODELS, choices), with_share
            )

        self.explorer.ask(
            self.query_one("#new"),
            partial(choices_for, MODELS, self.workspace.table, GuidedTree),
            offer,
        )

    def action_export(self) -> None:
        def chosen(hand: HandTree, at: int | None) -> None:
            if at == 0:
                self.explorer.save_as(
                    "the tree", "-tree.pukeko", lambda path: save(hand.model(), path)
                )
            elif at:
                to, ending = list(ENDINGS.items())[at - 1]
                self.explorer.save_as(
                    f"the tree as {to}",
                    f"-tree{ending}",
                    lambda path: export(hand.model(), to, path),
                )

        if self.hand:
            self.app.push_screen(
                Choose("Write the tree as", list(map(plain, ["a model file", *ENDINGS]))),
                partial(chosen, self.hand),
            )

    def action_run(self) -> None:
        self._edit(
            lambda hand: self.workspace.run(hand.task, hand.table),
            lambda _: self.explorer.action_go("compare"),
        )


def _blocks_of(page: str, view: TreeView, node: int) -> list[Any]:
    return list(node_blocks(view, node) if page == "node" else PAGES[page](view).own_blocks())


def _described(candidate: Any) -> Text:
    branches = "; ".join(branch.text("") for branch in candidate.branches)
    parts = (
        plain(candidate.column, "bold"),
        plain(figures_text(candidate.figures)),
        plain(branches, "dim"),
    )
    return Text("  ", no_wrap=True, overflow="ellipsis").join(parts)
