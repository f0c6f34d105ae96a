"""Settling, once for a file, its decimal mark and its order of day and month."""

from collections.abc import Sequence
from dataclasses import replace

from pukeko.core.errors import DataError
from pukeko.core.monitor import note
from pukeko.data.cells.drafts import Draft
from pukeko.data.column import Column
from pukeko.data.reading import DAY_FIRST, MONTH_FIRST, Reading
from pukeko.data.schema import Kind

CONVENTIONS = {"decimal": (".", ","), "dates": (DAY_FIRST, MONTH_FIRST)}
REMARKS = {
    ",": "The comma is taken as the decimal mark.",
    DAY_FIRST: "Dates are taken as day first.",
    MONTH_FIRST: "Dates are taken as month first.",
}
QUESTIONS = {
    "decimal": "its mark may be a decimal mark or separate thousands. Say which mark is the "
    "decimal one, with --decimal . or --decimal ,",
    "dates": "it may be day first or month first. Say which, with --dates day-first or "
    "--dates month-first.",
}


def settle(
    drafts: Sequence[Draft], reading: Reading, precedent: Reading
) -> tuple[list[Column], Reading]:
    """Choose by the user's word, else the file's other columns, else the training file."""
    if precedent.separator != reading.separator:
        # A file with another separator comes from another program.
        precedent = Reading()
    columns = [next(iter(draft.readings.values())) for draft in drafts]
    for option, conventions in CONVENTIONS.items():
        shown = {c for draft in drafts for c in conventions if draft.readings.keys() == {c}}
        chosen = getattr(reading, option)
        if not chosen and len(shown) == 1:
            [chosen] = shown
        for index, draft in enumerate(drafts):
            if tuple(draft.readings) != conventions:
                continue
            if not chosen and not shown:
                chosen = getattr(precedent, option) or _customary(draft, reading.separator)
            if not chosen or (draft.mixed and not getattr(reading, option)):
                raise DataError(
                    f"Cannot tell what {draft.example!r} in the column {columns[index].name!r} "
                    f"means: {QUESTIONS[option]}"
                )
            columns[index] = draft.readings[chosen]
        if chosen in REMARKS and not getattr(reading, option):
            note(REMARKS[chosen])
        reading = replace(reading, **{option: chosen})
    return columns, reading


def _customary(draft: Draft, separator: str | None) -> str | None:
    """The convention that goes with how the file is punctuated, where only one does."""
    column = next(iter(draft.readings.values()))
    if column.kind is Kind.DATE:
        return DAY_FIRST if draft.example[:3].count(".") else None
    # Programs separate by semicolons where the comma is the decimal mark, and only there.
    if "." in draft.example:
        return None if separator == ";" else "."
    if separator == ",":
        note(f"In {column.name!r}, the comma of {draft.example!r} is taken to separate thousands.")
    return {",": ".", ";": ","}.get(separator or "")
