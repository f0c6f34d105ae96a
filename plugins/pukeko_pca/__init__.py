from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "pca",
    "pukeko_pca.filter:PCA",
    "Replace numbers by their principal components.",
    handles=Handles.ANY_TABLE,
    aliases=["PrincipalComponents"],
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_filters() -> list[Declaration]:
    return [DECLARATION]
