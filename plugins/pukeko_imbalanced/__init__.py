from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATIONS = [
    Declaration(
        "random_under",
        "pukeko_imbalanced.under:RandomUnder",
        "Drop rows of the larger classes at random.",
        handles=Handles.ANY_TABLE,
        aliases=["SpreadSubsample"],
    ),
    Declaration(
        "random_over",
        "pukeko_imbalanced.over:RandomOver",
        "Copy rows of the smaller classes at random.",
        handles=Handles.ANY_TABLE,
    ),
    Declaration(
        "smote",
        "pukeko_imbalanced.over:SMOTE",
        "Make rows between neighbours of the smaller classes.",
        handles=Handles.ANY_TABLE,
    ),
    Declaration(
        "borderline_smote",
        "pukeko_imbalanced.over:BorderlineSMOTE",
        "smote, from rows on the border between classes.",
        handles=Handles.ANY_TABLE,
    ),
    Declaration(
        "adasyn",
        "pukeko_imbalanced.over:ADASYN",
        "smote, more often from rows that are hard to learn.",
        handles=Handles.ANY_TABLE,
    ),
    Declaration(
        "kmeans_smote",
        "pukeko_imbalanced.over:KMeansSMOTE",
        "smote, within clusters that are rich in the class.",
        handles=Handles.ANY_TABLE,
    ),
    Declaration(
        "near_miss",
        "pukeko_imbalanced.under:NearMiss",
        "Keep the rows nearest to the rarest class.",
        handles=Handles.ANY_TABLE,
    ),
    Declaration(
        "tomek",
        "pukeko_imbalanced.under:Tomek",
        "Drop the commoner row of each Tomek link.",
        handles=Handles.ANY_TABLE,
    ),
    Declaration(
        "enn",
        "pukeko_imbalanced.under:ENN",
        "Drop rows whose neighbours are of another class.",
        handles=Handles.ANY_TABLE,
    ),
    Declaration(
        "oss",
        "pukeko_imbalanced.under:OSS",
        "One-sided selection: drop redundant rows, then Tomek links.",
        handles=Handles.ANY_TABLE,
    ),
    Declaration(
        "ncr",
        "pukeko_imbalanced.under:NCR",
        "The neighbourhood cleaning rule.",
        handles=Handles.ANY_TABLE,
    ),
]
__getattr__ = lazy_classes(*DECLARATIONS)


@hookimpl
def pukeko_resamplers() -> list[Declaration]:
    return DECLARATIONS
