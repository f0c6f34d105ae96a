from pukeko import Declaration, hookimpl

DECLARATION = Declaration(
    "rules",
    "pukeko_rules.text:export",
    "A tree's leaves as decision rules.",
)


@hookimpl
def pukeko_exporters() -> list[Declaration]:
    return [DECLARATION]
