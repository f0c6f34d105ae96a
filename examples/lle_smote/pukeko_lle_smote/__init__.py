"""Every command imports this, so it imports nothing heavy."""

from pukeko import Declaration, Handles, hookimpl, lazy_classes

pukeko_hooks_version = 1

DECLARATION = Declaration(
    "lle_smote",
    "pukeko_lle_smote.resampler:LLESMOTE",
    "smote, in a locally linear embedding of the class.",
    # What it takes as it comes. pukeko adapts the rest, or refuses it.
    handles=Handles.ANY_TABLE,
)
__getattr__ = lazy_classes(DECLARATION)


@hookimpl
def pukeko_resamplers() -> list[Declaration]:
    return [DECLARATION]
