from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "c45",
    "pukeko_c45.classifier:C45",
    "Quinlan's C4.5 decision tree, release 8, as in Weka's J48.",
    handles=Handles.ANY_TABLE,
    aliases=["J48"],
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_classifiers() -> list[Declaration]:
    return [DECLARATION]
