from pukeko import Declaration, hookimpl

DECLARATION = Declaration(
    "spss",
    "pukeko_spss.syntax:export",
    "SPSS syntax that scores cases, or keeps those of some nodes.",
)


@hookimpl
def pukeko_exporters() -> list[Declaration]:
    return [DECLARATION]
