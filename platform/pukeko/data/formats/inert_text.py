"""Text that a spreadsheet would run as a formula stands in delimited files behind an apostrophe."""

from typing import Any

import pyarrow.compute as pc

# Labels such as -1, + or +ve call nothing, and other programs need them as they are. Apostrophes
# that a cell has already are part of the pattern, so that reading undoes writing exactly.
RUNNABLE = r"('*\s*(?:=[\s\S]|[-+@][\s\S]*[(|]))"


def made_inert(words: Any) -> Any:
    return pc.replace_substring_regex(words, f"^{RUNNABLE}", r"'\1", max_replacements=1)


def as_typed(words: Any) -> Any:
    if not pc.any(pc.starts_with(words, "'")).as_py():
        return words
    return pc.replace_substring_regex(words, f"^'{RUNNABLE}", r"\1", max_replacements=1)
