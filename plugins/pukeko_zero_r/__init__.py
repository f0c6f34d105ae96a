from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "zero_r",
    "pukeko_zero_r.classifier:ZeroR",
    "Always the commonest class: the baseline that any model should beat.",
    handles=Handles.ANY_TABLE,
    aliases=["ZeroR"],
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_classifiers() -> list[Declaration]:
    return [DECLARATION]
