from pukeko import Declaration, hookimpl

DECLARATION = Declaration(
    "sql",
    "pukeko_sql.query:export",
    "One SELECT that scores rows, or keeps those of a tree's nodes.",
)


@hookimpl
def pukeko_exporters() -> list[Declaration]:
    return [DECLARATION]
