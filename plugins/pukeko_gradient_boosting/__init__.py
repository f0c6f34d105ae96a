from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "gradient_boosting",
    "pukeko_gradient_boosting.classifier:GradientBoosting",
    "Small trees, each fitted to what the earlier ones got wrong.",
    handles=Handles.ANY_TABLE,
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_classifiers() -> list[Declaration]:
    return [DECLARATION]
