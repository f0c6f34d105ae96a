from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "logistic",
    "pukeko_logistic.classifier:Logistic",
    "Logistic regression, with standard errors and odds ratios.",
    handles=Handles.ANY_TABLE ^ Handles.MISSING,
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_classifiers() -> list[Declaration]:
    return [DECLARATION]
