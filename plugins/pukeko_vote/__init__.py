from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "vote",
    "pukeko_vote.classifier:Vote",
    "Combine several models by a fixed rule.",
    handles=Handles.ANY_TABLE,
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_meta_classifiers() -> list[Declaration]:
    return [DECLARATION]
