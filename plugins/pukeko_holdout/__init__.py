from pukeko import Declaration, hookimpl, lazy_classes

DECLARATION = Declaration(
    "holdout",
    "pukeko_holdout.evaluator:Holdout",
    "One stratified split into training and test rows.",
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_evaluators() -> list[Declaration]:
    return [DECLARATION]
