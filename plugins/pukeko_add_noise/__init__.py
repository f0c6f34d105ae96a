from pukeko import Declaration, Handles, hookimpl, lazy_classes

DECLARATION = Declaration(
    "add_noise",
    "pukeko_add_noise.resampler:AddNoise",
    "Spoil some training rows' classes or values.",
    handles=Handles.ANY_TABLE,
    aliases=["AddNoise"],
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_resamplers() -> list[Declaration]:
    return [DECLARATION]
