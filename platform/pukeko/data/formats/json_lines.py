"""JSON with an object for each row: one to a line, or all in a list."""

import contextlib
import itertools
import json
import operator
from dataclasses import replace
from typing import Any

from pukeko.core.errors import DataError
from pukeko.data.cells.values import cells_from
from pukeko.data.formats.decoding import as_utf8
from pukeko.data.reading import Reading, Sheet, Source, check_cells


def read(source: Source, reading: Reading) -> Sheet:
    text, encoding = as_utf8(source, reading)
    try:
        rows = json.loads(text) if text.lstrip().startswith(b"[") else _lines(text, source.name)
        if not all(type(row) is dict for row in rows):
            raise DataError(f'Each row of {source.name} must be an object, such as {{"age": 30}}.')
        names = _names(rows)
        check_cells(source.name, len(rows) * len(names))
        blank = dict.fromkeys(names)
        rows = [row if len(row) == len(blank) else blank | row for row in rows]
        cells = [cells_from(list(map(operator.itemgetter(name), rows))) for name in names]
    except DataError:
        raise
    except (ValueError, RecursionError) as error:
        raise DataError(f"{source.name} is not valid JSON: {error}.") from None
    return Sheet(names, cells, typed=False, reading=replace(reading, encoding=encoding))


def _names(rows: list[dict[str, Any]]) -> list[str]:
    """A key that the first rows lack takes its place among the others, and not the target's."""
    following: dict[str | None, str | None] = {None: None}
    for keys in dict.fromkeys(map(tuple, rows)):
        for before, key in itertools.pairwise([None, *keys]):
            if key not in following:
                following[key], following[before] = following[before], key
    names, name = [], following[None]
    while name is not None:
        names.append(name)
        name = following[name]
    return names


def _lines(text: bytes, name: str) -> list[Any]:
    lines = text.splitlines()
    filled = [line for line in lines if line.strip()]
    # One call is several times quicker than one for each line, which only names a fault.
    with contextlib.suppress(ValueError):
        if len(rows := json.loads(b"[%b]" % b",".join(filled))) == len(filled):
            return rows
    for number, line in enumerate(lines, start=1):
        try:
            json.loads(line.strip() or b"0")
        except json.JSONDecodeError as error:
            raise DataError(
                f"Line {number} of {name} is not one JSON object: {error.msg}."
            ) from None
    raise ValueError("its lines run into each other")
