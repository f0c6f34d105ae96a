from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "rank_select",
    "pukeko_rank_select.selector:RankSelect",
    "Keep the columns that score best by themselves.",
    handles=Handles.ANY_TABLE,
    aliases=["Ranker", "InfoGainAttributeEval"],
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_filters() -> list[Declaration]:
    return [DECLARATION]
