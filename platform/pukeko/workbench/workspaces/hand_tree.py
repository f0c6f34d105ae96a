"""A tree that is being grown by hand, with a test sample that has no say in it."""

from typing import Any

from pukeko.core.errors import DataError, SpecError, listed
from pukeko.core.monitor import note
from pukeko.data.labels import number_in
from pukeko.data.schema import Kind
from pukeko.data.table import Table
from pukeko.roles.building import build
from pukeko.roles.pipeline import ResamplerPipeline
from pukeko.toolkit.trees.conditions import value_text
from pukeko.toolkit.trees.view import TreeView
from pukeko.workbench.evaluating import holdout_for
from pukeko.workbench.training import suited_to, train
from pukeko.workbench.tree_editor import Candidate, TreeEditor
from pukeko.workbench.workspaces.tasks import Dataset, Task


class HandTree:
    def __init__(
        self, dataset: Dataset, table: Table, recipe: tuple[str, ...], spec: str, test: float
    ) -> None:
        self.dataset, self.table, self.recipe, self.test = dataset, table, recipe, test
        whole = suited_to([build(spec)], table).labelled()
        self._training, self._test, self.by = whole, None, "training"
        if test:
            evaluator = holdout_for(whole, test)
            [fold] = evaluator.divide(whole)
            self._training, self._test = fold.training_rows(whole), fold.test_rows(whole)
            self.by = str(evaluator)
        rows = self._training
        if recipe:
            chain = ResamplerPipeline([build(step) for step in recipe])
            rows, self._test = chain.prepare(rows), self._test and chain.apply(self._test)
        self.editor = TreeEditor(rows, spec)

    @property
    def spec(self) -> str:
        return self.editor.spec

    @property
    def task(self) -> Task:
        """Tests this very tree. Folds would flatter it, since a person chose its splits."""
        return Task("evaluate", self.dataset, (" | ".join([*self.recipe, self.spec]),), self.by)

    @property
    def is_bare(self) -> bool:
        return not self.editor.edits

    def stands_on(self, workspace: Any) -> bool:
        return self.table is workspace.table and list(self.recipe) == workspace.recipe

    def grow(self, node: int, levels: int | None) -> None:
        size = len(self.editor.tree)
        self.editor.grow(node, levels)
        if len(self.editor.tree) == size:
            self.editor.undo()
            note("The stopping rules let nothing grow here. Choose a predictor to split it anyway.")

    def competitors(self, node: int) -> list[Any]:
        if not (found := self.editor.competitors(node)):
            raise DataError(f"No column can split node {node} within the stopping rules.")
        return found

    def split_question(self, best: Candidate) -> tuple[str, str, str]:
        """What `define_split` wants for a column: a label, a text to start from, and a hint."""
        field = self.editor.table[best.column].field
        branches = [branch for branch in best.branches if not branch.is_only_missing]
        if field.kind is Kind.NOMINAL:
            hint = "Put ; between branches, and commas within one. The rest make one more."
            return "Groups", "; ".join(", ".join(branch.labels) for branch in branches), hint
        tops = [b.labels[-1] if b.labels else value_text(field, b.at_most) for b in branches[:-1]]
        labels = f" The labels are {listed(field.labels)}." if field.labels else ""
        return (
            "Cuts",
            "; ".join(tops),
            f"The top of each branch but the last, with ; between.{labels}",
        )

    def model(self) -> Any:
        """With the recipe, so that it takes raw rows."""
        return train(self._training, self.task.specs[0])

    def view(self, *, on_test: bool) -> TreeView:
        if on_test and self._test is None:
            raise DataError("This tree has no test sample. Start a new one with a share for it.")
        view = TreeView(self.editor.model, self._test if on_test else None)
        # Counting is done now, and not while a screen is drawn.
        _ = view.weights
        return view

    def rows(self, view: TreeView, node: int) -> Table:
        if view.rows is None or self._test is None:
            return self.editor.rows(node)
        return self._test.take(view.rows_at(node))

    def define_split(self, node: int, column: str, text: str) -> None:
        """From cuts such as `25; 40`, or groups such as `own, free; rent`."""
        parts = [part.strip() for part in text.split(";") if part.strip()]
        own = self.editor.table[column]
        if not parts:
            self.editor.split(node, column)
        elif own.kind is Kind.NOMINAL:
            groups = [_labels_in(part, own.labels) for part in parts]
            self.editor.split(node, column, groups=groups)
        else:
            self.editor.split(
                node, column, cuts=[_number(p) if own.kind is Kind.NUMERIC else p for p in parts]
            )


def _labels_in(text: str, labels: tuple[str, ...]) -> list[str]:
    """Cut at the commas, but for those within a label."""
    words, found = text.split(","), []
    while words:
        sizes = (n for n in range(len(words), 1, -1) if ",".join(words[:n]).strip() in labels)
        size = next(sizes, 1)
        found.append(",".join(words[:size]).strip())
        del words[:size]
    return found


def _number(text: str) -> float:
    if (number := number_in(text)) is None:
        raise SpecError(f"{text!r} is not a number. Put a semicolon between cuts, as in 25; 40.5.")
    return number
