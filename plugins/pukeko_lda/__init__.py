from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "lda",
    "pukeko_lda.classifier:LDA",
    "Fisher's linear discriminant analysis.",
    handles=Handles.ANY_TABLE ^ Handles.MISSING,
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_classifiers() -> list[Declaration]:
    return [DECLARATION]
