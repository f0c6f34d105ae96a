"""Small summaries of a table, for a screen."""

from collections.abc import Sequence

import numpy as np

from pukeko.core.display import amount
from pukeko.core.errors import counted
from pukeko.core.monitor import collected_notes
from pukeko.data.arrays import Floats, Ints
from pukeko.data.column import Column
from pukeko.data.frames import moment_text
from pukeko.data.schema import Kind
from pukeko.data.table import Table
from pukeko.reports.document import Bars, Plot
from pukeko.toolkit.binning import bin_labels, bins_of
from pukeko.toolkit.quantiles import Distribution
from pukeko.workbench.preparing import transform

MOST_BARS, BINS, MOST_CLASSES, MOST_DOTS, ROWS_PREVIEWED = 30, 12, 7, 1500, 5000


def histogram(table: Table, name: str) -> Bars:
    codes, bars = _bars(table[name], table.weights)
    y, classes = _colours(table)
    cells = np.where(codes < 0, len(bars), codes) * len(classes) + y
    weights = np.bincount(cells, table.weights, (len(bars) + 1) * len(classes)).reshape(
        -1, len(classes)
    )
    return (
        Bars([*bars, "(missing)"], classes, weights)
        if weights[-1].any()
        else Bars(bars, classes, weights[:-1])
    )


def scatter(table: Table, x: str, y: str) -> Plot:
    """Of a sample of the rows. Labels stand at 1, 2 and so on, shaken apart."""
    rows, rng = table.sample(MOST_DOTS), table.rng()
    places, titles = [], []
    for column in (rows[x], rows[y]):
        is_labelled = column.kind.has_labels
        places.append(column.numbers + (1 + rng.uniform(-0.3, 0.3, len(rows))) * is_labelled)
        key = ", ".join(f"{n} {label}" for n, label in enumerate(column.labels[:BINS], start=1))
        titles.append(f"{column.name} ({key})" if is_labelled else column.name)
    codes, classes = _colours(rows)
    series = {
        label: (places[0][codes == at], places[1][codes == at]) for at, label in enumerate(classes)
    }
    return Plot("", titles[0], titles[1], series, dots=True)


def cells_of(column: Column) -> list[str]:
    """As text, with nothing for a missing value."""
    if column.kind is Kind.TEXT:
        return [cell or "" for cell in column.values.to_pylist()]
    if column.kind.has_labels:
        return [column.labels[code] if code >= 0 else "" for code in column.values.tolist()]
    write = (
        moment_text
        if column.kind is Kind.DATE
        else lambda v: f"{v:.{15 if v.is_integer() else 7}g}"
    )
    return ["" if np.isnan(value) else write(value) for value in column.values.tolist()]


def gist(table: Table) -> str:
    size = f"{counted(len(table), 'row')}, {counted(len(table.inputs), 'input')}"
    if not 0 < len(table.classes) <= MOST_CLASSES:
        return size
    sizes = (f"{label} {amount(n)}" for label, n in zip(table.classes, table.class_weights()))
    return f"{size}: {', '.join(sizes)}"


def preview(table: Table, recipe: Sequence[str], step: int) -> tuple[Table, Table]:
    """A sample of the rows before one step of a recipe, and after it."""
    table = table.sample(ROWS_PREVIEWED)
    with collected_notes():
        before = transform(table, " | ".join(recipe[:step])) if step else table
        return before, transform(table, " | ".join(recipe[: step + 1])) if recipe[step:] else before


def _colours(table: Table) -> tuple[Ints, list[str]]:
    if not table.classes:
        return np.zeros(len(table), np.intp), ["rows"]
    codes, classes = _commonest(table.y, table.classes, table.weights, MOST_CLASSES)
    return (
        (np.where(codes < 0, len(classes), codes), [*classes, "(missing)"])
        if (codes < 0).any()
        else (codes, classes)
    )


def _commonest(
    codes: Ints, labels: Sequence[str], weights: Floats, most: int
) -> tuple[Ints, list[str]]:
    if len(labels) <= most:
        return codes, list(labels)
    kept = np.argsort(-np.bincount(codes + 1, weights, len(labels) + 1)[1:], kind="stable")[
        : most - 1
    ]
    lookup = np.append(np.full(len(labels), most - 1), -1)
    lookup[kept] = np.arange(most - 1)
    return lookup[codes], [*(labels[at] for at in kept), "(others)"]


def _bars(column: Column, weights: Floats) -> tuple[Ints, list[str]]:
    if column.kind is Kind.TEXT:
        return -column.missing.astype(np.intp), ["(text)"]
    if column.kind.has_labels:
        return _commonest(column.values, column.labels, weights, MOST_BARS)
    own = Distribution.of(column, weights)
    if len(own) <= BINS:
        codes = bins_of(column, own.values[:-1]) if len(own) else np.full(len(column), -1)
        return codes, cells_of(Column.of(column.field, own.values))
    # Round steps over the bulk of the values, so that a far outlier does not flatten the rest.
    low, high = (
        own.quantiles(0.005, 0.995) if np.ptp(own.quantiles(0.005, 0.995)) else own.values[[0, -1]]
    )
    unit = 86_400 if column.kind is Kind.DATE else 1
    rough = (high - low) / BINS / unit
    steps = 10 ** np.floor(np.log10(rough)) * np.array([1, 2, 5, 10])
    step = unit * steps[steps >= rough * (1 - 1e-9)][0]
    cuts = np.arange(np.floor(low / step) + 1, np.ceil(high / step)) * step
    return bins_of(column, cuts), bin_labels(cuts, column.kind)
