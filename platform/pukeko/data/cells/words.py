"""Labels as people spell them, and the words that stand for no value."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pukeko.core.errors import listed
from pukeko.core.monitor import note
from pukeko.data.arrays import Flags, Ints
from pukeko.data.column import Column
from pukeko.data.labels import folded

# Missing in any column. "None" and "-" are left out, as they are often real labels.
GAPS = frozenset(["", "?", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "(null)", r"\n"])
SPREADSHEET_ERRORS = ["#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"]
# Missing among numbers and dates. Accountants write a dash for 0, so that gets a note.
DASHES = ("-", "--", "–", "—")
NUMBER_GAPS = pa.array([*GAPS, *SPREADSHEET_ERRORS, "none", "nat", ".", *DASHES])
REGIONS = frozenset(["EU", "EMEA", "APAC", "LATAM"])


def trimmed(words: Any) -> Any:
    return pc.utf8_trim(pc.utf8_trim_whitespace(words), "\u200b\ufeff")


def number_gaps(words: Any) -> Flags:
    return np.asarray(pc.is_in(pc.utf8_lower(words), NUMBER_GAPS))


def labels_from(name: str, codes: Ints, words: list[str], known: Collection[str] = ()) -> Column:
    """Make a nominal column of trimmed words. `known` labels are taken exactly as they are."""
    real = set(known) or _real_despite_spelling(name, words)
    found = [w if w in real or w.casefold() not in GAPS else None for w in words]
    if gaps := {word for word, label in zip(words, found) if not label} - {"", "?"}:
        note(f"In {name!r}, {listed(sorted(gaps))} is taken as missing.")
    if not known:
        found = _merged(name, found, np.bincount(codes + 1, minlength=len(words) + 1)[1:])
    return Column.gathered(name, codes, found)


def _real_despite_spelling(name: str, words: list[str]) -> set[str]:
    """NA is Namibia among country codes, and North America among regions."""
    others = {word for word in words if word.casefold() not in GAPS}
    countries = all(re.fullmatch("[A-Z]{2}", word) for word in others) and others - {"SI", "NO"}
    if "NA" in words and (countries or others & REGIONS):
        note(f"In {name!r}, 'NA' is taken as a label, since the others look like places.")
        return {"NA"}
    return set()


def _merged(name: str, labels: list[str | None], counts: Ints) -> list[str | None]:
    """Give labels that differ only in case, spaces or Unicode form their commonest spelling."""
    uses: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for label, count in zip(labels, counts.tolist()):
        if label:
            uses[folded(label)][label] += count
    chosen: dict[str, str] = {}
    merges = []
    for spellings in uses.values():
        best = max(spellings, key=lambda spelling: (spellings[spelling], spelling))
        chosen |= dict.fromkeys(spellings, unicodedata.normalize("NFC", best))
        if len(spellings) > 1:
            merges.append(f"{listed(sorted(spellings.keys() - {best}))} into {best!r}")
    if merges:
        more = f" and {len(merges) - 5:,} more" if len(merges) > 5 else ""
        note(f"In {name!r}, merged {'; '.join(merges[:5])}{more}.")
    return [label and chosen[label] for label in labels]
