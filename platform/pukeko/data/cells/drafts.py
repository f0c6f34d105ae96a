"""Deciding what one column of untyped text holds."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pukeko.core.errors import DataError, counted, listed
from pukeko.core.monitor import note
from pukeko.data.arrays import Flags, Floats
from pukeko.data.cells import dates, numbers, words
from pukeko.data.cells.arrow import encoded
from pukeko.data.column import Column
from pukeko.data.schema import ColumnRole, Field, Kind

# A column is numeric despite words in up to this share of its cells...
STRAY_SHARE = 0.05
# ...or in fewer than half of them, if there are no more different words than this.
FEW_STRAYS = 3
# No more different numbers than this, each well used, may be categories such as 1, 2, 3, 4+.
FEW_NUMBERS = 10
# A column with this many rows, this share of them different, is a key or free text.
KEY_ROWS, KEY_SHARE = 10, 0.9


@dataclass(frozen=True)
class Draft:
    """A column under each convention (a decimal mark, a date order) that could apply to it.

    One entry means that the column proves that convention; the key "" means that none matters.
    """

    readings: dict[str, Column]
    # A cell that the conventions disagree on.
    example: str = ""
    # Whether some cells fit only one convention and some only the other.
    mixed: bool = False
    has_percent_signs: bool = False


def settled(column: Column) -> Draft:
    return Draft({"": column})


def looks_like_key(n_distinct: int, n_rows: int) -> bool:
    return n_rows >= KEY_ROWS and n_distinct >= KEY_SHARE * n_rows


def draft(name: str, cells: Any, wanted: Field | None, role: ColumnRole | None) -> Draft:
    """Type a column of strings: as `wanted` if that is given, else by what they spell."""
    kind = wanted.kind if wanted else None
    if kind in (None, Kind.NUMERIC) and (plain := numbers.plain_numbers(cells)):
        return Draft({plain[1]: Column.numeric(name, plain[0])})
    text = _Text(name, cells)
    if wanted and wanted.kind.is_number:
        return text.forced(wanted.kind)
    if wanted:
        return settled(text.as_text() if kind is Kind.TEXT else text.as_labels(wanted.labels))
    return text.guessed(role)


class _Text:
    """A column's distinct words, which are far fewer than its cells."""

    def __init__(self, name: str, cells: Any) -> None:
        self.name = name
        self.codes, distinct = encoded(cells)
        self.words = words.trimmed(distinct)
        self.filled = ~words.number_gaps(self.words)
        uses = np.bincount(self.codes + 1, minlength=len(self.words) + 1)[1:]
        self.uses = uses * self.filled

    def guessed(self, role: ColumnRole | None) -> Draft:
        # The commonest words show whether reading all of them is worth the time.
        common = np.argsort(-self.uses, kind="stable")[: numbers.HEAD]
        for kind, read in READERS.items():
            if 2 * self.uses[common][_any_read(read(self.words.take(common)))].sum() <= (
                self.uses[common].sum()
            ):
                continue
            if kind is Kind.NUMERIC and numbers.holds_codes(self.words):
                note(f"{self.name!r} holds codes, kept digit for digit.")
                break
            readings = read(self.words)
            strays = self.filled & ~_any_read(readings)
            if not strays.any() or self._are_slips(strays, role):
                return self._as_numbers(kind, readings)
            note(
                f"{self.name!r} is not taken as {kind}, because of {self._named(strays)}. "
                f"To take those as missing, set its type to {kind}."
            )
        if not self.filled.any() and "None" not in self.words.to_pylist():
            return settled(Column.blank(Field(self.name, Kind.NUMERIC), len(self.codes)))
        is_key = role is not ColumnRole.TARGET and looks_like_key(
            int(self.filled.sum()), int(self.uses.sum())
        )
        return settled(self.as_text() if is_key else self.as_labels())

    def forced(self, kind: Kind) -> Draft:
        readings = READERS[kind](dates.spelt_out(self.words) if kind is Kind.DATE else self.words)
        if self.filled.any() and not _any_read(readings).any():
            raise DataError(
                f"The column {self.name!r} must be {kind}, but it holds {self._named(self.filled)}."
            )
        return self._as_numbers(kind, readings)

    def as_labels(self, known: tuple[str, ...] = ()) -> Column:
        return words.labels_from(self.name, self.codes, self.words.to_pylist(), known)

    def as_text(self) -> Column:
        present = pc.if_else(pc.equal(self.words, ""), None, self.words)
        return Column.text(self.name, present.take(pa.array(self.codes, mask=self.codes < 0)))

    def _are_slips(self, strays: Flags, role: ColumnRole | None) -> bool:
        """Whether the words among a column's numbers are mistakes, rather than categories."""
        share = self.uses[strays].sum() / self.uses.sum()
        readable = self.filled & ~strays
        if readable.sum() <= FEW_NUMBERS and self.uses[readable].sum() >= 3 * readable.sum():
            open_ended = pc.any(pc.match_substring_regex(self.words.filter(strays), r"\d")).as_py()
            return share <= STRAY_SHARE and not open_ended and role is not ColumnRole.TARGET
        return share <= STRAY_SHARE or (share < 0.5 and strays.sum() <= FEW_STRAYS)

    def _as_numbers(self, kind: Kind, readings: dict[str, Floats]) -> Draft:
        readable = _any_read(readings)
        if dashes := [
            own for own in self.words.filter(~self.filled).to_pylist() if own in words.DASHES
        ]:
            note(f"In {self.name!r}, {listed(dashes)} is taken as missing, not as 0.")
        if (strays := self.filled & ~readable).any():
            cells = counted(self.uses[strays].sum(), "cell")
            note(f"{self.name!r} is {kind}; {self._named(strays)} ({cells}) taken as missing.")
        units = numbers.units_in(self.words.filter(readable)) if kind is Kind.NUMERIC else []
        if units:
            note(f"{self.name!r} is numeric, read without its {listed(units)}.")
        return replace(self._by_convention(kind, readings), has_percent_signs="%" in units)

    def _by_convention(self, kind: Kind, readings: dict[str, Floats]) -> Draft:
        readable = _any_read(readings)
        (first, one), (second, other) = readings.items()
        fits = {first: ~np.isnan(one), second: ~np.isnan(other)}
        disputed = fits[first] & fits[second] & (one != other)
        proved = [convention for convention, fit in fits.items() if (readable & ~fit).any()]
        proved = [first if convention == second else second for convention in proved]

        def column(convention: str) -> Column:
            values = np.where(fits[convention], readings[convention], np.fmax(one, other))
            return Column.of(Field(self.name, kind), np.append(values, np.nan)[self.codes])

        if len(proved) == 1:
            return Draft({proved[0]: column(proved[0])})
        if not disputed.any():
            return settled(column(first))
        example = self.words[int(disputed.argmax())].as_py()
        return Draft({first: column(first), second: column(second)}, example, bool(proved))

    def _named(self, chosen: Flags) -> str:
        return listed(self.words.filter(chosen).to_pylist(), most=5)


READERS = {Kind.NUMERIC: numbers.numbers_by_mark, Kind.DATE: dates.seconds_by_order}


def _any_read(readings: dict[str, Floats]) -> Flags:
    one, other = readings.values()
    return ~(np.isnan(one) & np.isnan(other))
