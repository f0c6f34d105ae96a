"""From a file's bytes to UTF-8."""

import charset_normalizer

from pukeko.core.errors import DataError
from pukeko.core.monitor import note
from pukeko.data.reading import Reading, Source

UNICODE = ("utf_8", "utf_16")


def as_utf8(source: Source, reading: Reading) -> tuple[bytes, str | None]:
    """Give the text as UTF-8, and its encoding if that is one to remember."""
    # Left to choose among all code pages, the library misreads short Western files.
    usual = [*UNICODE, source.precedent.encoding or "cp1252"]
    possible = charset_normalizer.from_bytes(
        source.content,
        cp_isolation=[reading.encoding] if reading.encoding else usual,
        threshold=float("inf"),
        preemptive_behaviour=False,
    )
    # Bytes that are valid Unicode are that, however the library ranks their other readings.
    best = min(possible, key=lambda match: match.encoding not in UNICODE, default=None)
    text = "\0" if best is None else str(best)
    if best is None or "\0" in text:
        expected = reading.encoding or "UTF-8, UTF-16 or Windows-1252"
        raise DataError(
            f"{source.name} is not text in {expected}. If it is text, name its --encoding."
        )
    if best.encoding not in UNICODE and not reading.encoding:
        note(f"The text is read as {best.encoding}. If letters look wrong, name its encoding.")
    return text.removeprefix("\ufeff").encode(), None if best.encoding in UNICODE else best.encoding
