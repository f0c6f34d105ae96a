from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "calibrate",
    "pukeko_calibrate.classifier:Calibrate",
    "Mend a model's probabilities on held-out rows.",
    handles=Handles.ANY_TABLE,
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_meta_classifiers() -> list[Declaration]:
    return [DECLARATION]
