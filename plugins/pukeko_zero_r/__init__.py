from pukeko import Declaration, Handles, hookimpl, lazy_classes

ZERO_R = Declaration(
    "zero_r",
    "pukeko_zero_r.classifier:ZeroR",
    "Always the commonest class: the baseline that any model should beat.",
    handles=Handles.ANY_TABLE,
    aliases=["ZeroR"],
)
REGRESSOR = Declaration(
    "zero_r_regressor",
    "pukeko_zero_r.regressor:ZeroRRegressor",
    "Always the mean: the baseline for a numeric target.",
    handles=Handles.ANY_TABLE,
)
__getattr__ = lazy_classes(ZERO_R, REGRESSOR)


@hookimpl
def pukeko_classifiers() -> list[Declaration]:
    return [ZERO_R]


@hookimpl
def pukeko_regressors() -> list[Declaration]:
    return [REGRESSOR]
