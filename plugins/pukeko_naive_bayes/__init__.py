from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "naive_bayes",
    "pukeko_naive_bayes.classifier:NaiveBayes",
    "Bayes' rule, taking the columns as independent within a class.",
    handles=Handles.ANY_TABLE,
    aliases=["NaiveBayes"],
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_classifiers() -> list[Declaration]:
    return [DECLARATION]
