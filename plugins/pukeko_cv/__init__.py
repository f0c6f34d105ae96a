from pukeko import Declaration, hookimpl, lazy_classes

DECLARATION = Declaration(
    "cv",
    "pukeko_cv.evaluator:CrossValidation",
    "Stratified cross-validation, by group if there are groups.",
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_evaluators() -> list[Declaration]:
    return [DECLARATION]
