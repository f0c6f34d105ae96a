from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "gmmusa",
    "pukeko_gmmusa.resampler:GMMUSA",
    "Drop rows from the centres of a Gaussian mixture.",
    handles=Handles.ANY_TABLE,
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_resamplers() -> list[Declaration]:
    return [DECLARATION]
