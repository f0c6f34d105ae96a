from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "random_subspace",
    "pukeko_random_subspace.classifier:RandomSubspace",
    "Average copies of a model, each on a random part of the columns.",
    handles=Handles.ANY_TABLE,
    aliases=["RandomSubSpace"],
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_meta_classifiers() -> list[Declaration]:
    return [DECLARATION]
