from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATIONS = [
    Declaration(
        "one_hot",
        "pukeko_labels.filters:OneHot",
        "Give each label a 0/1 column.",
        handles=Handles.ANY_TABLE,
        aliases=["NominalToBinary"],
    ),
    Declaration(
        "merge_rare",
        "pukeko_labels.filters:MergeRare",
        "Merge rare labels into one.",
        handles=Handles.ANY_TABLE,
        aliases=["MergeInfrequentNominalValues"],
    ),
]
__getattr__ = lazy_classes(*DECLARATIONS)


@hookimpl
def pukeko_filters() -> list[Declaration]:
    return DECLARATIONS
