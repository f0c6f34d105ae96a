from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "svm",
    "pukeko_svm.classifier:SVM",
    "A support vector machine, with Platt's probabilities.",
    handles=Handles.NUMERIC | Handles.WEIGHTS | Handles.MULTICLASS,
    aliases=["SMO", "LibSVM"],
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_classifiers() -> list[Declaration]:
    return [DECLARATION]
