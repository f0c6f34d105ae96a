from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "cost_sensitive",
    "pukeko_cost_sensitive.classifier:CostSensitive",
    "Reweight the rows by cost, or decide by least expected cost.",
    handles=Handles.ANY_TABLE,
    aliases=["CostSensitiveClassifier"],
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_meta_classifiers() -> list[Declaration]:
    return [DECLARATION]
