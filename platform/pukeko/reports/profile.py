"""What each column of a table holds."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pukeko.core.display import amount, percent
from pukeko.core.errors import counted
from pukeko.core.threads import map_columns
from pukeko.data.arrays import Floats
from pukeko.data.column import Column
from pukeko.data.frames import moment_text
from pukeko.data.schema import Kind
from pukeko.data.table import Table
from pukeko.reports.document import Block, Grid, Heading, Paragraph
from pukeko.reports.report import Report, count
from pukeko.toolkit.hazards import hazards_in

LABELS_SHOWN, LABELS_LISTED = 3, 100


@dataclass(frozen=True, repr=False)
class Profile(Report):
    table: Table
    notes: Sequence[str] = ()

    @functools.cached_property
    def columns(self) -> list[dict[str, Any]]:
        table = self.table
        return map_columns(lambda c: statistics(c, table.weights), table.columns, len(table))

    def remarks(self) -> list[str]:
        return [*self.warnings, *self.notes]

    @functools.cached_property
    def warnings(self) -> list[str]:
        return list(hazards_in(self.table))

    def _data(self) -> Any:
        return {
            "rows": len(self.table),
            "target": self.table.target.name,
            "positive": self.table.positive,
            "columns": self.columns,
            "warnings": self.warnings,
            "notes": self.notes,
        }

    def blocks(self) -> Iterator[Block]:
        table = self.table
        size = f"{counted(len(table), 'row')}, {counted(len(table.columns), 'column')}"
        weight = f", total weight {amount(table.weights.sum())}" * bool((table.weights != 1).any())
        yield Paragraph(f"{table.name}: {size}{weight}.")
        rows = [
            [c["name"], c["type"], c["role"], f"{c['missing']:,}", f"{c['distinct']:,}", _gist(c)]
            for c in self.columns
        ]
        yield Grid(["Column", "Type", "Role", "Missing", "Distinct", "Values"], rows, "<<<>><")
        if titled := [[c["name"], c["title"]] for c in self.columns if c.get("title")]:
            yield Grid(["Column", "Title"], titled, "<")
        weights = table.class_weights() if table.classes else np.zeros(0)
        if weights.any() and len(weights) <= LABELS_LISTED:
            yield Heading(table.target.name)
            rows = [
                [label, amount(own), percent(own / weights.sum())]
                for label, own in zip(table.classes, weights)
            ]
            yield Grid(["Class", "Rows", "Share"], rows)
        if self.warnings:
            yield Heading("Warnings")
            yield from map(Paragraph, self.warnings)


def column_blocks(column: Column, weights: Floats) -> Iterator[Block]:
    own = statistics(column, weights)
    counts = f"{own['missing']:,} missing, {own['distinct']:,} distinct"
    parts = [own.get("title"), counts, None if "labels" in own else _gist(own)]
    if "deviation" in own:
        parts.append(f"deviation {own['deviation']:.6g}")
    yield Paragraph(f"{column.name}: {', '.join(filter(None, parts))}.")


def statistics(column: Column, weights: Floats) -> dict[str, Any]:
    """Counts are of rows. Means, deviations and the counts of labels are weighted."""
    missing = column.missing
    found: dict[str, Any] = {"name": column.name, "type": column.kind, "role": column.role}
    found["missing"] = missing.sum()
    codebook = column.field.codebook
    if codebook.title or codebook.missing:
        found |= {"title": codebook.title, "missing_codes": codebook.missing}
    if column.kind is Kind.TEXT:
        return found | {"distinct": len(column.values.drop_null().unique())}
    ranks, distinct = column.ranks()
    present = np.flatnonzero(np.bincount(ranks + 1, minlength=1)[1:])
    values, uses = distinct[present], np.bincount(ranks + 1, weights, 1)[1:][present]
    more: dict[str, Any] = {"distinct": len(present)}
    if column.kind.has_labels:
        commonest = np.argsort(-uses, kind="stable")[:LABELS_LISTED]
        more["labels"] = {column.labels[present[at]]: count(uses[at]) for at in commonest}
    elif not uses.any():
        more |= {"mean": None} if column.kind is Kind.NUMERIC else {}
    elif column.kind is Kind.DATE:
        more |= {"min": moment_text(values[0]), "max": moment_text(values[-1])}
    else:
        more |= _numeric_statistics(values, uses)
    return found | more


def _numeric_statistics(values: Floats, uses: Floats) -> dict[str, Any]:
    total, running = uses.sum(), np.cumsum(uses)
    mean = np.average(values, weights=uses)
    with np.errstate(over="ignore"):
        squares = ((values - mean) ** 2 * uses).sum()
    middle = [np.searchsorted(running, running[-1] / 2, side) for side in ("left", "right")]  # type: ignore[call-overload]
    return {
        "mean": mean,
        "deviation": np.sqrt(squares / (total - 1)) if total > 1 else np.nan,
        "min": values[0],
        "median": values[middle].mean(),
        "max": values[-1],
    }


def _gist(column: dict[str, Any]) -> str:
    if labels := column.get("labels"):
        shown = [f"{label} ({amount(n)})" for label, n in list(labels.items())[:LABELS_SHOWN]]
        return ", ".join(shown) + ", ..." * (len(labels) > LABELS_SHOWN)
    if "deviation" in column:
        low, high, mean, median = (f"{column[key]:.6g}" for key in ("min", "max", "mean", "median"))
        return f"{low} to {high}, mean {mean}, median {median}"
    return f"{column['min']} to {column['max']}" if "min" in column else ""
