"""What the workbench's verbs return: something to print, or to take the figures from."""

import json
import math
from collections.abc import Iterable, Sequence
from typing import Any

from pukeko.reports.document import Block, Paragraph
from pukeko.reports.text import as_text


class Report:
    notes: Sequence[str] = ()

    def blocks(self) -> Iterable[Block]:
        raise NotImplementedError

    def page_blocks(self) -> Iterable[Block]:
        """For a page, which has room for plots and more."""
        return self.blocks()

    def _data(self) -> Any:
        raise NotImplementedError

    def data(self) -> Any:
        """The figures as lists and dicts, as `--json` prints them. What is undefined is None."""
        return _plain(self._data())

    def to_json(self) -> str:
        return json.dumps(self.data(), indent=2)

    def __repr__(self) -> str:
        return as_text([*self.blocks(), *(Paragraph(f"Note: {note}") for note in self.notes)])


def count(weight: float) -> float:
    """A sum of weights, which JSON should show as a whole number where it is one."""
    return int(weight) if float(weight).is_integer() else float(weight)


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    match value:
        case dict():
            return {str(key): _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case float():
            return value if math.isfinite(value) else None
        case None | int():
            return value
    return str(value)
