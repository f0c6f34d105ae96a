from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "impute",
    "pukeko_impute.filter:Impute",
    "Fill in missing values.",
    handles=Handles.ANY_TABLE,
    aliases=["ReplaceMissingValues"],
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_filters() -> list[Declaration]:
    return [DECLARATION]
