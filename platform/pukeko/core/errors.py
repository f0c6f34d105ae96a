"""Errors that a user can put right. Each carries one message that names the cause."""

import difflib
from collections.abc import Iterable

NAMES_SHOWN = 12


class PukekoError(ValueError):
    """Bad input. Interfaces show the message alone, without a traceback."""


class SpecError(PukekoError):
    """A spec, a component's name or a parameter is wrong."""


class DataError(PukekoError):
    """A file, a column or a label cannot be used as asked."""


class CapabilityError(PukekoError):
    """A component cannot take this table."""


class ModelFileError(PukekoError):
    """A model cannot be saved, or a model file cannot be opened."""


class Unreachable(PukekoError):
    """A cluster cannot be used, through no fault of any one model."""


def reason_for(error: BaseException) -> str:
    """Our own messages say enough. Others need their kind."""
    return str(error) if isinstance(error, PukekoError) else f"{type(error).__name__}: {error}"


def listed(names: Iterable[object], most: int = NAMES_SHOWN) -> str:
    """Quote names for a message, cutting a long list short."""
    quoted = [repr(str(name)) for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def counted(number: float, noun: str) -> str:
    """Write '1 row' or '1,200 rows'."""
    plural = "es" if noun.endswith("s") else "s"
    return f"{number:,.0f} {noun}{'' if number == 1 else plural}"


def nearest(name: str, valid: Iterable[str]) -> str | None:
    """Find the valid name that a misspelt one most likely stands for."""
    by_folded = {candidate.casefold(): candidate for candidate in valid}
    matches = difflib.get_close_matches(name.casefold(), by_folded, n=1)
    return by_folded[matches[0]] if matches else None


def suggestion(name: str, valid: Iterable[str]) -> str:
    """End a message about an unknown name with the nearest valid one, or with them all."""
    choices = list(valid)
    if not choices:
        return "There are none."
    if match := nearest(name, choices):
        return f"Did you mean {match!r}?"
    return f"Choose from {listed(choices)}."
