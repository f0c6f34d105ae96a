from pukeko import Declaration, hookimpl

SVG = Declaration(
    "svg",
    "pukeko_pictures.svg:export",
    "A picture of a tree, for a report.",
)
DOT = Declaration(
    "dot",
    "pukeko_pictures.dot:export",
    "A tree as a Graphviz graph.",
)


@hookimpl
def pukeko_exporters() -> list[Declaration]:
    return [SVG, DOT]
