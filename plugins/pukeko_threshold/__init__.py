from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "threshold",
    "pukeko_threshold.classifier:Threshold",
    "A cut-off by cost, by sensitivity or specificity, or fixed.",
    handles=Handles.ANY_TABLE,
    aliases=["ThresholdSelector"],
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_meta_classifiers() -> list[Declaration]:
    return [DECLARATION]
