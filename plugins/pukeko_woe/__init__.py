from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "woe",
    "pukeko_woe.filter:WoE",
    "Replace each column by its bins' weights of evidence.",
    handles=Handles.ANY_TABLE,
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_filters() -> list[Declaration]:
    return [DECLARATION]
