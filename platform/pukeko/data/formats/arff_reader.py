"""Reading the rows of an ARFF file: through Arrow where they are plain, else word by word."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pukeko.core.errors import DataError, counted, suggestion
from pukeko.core.monitor import check_cancelled
from pukeko.data.arrays import Floats
from pukeko.data.cells.arrow import encoded
from pukeko.data.column import recoded
from pukeko.data.formats import arff_syntax as syntax
from pukeko.data.formats.arff_syntax import MISSING, Attribute
from pukeko.data.formats.csv_reader import parse_with_arrow
from pukeko.data.formats.decoding import as_utf8
from pukeko.data.reading import Reading, Sheet, Source, check_cells

# What a sparse row leaves out: zero, or the first label.
OMITTED = ""


class _BadValue(Exception):
    def __init__(self, row: int, trouble: str) -> None:
        super().__init__(trouble)
        self.row = row


def read(source: Source, reading: Reading) -> Sheet:
    return next(read_pieces(iter([source]), reading))


def read_pieces(sources: Iterator[Source], reading: Reading) -> Iterator[Sheet]:
    """Read the consecutive parts of one file. The first holds the header."""
    attributes, n_lines = None, 0
    for source in sources:
        (text, encoding), start = as_utf8(source, reading), 0
        if attributes is None:
            if not (marker := syntax.DATA_LINE.search(text)):
                raise DataError(f"{source.name} is not an ARFF file: it has no @data line.")
            attributes = syntax.read_header(text[: marker.start()].decode(), source.name)
            start = marker.end()
        cells, weights = _plain_rows(pa.py_buffer(text)[start:], attributes), None
        if cells is None:
            first_line = n_lines + len(syntax.LINE_END.split(text[:start].decode()))
            lines = syntax.LINE_END.split(text[start:].decode())
            cells, weights = _any_rows(lines, first_line, attributes, source.name)
        if start or len(cells[0]):
            names = [attribute.name for attribute in attributes]
            yield Sheet(names, cells, weights=weights, reading=replace(reading, encoding=encoding))
        n_lines += text.count(b"\n")


def _plain_rows(body: Any, attributes: list[Attribute]) -> list[Any] | None:
    """Cut at every comma. That is right if each piece proves to be one whole value."""
    words = pa.dictionary(pa.int32(), pa.string())
    try:
        columns = parse_with_arrow(
            body,
            [pa.float64() if attribute.type == "numeric" else words for attribute in attributes],
            [MISSING, f" {MISSING}", f"{MISSING} "],
            quote_char=False,
            invalid_row_handler=lambda row: "skip" if row.text.lstrip()[:1] in "%" else "error",
        )
        return [_converted(column, attribute) for column, attribute in zip(columns, attributes)]
    except (pa.ArrowInvalid, _BadValue):
        return None


def _any_rows(
    lines: list[str], first_line: int, attributes: list[Attribute], name: str
) -> tuple[list[Any], Floats]:
    width = len(attributes)
    check_cells(name, len(lines) * width)
    # Each distinct word is numbered, so that the cells of sparse rows cost no Python objects.
    vocabulary = _Vocabulary({OMITTED: 0})
    grid = np.zeros((len(lines), width), np.int32)
    weights: list[float] = []
    line_numbers = []
    for number, line in enumerate(lines, start=first_line):
        if not number % 10_000:
            check_cancelled()
        try:
            if words := syntax.tokens(line):
                columns, values, weight = _row(words, width)
                grid[len(weights), columns] = list(map(vocabulary.__getitem__, values))
                weights.append(weight)
                line_numbers.append(number)
        except DataError as error:
            raise syntax.at_line(number, name, error) from None
    spellings = pa.array(list(vocabulary), pa.string())
    cells = []
    try:
        for column, attribute in zip(grid[: len(weights)].T, attributes):
            codes, used = encoded(pa.array(column))
            words = pa.DictionaryArray.from_arrays(codes, spellings.take(used))
            cells.append(_converted(words, attribute, sparse=True))
    except _BadValue as error:
        raise syntax.at_line(line_numbers[error.row], name, error) from None
    return cells, np.array(weights)


class _Vocabulary(dict[str, int]):
    def __missing__(self, word: str) -> int:
        self[word] = len(self)
        return self[word]


def _row(words: list[str], width: int) -> tuple[Any, list[str], float]:
    """Give the columns that a row fills, their values, and the row's weight."""
    weight = 1.0
    if len(words) > 3 and words[-3] == "{" and words[-1] == "}":
        try:
            weight = float(words[-2])
        except ValueError:
            weight = math.nan
        if not 0 <= weight < math.inf:
            raise DataError(f"a weight must be a number of 0 or more, not {words[-2]!r}")
        words = words[:-3]
    if words[0] != "{":
        if len(words) != width:
            found, declared = counted(len(words), "value"), counted(width, "attribute")
            raise DataError(f"there are {found}, but the header declares {declared}")
        return slice(None), words, weight
    indices = words[1:-1:2]
    if words[-1] != "}" or len(words) % 2 or not all(map(str.isdecimal, indices)):
        raise DataError("a sparse row must look like {0 value, 3 value}")
    columns = [int(index) for index in indices if len(index) < 10]
    if len(set(columns)) < len(indices) or max(columns, default=0) >= width:
        raise DataError(f"a sparse row must name attributes from 0 to {width - 1}, once each")
    return columns, words[2:-1:2], weight


def _converted(cells: Any, attribute: Attribute, *, sparse: bool = False) -> Any:
    """Turn a column of words, still in their quotes, into the attribute's type."""
    if pa.types.is_floating(cells.type):
        return cells
    codes, distinct = encoded(cells)
    index = {label: code for code, label in enumerate(attribute.labels)}
    values = []
    for code, word in enumerate(distinct.to_pylist()):
        try:
            omitted = sparse and word == OMITTED
            values.append(_omitted(attribute) if omitted else _value(word, attribute, index))
        except DataError as error:
            raise _BadValue(int(np.argmax(codes == code)), str(error)) from None
    if attribute.type == "nominal":
        codes = recoded(codes, [-1 if value is None else value for value in values])
        labels = pa.array(attribute.labels, pa.string())
        return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), labels)
    kinds = {"numeric": pa.float64(), "string": pa.string(), "date": pa.timestamp("us", "UTC")}
    return pc.take(pa.array(values, kinds[attribute.type]), pa.array(codes, mask=codes < 0))


def _omitted(attribute: Attribute) -> Any:
    has_zero = attribute.type in ("numeric", "date") or attribute.labels
    return 0 if has_zero else None


def _value(word: str, attribute: Attribute, index: dict[str, int]) -> Any:
    whole = syntax.VALUE.fullmatch(word)
    if not whole:
        raise DataError(f"{word!r} is no value for {attribute.name!r}")
    if whole[1] == MISSING:
        return None
    text = syntax.unquoted(whole[1])
    try:
        match attribute.type:
            case "nominal":
                return index[text]
            case "numeric":
                return float(text.replace("_", "!"))
            case "date":
                moment = datetime.strptime(text, attribute.date_format)
                return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    except KeyError:
        hint = suggestion(text, attribute.labels)
        raise DataError(f"{text!r} is not a label of {attribute.name!r}. {hint}") from None
    except (ValueError, re.error):
        expected = "a number" if attribute.type == "numeric" else "a date in the declared pattern"
        raise DataError(f"{attribute.name!r} must be {expected}, not {text!r}") from None
    return text
