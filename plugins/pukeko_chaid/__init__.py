from pukeko import Declaration, Handles, hookimpl, lazy_classes

CHAID = Declaration(
    "chaid",
    "pukeko_chaid.models:CHAID",
    "Kass's tree, which merges labels and splits by chi-square.",
    handles=Handles.ANY_TABLE,
)
CHAID_REGRESSOR = Declaration(
    "chaid_regressor",
    "pukeko_chaid.models:CHAIDRegressor",
    "CHAID for a numeric target, by the F test.",
    handles=Handles.ANY_TABLE,
)
__getattr__ = lazy_classes(CHAID, CHAID_REGRESSOR)


@hookimpl
def pukeko_classifiers() -> list[Declaration]:
    return [CHAID]


@hookimpl
def pukeko_regressors() -> list[Declaration]:
    return [CHAID_REGRESSOR]
