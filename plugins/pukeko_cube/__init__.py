from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "cube",
    "pukeko_cube.resampler:Cube",
    "Undersample so that means and shares are kept.",
    handles=Handles.ANY_TABLE,
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_resamplers() -> list[Declaration]:
    return [DECLARATION]
