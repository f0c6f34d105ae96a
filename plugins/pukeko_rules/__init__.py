from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "rules",
    "pukeko_rules.text:export",
    "A tree's leaves as decision rules.",
)


@hookimpl
def pukeko_exporters() -> list[Declaration]:
    return [DECLARATION]
