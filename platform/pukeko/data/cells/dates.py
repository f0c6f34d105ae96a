"""Dates as people spell them."""

import contextlib
import re
from datetime import UTC, datetime
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pukeko.data.arrays import Floats
from pukeko.data.cells.arrow import encoded
from pukeko.data.reading import DAY_FIRST, MONTH_FIRST

MOMENT = (
    r"(?i)^(?P<day>\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/]\d\d?[-/]\d\d(?:\d\d)?"
    r"|\d\d?\.\d\d?\.\d{4}|\d\d\.\d\d\.\d\d"
    r"|\d\d?[- ]?[a-z]{3,9}\.?,?[- ]?\d\d(?:\d\d)?|[a-z]{3,9}\.? \d\d?,? \d{4})"
    r"(?:[T, ]+(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?"
    r" ?(?P<half>[AP]M)? ?(?:Z|UTC|(?P<sign>[+-])(?P<hours>\d\d):?(?P<minutes>\d\d)?)?)?$"
)
SHORT_FORMS = (
    (r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3"),
    (r"^((?:19|20)\d\d)[-/]?(\d\d)$", r"\1-\2-01"),
    (r"^(\d\d?)[-/](\d{4})$", r"\2-\1-01"),
    (r"^([A-Za-z]{3,9})[- ](\d{4})$", r"1 \1 \2"),
)
MONTHS = "january february march april may june july august september october november december"
# Two-digit years below this are taken as 20xx, as spreadsheets do.
CENTURY_PIVOT = 30


def spelt_out(words: Any) -> Any:
    """For a column that must hold dates: 20210807, and months such as 2021-08 or Jan-2021."""
    for pattern, replacement in SHORT_FORMS:
        words = pc.replace_substring_regex(words, pattern, replacement)
    return words


def seconds_by_order(words: Any) -> dict[str, Floats]:
    """Read each word day-first and month-first, as seconds since 1970; NaN where it cannot be."""
    parts = pc.extract_regex(words, MOMENT)
    day_codes, days = encoded(pc.struct_field(parts, "day"))
    time_of_day = _time_of_day(parts) if len(days) else 0.0
    return {
        order: np.array([*(_midnight(day, order) for day in days.to_pylist()), np.nan])[day_codes]
        + time_of_day
        for order in (DAY_FIRST, MONTH_FIRST)
    }


def _midnight(text: str, order: str) -> float:
    first, second, third = re.findall(r"\d+|[a-z]+", text.lower())
    if first.isdigit() and len(first) == 4:
        year, month, day = first, second, third
    elif first.isalpha():
        month, day, year = first, second, third
    elif second.isalpha() or order == DAY_FIRST:
        day, month, year = first, second, third
    else:
        month, day, year = first, second, third
    named = (n for n, name in enumerate(MONTHS.split(), start=1) if name.startswith(month))
    century = 0 if len(year) == 4 else 2000 if int(year) < CENTURY_PIVOT else 1900
    with contextlib.suppress(ValueError):
        number = int(month) if month.isdigit() else next(named, 0)
        return datetime(century + int(year), number, int(day), tzinfo=UTC).timestamp()
    return np.nan


def _time_of_day(parts: Any) -> Floats:
    def number(name: str) -> Floats:
        digits = pc.utf8_lpad(pc.struct_field(parts, name).fill_null(""), 1, "0")
        return digits.cast(pa.float64()).to_numpy()

    def says(name: str, word: str) -> Any:
        return np.asarray(pc.equal(pc.utf8_upper(pc.struct_field(parts, name).fill_null("")), word))

    hour, afternoon = number("hour"), says("half", "PM")
    hour = np.where(afternoon | says("half", "AM"), hour % 12 + 12 * afternoon, hour)
    zone = np.where(says("sign", "-"), -1, 1) * (number("hours") * 60 + number("minutes"))
    return (hour * 60 + number("minute") - zone) * 60 + number("second")
