from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "random_committee",
    "pukeko_random_committee.classifier:RandomCommittee",
    "Average copies of a randomised model, each with its own seed.",
    handles=Handles.ANY_TABLE,
    aliases=["RandomCommittee"],
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_meta_classifiers() -> list[Declaration]:
    return [DECLARATION]
