from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "mlp",
    "pukeko_mlp.classifier:MLP",
    "A multilayer perceptron that stops early.",
    handles=Handles.NUMERIC | Handles.WEIGHTS | Handles.MULTICLASS,
    aliases=["MultilayerPerceptron"],
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_classifiers() -> list[Declaration]:
    return [DECLARATION]
