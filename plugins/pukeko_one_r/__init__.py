from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "one_r",
    "pukeko_one_r.classifier:OneR",
    "Holte's rule on the one column that errs least.",
    handles=Handles.ANY_TABLE,
    aliases=["OneR"],
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_classifiers() -> list[Declaration]:
    return [DECLARATION]
