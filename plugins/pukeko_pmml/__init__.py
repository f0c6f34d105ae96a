from pukeko import Declaration, hookimpl

DECLARATION = Declaration(
    "pmml",
    "pukeko_pmml.document:export",
    "PMML 4.4, for a tree, a linear model or a scorecard.",
)


@hookimpl
def pukeko_exporters() -> list[Declaration]:
    return [DECLARATION]
