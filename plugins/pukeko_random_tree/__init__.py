from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "random_tree",
    "pukeko_random_tree.classifier:RandomTree",
    "An unpruned tree that chooses among random columns at each node.",
    handles=Handles.ANY_TABLE,
    aliases=["RandomTree"],
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_classifiers() -> list[Declaration]:
    return [DECLARATION]
