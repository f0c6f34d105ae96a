from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "tune",
    "pukeko_tune.classifier:Tune",
    "Choose parameters from a grid, by inner cross-validation.",
    handles=Handles.ANY_TABLE,
    aliases=["CVParameterSelection", "GridSearch"],
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_meta_classifiers() -> list[Declaration]:
    return [DECLARATION]
