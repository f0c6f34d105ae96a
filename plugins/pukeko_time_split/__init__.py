from pukeko import Declaration, hookimpl, lazy_classes

DECLARATION = Declaration(
    "time_split",
    "pukeko_time_split.evaluator:TimeSplit",
    "Train on earlier rows and test on later ones.",
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_evaluators() -> list[Declaration]:
    return [DECLARATION]
