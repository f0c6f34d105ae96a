from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "adaboost",
    "pukeko_adaboost.classifier:AdaBoost",
    "Refit a model on the rows that it got wrong, and take a weighted vote.",
    handles=Handles.ANY_TABLE,
    aliases=["AdaBoostM1"],
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_meta_classifiers() -> list[Declaration]:
    return [DECLARATION]
