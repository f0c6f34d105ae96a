from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "cluster_under",
    "pukeko_cluster_under.resampler:ClusterUnder",
    "Undersample cluster by cluster.",
    handles=Handles.ANY_TABLE,
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_resamplers() -> list[Declaration]:
    return [DECLARATION]
