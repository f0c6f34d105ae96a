from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "knn",
    "pukeko_knn.classifier:KNN",
    "A vote of the nearest training rows.",
    handles=Handles.NUMERIC | Handles.NOMINAL | Handles.WEIGHTS | Handles.MULTICLASS,
    aliases=["IBk"],
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_classifiers() -> list[Declaration]:
    return [DECLARATION]
