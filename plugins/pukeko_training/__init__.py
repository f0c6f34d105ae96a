from pukeko import Declaration, hookimpl, lazy_classes

DECLARATION = Declaration(
    "training",
    "pukeko_training.evaluator:Training",
    "Test on the training rows themselves, which flatters any model.",
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_evaluators() -> list[Declaration]:
    return [DECLARATION]
