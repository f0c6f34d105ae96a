from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "discretize",
    "pukeko_discretize.filter:Discretize",
    "Cut numbers into bins, by frequency, width or MDL.",
    handles=Handles.ANY_TABLE,
    aliases=["discretise"],
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_filters() -> list[Declaration]:
    return [DECLARATION]
