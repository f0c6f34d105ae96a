from pukeko import Declaration, hookimpl, lazy_classes

DECLARATION = Declaration(
    "loo",
    "pukeko_loo.evaluator:LeaveOneOut",
    "Test each row, or each group, on a model of all the others.",
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_evaluators() -> list[Declaration]:
    return [DECLARATION]
