from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "random_forest",
    "pukeko_random_forest.classifier:RandomForest",
    "Breiman's forest, with an out-of-bag score and importance.",
    handles=Handles.ANY_TABLE,
    aliases=["RandomForest"],
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_classifiers() -> list[Declaration]:
    return [DECLARATION]
