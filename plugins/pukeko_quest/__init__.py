from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "quest",
    "pukeko_quest.classifier:QUEST",
    "Loh and Shih's binary tree, with no bias towards many labels.",
    handles=Handles.ANY_TABLE,
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_classifiers() -> list[Declaration]:
    return [DECLARATION]
