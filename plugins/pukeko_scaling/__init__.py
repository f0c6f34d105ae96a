from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATIONS = [
    Declaration(
        "standardize",
        "pukeko_scaling.filters:Standardize",
        "Scale numbers to mean 0 and deviation 1.",
        handles=Handles.ANY_TABLE,
        aliases=["standardise"],
    ),
    Declaration(
        "normalize",
        "pukeko_scaling.filters:Normalize",
        "Scale numbers from 0 to 1, or by Nikulin's formula.",
        handles=Handles.ANY_TABLE,
        aliases=["normalise"],
    ),
    Declaration(
        "quantile",
        "pukeko_scaling.filters:Quantile",
        "Replace numbers by their ranks.",
        handles=Handles.ANY_TABLE,
    ),
]
__getattr__ = lazy_classes(*DECLARATIONS)


@hookimpl
def pukeko_filters() -> list[Declaration]:
    return DECLARATIONS
