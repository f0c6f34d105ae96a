from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATIONS = [
    Declaration(
        "keep",
        "pukeko_columns.filters:Keep",
        "Keep only the named inputs.",
        handles=Handles.ANY_TABLE,
    ),
    Declaration(
        "drop",
        "pukeko_columns.filters:Drop",
        "Leave out the named inputs.",
        handles=Handles.ANY_TABLE,
        aliases=["Remove"],
    ),
]
__getattr__ = lazy_classes(*DECLARATIONS)


@hookimpl
def pukeko_filters() -> list[Declaration]:
    return DECLARATIONS
