"""One node of a tree: its rule, its figures and its split."""

from collections.abc import Iterator

from pukeko.core.display import amount, figure, percent
from pukeko.data.arrays import ratio, shares
from pukeko.reports.document import Bars, Block, Grid, Paragraph
from pukeko.toolkit.trees.view import TreeView, figures_text


def node_title(view: TreeView, node: int) -> str:
    asked = view.wording.condition(node) if node else "all rows"
    if view.classes and view.weights[node]:
        share = percent(view.counts[node, view.prediction.decisions[node]] / view.weights[node], 0)
        return f"{asked}: {view.prediction_text(node)} {share} of {amount(view.weights[node])}"
    return f"{asked}: {view.prediction_text(node)} ({amount(view.weights[node])})"


def node_blocks(view: TreeView, node: int) -> Iterator[Block]:
    rule = " and ".join(map(str, view.wording.rule(node))) or "All rows"
    weight = view.weights[node]
    share = percent(float(ratio(view.weights[node], view.weights[0])), 1)
    yield Paragraph(f"Node {node}. {rule}: predicts {view.prediction_text(node)}.")
    if view.classes:
        rows = zip(
            view.classes, map(amount, view.counts[node]), map(percent, shares(view.counts[node]))
        )
        yield Grid(["Class", "Rows", "Share"], [*rows, ["All", amount(weight), f"{share} of all"]])
    else:
        figures = amount(weight), share, figure(view.means[node]), figure(view.deviations[node])
        yield Grid([], list(zip(["Rows", "Of all rows", "Mean", "Deviation"], figures)))
    children = list(view.tree.children(node))
    if view.classes:
        names = ["this node", *(view.wording.condition(child).text("") for child in children)]
        yield Bars(names, view.classes, view.counts[[node, *children]])
    if children:
        yield Paragraph(f"Split on {view.column_of(node)}: {figures_text(view.figures(node))}.")
    else:
        yield Paragraph(f"A leaf: {view.stop_reason(node)}.")
