from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "cv_committee",
    "pukeko_cv_committee.classifier:CVCommittee",
    "Average the models of the folds of a cross-validation.",
    handles=Handles.ANY_TABLE,
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_meta_classifiers() -> list[Declaration]:
    return [DECLARATION]
