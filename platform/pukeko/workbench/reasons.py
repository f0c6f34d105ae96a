"""Why a model scored each row as it did."""

from typing import Any

import numpy as np

from pukeko.core.errors import SpecError
from pukeko.core.monitor import collected_notes
from pukeko.data.arrays import Floats, Ints
from pukeko.data.column import Column
from pukeko.data.conform import conformed
from pukeko.data.table import Table
from pukeko.roles.classifier import Classifier
from pukeko.roles.meta_classifier import deciding_part
from pukeko.roles.pipeline import steps_of
from pukeko.toolkit.trees.blocks import in_blocks
from pukeko.toolkit.trees.model import TreeModel

MOST_REASONS, CELLS_AT_ONCE, LEAST_EFFECT = 100, 2**23, 1e-9


def reasons_for(model: Any, table: Table, n: int) -> list[Column]:
    """A tree's rule, or the `n` columns that count most against each row, and their effects."""
    if not 0 < n <= MOST_REASONS:
        raise SpecError(f"The number of reasons must be from 1 to {MOST_REASONS}, not {n}.")
    with collected_notes():
        core, rows = deciding_part(model, table)
        if isinstance(core, TreeModel):
            return [_rules(core, rows)]
        table = conformed(table, model.schema_, set(model.columns_read()))
        step = max(CELLS_AT_ONCE // max(len(table.inputs), len(rows.inputs), 1), 1)
        blocks = np.array_split(np.arange(len(table)), len(table) // step + 1)
        found = [_largest(*_effects(model, table.take(block)), n) for block in blocks]
    names, (places, effects) = found[0][0], (np.hstack([f[at] for f in found]) for at in (1, 2))
    return [
        column
        for number, (own, sizes) in enumerate(zip(places, effects), start=1)
        for column in (
            Column.nominal(f"reason_{number}", own, names),
            Column.numeric(f"effect_{number}", sizes),
        )
    ]


def _largest(names: list[str], effects: Floats, n: int) -> tuple[list[str], Ints, Floats]:
    padded = np.vstack([effects, np.zeros((max(n - len(effects), 0), effects.shape[1]))])
    places = np.argsort(-padded.round(12), axis=0, kind="stable")[:n]
    sizes = np.take_along_axis(padded, places, axis=0)
    counts = sizes > LEAST_EFFECT
    return names, np.where(counts, places, -1), np.where(counts, sizes, np.nan)


def _effects(model: Any, table: Table) -> tuple[list[str], Floats]:
    """Shape (names, rows): toward the positive class, or else toward each row's prediction."""
    core, rows = deciding_part(model, table)
    if hasattr(core, "card_"):
        return _by_source(model, core.card_.names, core.card_.shortfalls(rows))
    aims = _aims(model, table)
    if not hasattr(core, "effects") or core.constant_ is not None:
        return _by_replacing(model, table, aims)
    effects = np.zeros((len(rows.inputs), len(rows)))
    for own, of_class in enumerate(core.seen_classes_):
        if len(chosen := np.flatnonzero(aims == of_class)):
            effects[:, chosen] = core.effects(rows.take(chosen), own)
    return _by_source(model, [column.name for column in rows.inputs], effects)


def _aims(model: Any, table: Table) -> Ints:
    if not isinstance(model, Classifier):
        return np.zeros(len(table), np.intp)
    if (positive := model.provenance_["positive"]) is None:
        return model.classify(table).decisions
    return np.full(len(table), model.schema_.classes.index(positive))


def _by_source(model: Any, names: list[str], effects: Floats) -> tuple[list[str], Floats]:
    """Add up the effects of the columns that filters made of one raw column."""
    sums: dict[str, Any] = {}
    for name, own in zip(names, effects):
        sources = _sources(model, name)
        source = sources[0] if len(sources) == 1 else name
        sums[source] = sums.get(source, 0) + own
    return list(sums), np.reshape(list(sums.values()), (len(sums), effects.shape[1]))


def _sources(model: Any, name: str) -> list[str]:
    *filters, last = steps_of(model, fitted=True)
    is_core = deciding_part(last)[0] is last
    names = [name] if is_core else _sources(last.members_[0], name)
    for step in reversed(filters):
        names = step.columns_behind(names)
    return names


def _by_replacing(model: Any, table: Table, aims: Ints) -> tuple[list[str], Floats]:
    """How much lower the output would be if a column had its usual value."""

    def output(rows: Table) -> Floats:
        if isinstance(model, Classifier):
            return model.classify(rows).probabilities[np.arange(len(rows)), aims]
        return model.estimate(rows)

    def with_usual(column: Column) -> Column:
        if column.name not in usual:
            return Column.blank(column.field, len(table))
        return Column.of(column.field, np.full(len(table), usual[column.name]))

    spreads = model.provenance_.get("baseline", {}).get("columns", ())
    usual = {s.field.name: s.usual for s in spreads}
    names = model.columns_read()
    whole = output(table)
    others = (
        table.with_inputs(with_usual(c) if c.name == name else c for c in table.inputs)
        for name in names
    )
    return names, np.reshape([whole - output(rows) for rows in others], (len(names), len(table)))


def _rules(model: TreeModel, rows: Table) -> Column:
    """Where a row lacks a value that its path asks about, the rule says so."""
    tree, wording, tested = model.tree_, model.wording(), model.tree_.columns_tested
    nodes = np.concatenate(in_blocks(rows, tested, lambda _, matrix: tree.resting_nodes(matrix)))
    gaps = {rows.inputs[at].name: rows.inputs[at].missing for at in tested}
    kinds = nodes.astype(np.intp)
    for own in (own for own in gaps.values() if own.any()):
        kinds = np.unique(2 * kinds + own, return_inverse=True)[1]
    _, firsts, kinds = np.unique(kinds, return_index=True, return_inverse=True)

    def rule(row: int) -> str:
        node = int(nodes[row])
        asked = {own.field.name: str(own) for own in wording.rule(node)}
        asked |= {name: f"{name} is missing" for name in asked if gaps[name][row]}
        if not tree.is_leaf[node]:
            name = rows.inputs[tree.splits.tests.columns[tree.tests_of(node)[0]]].name
            asked[name] = f"{name} is {'missing' if gaps[name][row] else 'new here'}"
        return " and ".join(asked.values()) or "any row"

    texts, codes = np.unique(np.array(list(map(rule, firsts.tolist()))), return_inverse=True)
    return Column.nominal("reason", codes[kinds], texts.tolist())
