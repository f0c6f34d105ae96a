from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "rbf_network",
    "pukeko_rbf_network.classifier:RBFNetwork",
    "Gaussian units on each class's clusters, then logistic regression.",
    handles=Handles.NUMERIC | Handles.WEIGHTS | Handles.MULTICLASS,
    aliases=["RBFNetwork"],
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_classifiers() -> list[Declaration]:
    return [DECLARATION]
