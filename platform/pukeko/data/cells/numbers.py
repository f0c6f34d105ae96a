"""Numbers as people spell them."""

import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pukeko.data.arrays import Floats
from pukeko.data.cells.arrow import MAX_DIGITS

HEAD = 500
USUAL_GAPS = pc.SetLookupOptions(pa.array(["", "?", "NA", "N/A", "NULL", "null", "nan", "NaN"]))
UNIT = r"(?:[A-Z]{0,2}\p{Sc}|%|USD|EUR|GBP|CHF|RUB|CNY)"
EXPONENT = r"(?:[eE][+-]?\d+)?"
# Thousands come in threes, but for the pairs of the Indian lakh and crore.
GROUPED = r"[1-9]\d{0,2}(?:(?:MARK\d{3})+|(?:[ ']\d{3})+)|[1-9]\d?(?:,\d\d)+MARK\d{3}"
SPELLINGS = {
    mark: rf"^[+-]?(?:(?:\d+|{GROUPED.replace('MARK', f'[{other}]')})(?:[{mark}]\d*)?"
    rf"|[{mark}]\d+){EXPONENT}$"
    for mark, other in [(".", ","), (",", ".")]
}
MAY_BE_THOUSANDS = r"^[+-]?[1-9]\d{0,2}\.\d{3}$"
CODE = rf"^(?:0\d+|\d{{{MAX_DIGITS + 1},}})$"
REWRITES = (
    (r"\p{Zs}+", " "),
    ("[−–]", "-"),
    ("’", "'"),
    (rf"^([(+-]?) ?{UNIT} ?", r"\1"),
    (rf" ?{UNIT}(\)?)$", r"\1"),
    (r"^\((.*)\)$", r"-\1"),
    (r"^([^-]+)-$", r"-\1"),
)


def plain_numbers(cells: Any) -> tuple[Floats, str] | None:
    """Read a column that a program wrote, at full speed, or give None if it needs care.

    The second result is "." if the column shows the decimal mark to be a point.
    """
    head = _gaps_nulled(cells[:HEAD])
    mark = _mark_in(head)
    if mark is None:
        return None
    kind = pa.float64() if mark else pa.int64()
    try:
        # A cast that fails is slow, so the head is tried first.
        head.cast(kind)
        has_gaps = head.null_count > cells[:HEAD].null_count
        numbers = (_gaps_nulled(cells) if has_gaps else cells).cast(kind)
    except pa.ArrowInvalid:
        return None
    values = np.asarray(numbers.to_numpy(zero_copy_only=False), np.float64)
    if np.isinf(values).any():
        return None
    if not mark:
        padded = pc.and_(pc.starts_with(cells, "0"), pc.greater(pc.binary_length(cells), 1))
        if pc.any(padded).as_py() or (np.abs(values) >= 10**MAX_DIGITS).any():
            return None
    return values, mark


def numbers_by_mark(words: Any) -> dict[str, Floats]:
    """Read each word with a decimal point and with a decimal comma; NaN where it cannot be."""
    if pc.any(pc.match_substring_regex(words, r"[^\d.,]")).as_py():
        # Full-width digits are plain ones, but a superscript or a fraction is not.
        is_plain = pc.invert(pc.match_substring_regex(words, r"\p{No}"))
        words = pc.if_else(is_plain, pc.utf8_normalize(words, "NFKC"), words)
        for pattern, replacement in REWRITES:
            words = pc.replace_substring_regex(words, pattern, replacement)
    return {mark: _numbers(words, mark) for mark in SPELLINGS}


def holds_codes(words: Any) -> bool:
    """Whether digits here would be damaged as numbers: leading zeros, or a long key."""
    has_fractions = pc.any(pc.match_substring_regex(words, r"^\d*[.,]\d+$")).as_py()
    return not has_fractions and bool(pc.any(pc.match_substring_regex(words, CODE)).as_py())


def units_in(words: Any) -> list[str]:
    units = pc.extract_regex(words, f"(?P<unit>{UNIT})").drop_null().field(0)
    return sorted(units.unique().to_pylist())


def _numbers(words: Any, mark: str) -> Floats:
    digits = pc.if_else(pc.match_substring_regex(words, SPELLINGS[mark]), words, None)
    for grouping in " '.,".replace(mark, ""):
        digits = pc.replace_substring(digits, grouping, "")
    numbers = pc.replace_substring(digits, mark, ".").cast(pa.float64())
    values = numbers.to_numpy(zero_copy_only=False)
    return np.where(np.isinf(values), np.nan, values)


def _mark_in(head: Any) -> str | None:
    """A point if some cell proves it, "" if none has one, and None if all may group thousands."""
    # A few cells nearly always settle it.
    for cell in head[:8].to_pylist():
        if cell and "." in cell and not re.fullmatch(MAY_BE_THOUSANDS, cell):
            return "."
    dotted = head.filter(pc.match_substring(head, "."))
    if not len(dotted):
        return ""
    return None if pc.all(pc.match_substring_regex(dotted, MAY_BE_THOUSANDS)).as_py() else "."


def _gaps_nulled(cells: Any) -> Any:
    is_gap = pc.is_in(cells, options=USUAL_GAPS)
    return pc.if_else(is_gap, None, cells) if pc.any(is_gap).as_py() else cells
