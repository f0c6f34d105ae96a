from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATIONS = [
    Declaration(
        "clip_outliers",
        "pukeko_outliers.components:ClipOutliers",
        "Hold numbers within fences.",
        handles=Handles.ANY_TABLE,
    ),
    Declaration(
        "drop_outliers",
        "pukeko_outliers.components:DropOutliers",
        "Drop training rows with a number outside fences.",
        handles=Handles.ANY_TABLE,
    ),
]
__getattr__ = lazy_classes(*DECLARATIONS)


@hookimpl
def pukeko_filters() -> list[Declaration]:
    return DECLARATIONS[:1]


@hookimpl
def pukeko_resamplers() -> list[Declaration]:
    return DECLARATIONS[1:]
