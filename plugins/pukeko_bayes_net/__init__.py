from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "bayes_net",
    "pukeko_bayes_net.classifier:BayesNet",
    "A Bayesian network, found by K2 or TAN, with an expert's arcs.",
    handles=Handles.ANY_TABLE,
    aliases=["BayesNet"],
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_classifiers() -> list[Declaration]:
    return [DECLARATION]
