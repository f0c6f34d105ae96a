from pukeko import Declaration, hookimpl, lazy_classes

DECLARATION = Declaration(
    "bootstrap",
    "pukeko_bootstrap.evaluator:Bootstrap",
    "Train on samples drawn with replacement, and test on the rows left out.",
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_evaluators() -> list[Declaration]:
    return [DECLARATION]
