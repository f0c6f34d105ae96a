"""What is known of a table before the steps that make it have run."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from pukeko.core.errors import SpecError
from pukeko.core.monitor import collected_notes
from pukeko.data.table import Table
from pukeko.roles.building import build
from pukeko.roles.component import Component
from pukeko.roles.pipeline import steps_of


@dataclass(frozen=True)
class Sketch:
    # The rows as they were read, if that is known, and the filters that they are to go through.
    table: Table | None = None
    filters: tuple[Any, ...] = ()
    # A step that has learned from the classes of these rows, and the spec that did.
    seen_by: tuple[str, str] | None = None
    # The step that read the rows, then each part of a split that they are in.
    source: tuple[str, ...] = ()

    def overlaps(self, other: "Sketch") -> bool:
        return bool(self.source and other.source) and all(
            a == b for a, b in zip(self.source, other.source)
        )

    def after(self, spec: Component, step: str = "") -> "Sketch":
        """Check the columns that a spec names, and give the table as the spec would leave it."""
        sketch = self
        for part in steps_of(spec):
            sketch = sketch.having(part.columns_named())
            for inner in part.parts().values():
                sketch.after(inner)
            if part.heeds_target:
                # Such a step adds no column, so leaving it out can hide no name.
                sketch = replace(sketch, seen_by=sketch.seen_by or (step, str(spec)))
            else:
                sketch = replace(sketch, filters=(*sketch.filters, part))
        return sketch

    def having(self, names: Iterable[str]) -> "Sketch":
        """Raise unless it will have these columns. Filters are fitted only when that is asked."""
        table = self.table
        if table is None or not (names := list(names)):
            return self
        with collected_notes():
            for own in self.filters:
                table = build(own).prepare(table)
        for name in names:
            table[name]
        return replace(self, table=table, filters=())

    def refuse_leak(self, doing: str) -> None:
        if self.seen_by:
            step, spec = self.seen_by
            raise SpecError(
                f"It would {doing} rows whose classes the step {step!r} has already seen, which "
                f"flatters any model. Use the table from before that step, and put its spec in the "
                f'models, as in "{spec} | c45". If the leak is meant, add leak = true.'
            )
