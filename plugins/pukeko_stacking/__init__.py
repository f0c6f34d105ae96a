from pukeko import Declaration, Handles, hookimpl, lazy_classes

STACKING = Declaration(
    "stacking",
    "pukeko_stacking.classifier:Stacking",
    "A meta-learner on the out-of-fold probabilities of several models.",
    handles=Handles.ANY_TABLE,
)
STACKING_C = Declaration(
    "stacking_c",
    "pukeko_stacking.classifier:StackingC",
    "Stacking with one linear model for each class.",
    handles=Handles.ANY_TABLE,
    aliases=["StackingC"],
)
__getattr__ = lazy_classes(STACKING, STACKING_C)


@hookimpl
def pukeko_meta_classifiers() -> list[Declaration]:
    return [STACKING, STACKING_C]
