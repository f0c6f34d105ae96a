"""ARFF's words and header."""

import re
from dataclasses import dataclass, field
from typing import Literal

from pukeko.core.errors import DataError, listed

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
BARE = r"""[^\s,{}%'"][^\s,{}%]*"""
VALUE = re.compile(rf"\s*({QUOTED}|{BARE})\s*")
# Commas count as white space, as they do for Weka. A lone quote is one that is never closed.
TOKEN = re.compile(rf"""{QUOTED}|{BARE}|[{{}}'"]|%.*""")
ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[0-3][0-7]{2}|.)")
ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}
DATA_LINE = re.compile(rb"(?:^|[\r\n])[ \t]*@data\b[^\r\n]*", re.IGNORECASE)
LINE_END = re.compile(r"\r\n|\r|\n")
MISSING = "?"
ISO_DATE = "yyyy-MM-dd'T'HH:mm:ss"
DATE_LETTERS = {
    "yyyy": "%Y",
    "yyy": "%Y",
    "yy": "%y",
    "y": "%Y",
    "MMMM": "%B",
    "MMM": "%b",
    "MM": "%m",
    "M": "%m",
    "dd": "%d",
    "d": "%d",
    "DDD": "%j",
    "D": "%j",
    "EEEE": "%A",
    "EEE": "%a",
    "E": "%a",
    "HH": "%H",
    "H": "%H",
    "hh": "%I",
    "h": "%I",
    "a": "%p",
    "aa": "%p",
    "mm": "%M",
    "m": "%M",
    "ss": "%S",
    "s": "%S",
    "SSS": "%f",
    "Z": "%z",
    "X": "%z",
    "XX": "%z",
    "XXX": "%z",
    "z": "%Z",
    "zzz": "%Z",
}


@dataclass(frozen=True)
class Attribute:
    name: str
    type: Literal["numeric", "nominal", "string", "date"]
    labels: list[str] = field(default_factory=list)
    # For `strptime`.
    date_format: str = ""


def tokens(line: str) -> list[str]:
    """Cut a line into words, with their quotes, and braces. A comment is dropped."""
    found = TOKEN.findall(line)
    if found and found[-1][0] == "%":
        found.pop()
    if "'" in found or '"' in found:
        raise DataError("a quote is never closed")
    return found


def unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return ESCAPE.sub(_unescaped, token[1:-1]) if "\\" in token else token[1:-1]


def quoted(text: str) -> str:
    """Spell a name or a label so that any ARFF reader gets it back."""
    if text != MISSING and re.fullmatch(r"""[^\s,{}%'"\\@\x00-\x1f]+""", text):
        return text
    for letter, character in {"\\": "\\", "'": "'", **ESCAPED}.items():
        text = text.replace(character, f"\\{letter}")
    return f"'{text}'"


def read_header(header: str, name: str) -> list[Attribute]:
    attributes = []
    # A list of labels may run over several lines, so words are gathered up to the next keyword.
    declarations: list[tuple[int, list[str]]] = []
    number = 0
    try:
        for number, line in enumerate(LINE_END.split(header), start=1):
            words = tokens(line)
            if words and (words[0][0] == "@" or not declarations):
                declarations.append((number, words))
            elif words:
                declarations[-1][1].extend(words)
        for number, (keyword, *words) in declarations:  # noqa: B007 (the handler names the line)
            if keyword.lower() == "@attribute":
                attributes.append(_attribute(words))
            elif keyword.lower() != "@relation":
                raise DataError(f"expected @relation, @attribute or @data, not {keyword!r}")
    except DataError as error:
        raise at_line(number, name, error) from None
    if not attributes:
        raise DataError(f"{name} declares no @attribute.")
    return attributes


def at_line(number: int, name: str, trouble: object) -> DataError:
    return DataError(
        f"Line {number} of {name}: {str(trouble).removesuffix('.')}.".replace("?.", "?")
    )


def _attribute(words: list[str]) -> Attribute:
    if len(words) < 2:
        raise DataError("an @attribute needs a name and a type")
    name, kind, rest = unquoted(words[0]), words[1].lower(), words[2:]
    if kind == "{":
        if "}" not in rest:
            raise DataError(f"the labels of {name!r} lack their closing brace")
        labels = [unquoted(word) for word in rest[: rest.index("}")]]
        if len(set(labels)) < len(labels):
            repeated = sorted({label for label in labels if labels.count(label) > 1})
            raise DataError(f"{name!r} lists {listed(repeated)} twice. Quote labels with spaces")
        return Attribute(name, "nominal", labels)
    if kind.partition("[")[0] in ("numeric", "real", "integer"):
        return Attribute(name, "numeric")
    if kind == "string":
        return Attribute(name, "string")
    if kind == "date":
        pattern = " ".join(map(unquoted, rest)) or ISO_DATE
        return Attribute(name, "date", date_format=_strptime_format(pattern))
    if kind == "relational":
        raise DataError(f"{name!r} is relational, and a table cannot hold rows within rows")
    raise DataError(
        f"{name!r} has the unknown type {words[1]!r}. Types are numeric, string, date and "
        "{labels}; a name with spaces needs quotes"
    )


def _strptime_format(java_pattern: str) -> str:
    def translated(piece: re.Match[str]) -> str:
        if piece[1] is None:
            return (piece[0].strip("'") or "'").replace("%", "%%")
        if piece[0] not in DATE_LETTERS:
            raise DataError(f"the date pattern {java_pattern!r} has the unknown part {piece[0]!r}")
        return DATE_LETTERS[piece[0]]

    return re.sub(r"'[^']*'|([A-Za-z])\1*|%", translated, java_pattern)


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    if len(code) == 1:
        return ESCAPED.get(code, code)
    character = chr(int(code[1:], 16) if code[0] == "u" else int(code, 8))
    return "\ufffd" if "\ud800" <= character <= "\udfff" else character
