from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "stepwise",
    "pukeko_stepwise.selector:Stepwise",
    "Select columns by forward or backward logistic regression.",
    handles=Handles.ANY_TABLE,
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_filters() -> list[Declaration]:
    return [DECLARATION]
