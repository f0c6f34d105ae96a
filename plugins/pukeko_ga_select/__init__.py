from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "ga_select",
    "pukeko_ga_select.selector:GASelect",
    "Select columns by a genetic search on validation AUC.",
    handles=Handles.ANY_TABLE,
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_filters() -> list[Declaration]:
    return [DECLARATION]
