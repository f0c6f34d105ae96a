from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "balanced_subsets",
    "pukeko_balanced_subsets.classifier:BalancedSubsets",
    "Average models of balanced random subsets, with a CV passport.",
    handles=Handles.ANY_TABLE,
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_meta_classifiers() -> list[Declaration]:
    return [DECLARATION]
