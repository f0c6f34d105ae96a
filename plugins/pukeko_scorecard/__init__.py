from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "scorecard",
    "pukeko_scorecard.classifier:Scorecard",
    "A points card, from weights of evidence and logistic regression.",
    handles=Handles.NUMERIC | Handles.NOMINAL | Handles.MISSING | Handles.WEIGHTS,
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_classifiers() -> list[Declaration]:
    return [DECLARATION]
