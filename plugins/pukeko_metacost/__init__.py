from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "metacost",
    "pukeko_metacost.classifier:MetaCost",
    "Relabel the rows by least expected cost, then refit one model.",
    handles=Handles.ANY_TABLE,
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_meta_classifiers() -> list[Declaration]:
    return [DECLARATION]
