from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "cfs",
    "pukeko_cfs.selector:CFS",
    "Select columns that go with the class and not each other.",
    handles=Handles.ANY_TABLE,
    aliases=["CfsSubsetEval"],
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_filters() -> list[Declaration]:
    return [DECLARATION]
