"""What in a table would spoil a model, or flatter it."""

import hashlib
from collections.abc import Iterator

import numpy as np
import pandas as pd

from pukeko.core.display import amount, percent
from pukeko.core.errors import listed
from pukeko.core.threads import map_columns
from pukeko.data.column import Column
from pukeko.data.fingerprint import row_hashes
from pukeko.data.schema import ColumnRole, Kind
from pukeko.data.table import Table
from pukeko.toolkit.binning import bins_of, mdl_cuts

# A column gives the target away if it is right this often, and removes this share of the errors.
RIGHT, ERRORS_REMOVED, CORRELATION = 0.97, 0.85, 0.99
FEWEST_ROWS, ROWS_TRIED = 20, 20_000
RARE_ROWS, RARE_SHARE, MOSTLY_MISSING, MANY_LABELS = 10, 0.01, 0.9, 0.2


def hazards_in(table: Table) -> Iterator[str]:
    if ids := [column.name for column in table.columns if column.role is ColumnRole.ID]:
        yield f"Identifiers, which are not learned from: {listed(ids)}."
    yield from _poor_columns(table)
    yield from _repeated_rows(table)
    if table.schema.target and (is_known := ~table.target.missing & (table.weights > 0)).any():
        known = table.take(is_known)
        yield from _giveaways(known)
        yield from _rare_classes(known)


def _poor_columns(table: Table) -> Iterator[str]:
    constant, empty, diverse, by_content = [], [], [], dict[bytes, list[str]]()
    contents = map_columns(_content, table.inputs, len(table))
    for column, (n_distinct, content) in zip(table.inputs, contents):
        if n_distinct < 2:
            constant.append(column.name)
            continue
        by_content.setdefault(content, []).append(column.name)
        if column.missing.mean() > MOSTLY_MISSING:
            empty.append(column.name)
        if column.kind is Kind.NOMINAL and n_distinct > max(MANY_LABELS * len(table), FEWEST_ROWS):
            diverse.append(column.name)
    if constant:
        yield f"Constant or empty columns, which tell nothing: {listed(constant)}."
    if empty:
        yield f"Columns that are over {percent(MOSTLY_MISSING, 0)} missing: {listed(empty)}."
    if diverse:
        yield f"Columns with so many labels that they act as identifiers: {listed(diverse)}."
    if copies := [names for names in by_content.values() if len(names) > 1]:
        more = f"; and {len(copies) - 5:,} more sets" * (len(copies) > 5)
        yield f"Duplicate columns: {'; '.join(map(listed, copies[:5]))}{more}."


def _content(column: Column) -> tuple[int, bytes]:
    """How many different values, and a hash that other names for the same labels do not change."""
    codes, distinct = pd.factorize(column.values, use_na_sentinel=False)
    digest = hashlib.sha256(codes.data)
    if column.kind.is_number:
        digest.update(np.fmin(distinct, np.inf).data)
    return len(distinct), digest.digest()


def share_among(rows: Table, others: Table) -> float:
    """The share of some rows that are also others. 0 where those repeat too much to tell."""
    known = pd.unique(row_hashes([*others.inputs, others.target]))
    if 2 * len(known) < len(others):
        return 0.0
    return float(pd.Series(row_hashes([*rows.inputs, rows.target])).isin(known).mean())


def _repeated_rows(table: Table) -> Iterator[str]:
    hashes = row_hashes(
        [c for c in table.columns if c.role in (ColumnRole.INPUT, ColumnRole.TARGET)]
    )
    if n_repeats := len(table) - len(pd.unique(hashes)):
        yield (
            f"Duplicate rows: {n_repeats:,} ({percent(n_repeats / len(table), 1)}) "
            "repeat an earlier one. If they are copies, cross-validation tests on rows that it "
            "trained on."
        )


def _giveaways(table: Table) -> Iterator[str]:
    if len(table) < FEWEST_ROWS or not np.ptp(table.y):
        return
    rows = table.sample(ROWS_TRIED)
    judge = _tells_the_class if table.classes else _tells_the_number
    verdicts = map_columns(lambda column: judge(column, rows), rows.inputs, len(rows))
    if names := [column.name for column, tells in zip(rows.inputs, verdicts) if tells]:
        yield (
            f"{listed(names)} predicts the target, or most of a class, almost perfectly. If it "
            "is not known when the decision is made, it is a leak: --ignore it."
        )


def _tells_the_class(column: Column, table: Table) -> bool:
    """Predict each row by the other rows that have its label, bin or gap."""
    codes = column.values if column.kind.has_labels else bins_of(column, mdl_cuts(column, table))
    n_classes = len(table.classes)
    cells = (codes.astype(np.intp) + 1) * n_classes + table.y
    counts = np.bincount(cells, minlength=(int(codes.max()) + 2) * n_classes).reshape(-1, n_classes)
    second, first = np.sort(counts)[:, -2:].T
    error = 1 - first[first - 1 > second].sum() / len(table)
    usual_error = 1 - counts.sum(axis=0).max() / len(table)
    if len(table.classes) == 2:
        # As with money recovered: most of the rarer class, and nobody else.
        rare = counts.sum(axis=0).argmin()
        alone = counts[(counts[:, 1 - rare] == 0) & (counts[:, rare] >= FEWEST_ROWS), rare].sum()
        if 2 * alone > counts[:, rare].sum():
            return True
    return error <= 1 - RIGHT and error < (1 - ERRORS_REMOVED) * usual_error


def _tells_the_number(column: Column, table: Table) -> bool:
    values, known = column.numbers, ~column.missing
    if (
        column.kind is Kind.NOMINAL
        or known.mean() < 0.5
        or not (np.ptp(values[known]) and np.ptp(table.y[known]))
    ):
        return False
    ranks = pd.DataFrame({"x": values[known], "y": table.y[known]}).rank()
    return abs(ranks.x.corr(ranks.y)) >= CORRELATION


def _rare_classes(table: Table) -> Iterator[str]:
    if not table.classes:
        return
    weights = table.class_weights()
    least = max(RARE_ROWS, RARE_SHARE * weights.sum())
    rare = [f"{c!r} ({amount(n)})" for c, n in zip(table.classes, weights) if 0 < n < least]
    if rare:
        more = f" and {len(rare) - 12:,} more" * (len(rare) > 12)
        yield f"Rare classes, whose figures will be unsteady: {', '.join(rare[:12])}{more}."
