from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "derive",
    "pukeko_derive.filter:Derive",
    "Add a column from an arithmetic expression.",
    handles=Handles.ANY_TABLE,
    aliases=["AddExpression"],
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_filters() -> list[Declaration]:
    return [DECLARATION]
