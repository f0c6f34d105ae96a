from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "id3",
    "pukeko_id3.classifier:ID3",
    "Quinlan's ID3: an unpruned tree on nominal columns, by information gain.",
    handles=Handles.ANY_TABLE ^ Handles.NUMERIC,
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_classifiers() -> list[Declaration]:
    return [DECLARATION]
