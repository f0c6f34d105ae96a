from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "bagging",
    "pukeko_bagging.classifier:Bagging",
    "Average copies of a model, each fitted on a bootstrap sample.",
    handles=Handles.ANY_TABLE,
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_meta_classifiers() -> list[Declaration]:
    return [DECLARATION]
