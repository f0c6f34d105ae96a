"""The query around a model's expressions."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any

from pukeko import Classifier, Regressor, Role, SpecError, Table, steps_of, suggestion
from pukeko.toolkit.formulas.terms import Named, Value, mapped, of_largest
from pukeko.toolkit.formulas.translation import Translator
from pukeko.toolkit.trees.exporting import ExportedTree, Names
from pukeko.toolkit.trees.model import TreeModel
from pukeko_sql import words
from pukeko_sql.stages import SECONDS, Stages
from pukeko_sql.trees import TreeSql

# Databases copy a subquery's expressions to each place that uses them, unless it has an offset.
# Not all of them know the word, so a short query does without.
LARGE, FEW_STAGES, FENCE = 50_000, 3, f"LIMIT {10**18} OFFSET 0"


def export(
    model: Any,
    *,
    table: str = "data",
    dialect: str | None = None,
    mode: str | None = None,
    nodes: Sequence[int] = (),
) -> str:
    if dialect is not None and dialect not in SECONDS:
        raise SpecError(f"There is no dialect called {dialect!r}. {suggestion(dialect, SECONDS)}")
    source, names = words.table_name(table), Names(model.schema_.names)
    *first, last = steps_of(model, fitted=True)
    is_bare = isinstance(last, TreeModel) and all(step.role is Role.RESAMPLER for step in first)
    tag = f"{zlib.crc32(f'{model}{model.summary()}'.encode(errors='replace')):08x}"[:5]
    stages = Stages(names, dialect, tag, is_bare=is_bare)
    if is_bare or nodes or mode not in (None, "assign"):
        view = ExportedTree(model, mode, nodes)
        tree = TreeSql(view.tree, view.fields, {f.name: words.Subject(f) for f in view.fields})
        if view.selected:
            chosen = "\n   OR ".join(f"({tree.reaches(node)})" for node in view.selected)
            return f"SELECT t.*\nFROM {source} t\nWHERE {chosen}\n"
        node = words.name(names.new("node"))
        if not view.tree.spreads:
            leaf = stages.working_name("node")
            outputs = {node: f"t.{leaf}"} | _by_leaf(view, leaf, names)
            return _query([{leaf: tree.node()}, outputs], source)
        stages.shown[node] = tree.node()
    stages.add({names.new(n): own for n, own in _outputs(model, with_confidence=is_bare).items()})
    return _query(stages.columns, source)


def _by_leaf(view: ExportedTree, node: str, names: Names) -> dict[str, str]:
    by_node: dict[str, Any] = {"prediction": view.predictions}
    if view.classes:
        chances = zip(view.classes, view.prediction.probabilities.T)
        by_node |= {"probability": view.confidences} | {f"p_{label}": p for label, p in chances}

    def looked_up(values: Any) -> str:
        cases = [
            f"  WHEN {at} THEN {words.value(values[at])}" for at in view.tree.is_leaf.nonzero()[0]
        ]
        return "\n".join([f"CASE t.{node}", *cases, "END"])

    return {words.name(names.new(name)): looked_up(own) for name, own in by_node.items()}


def _outputs(model: Any, *, with_confidence: bool) -> Mapping[str, Value]:
    translator = Translator("SQL")
    columns, classes = translator.raw_columns(model), model.schema_.classes
    if isinstance(model, Regressor):
        return {"prediction": translator.estimated(model, columns)}
    if not isinstance(model, Classifier):
        return _changed(model, columns, translator.applied(model, columns))
    answer = translator.classified(model, columns)
    outputs = {"prediction": answer.prediction(classes)}
    if with_confidence:
        outputs["probability"] = of_largest(answer.scores, answer.probabilities)
    return outputs | {f"p_{label}": p for label, p in zip(classes, answer.probabilities)}


def _changed(model: Any, before: Mapping[str, Value], after: Mapping[str, Value]) -> Any:
    """A filter's outputs stand beside the table's own columns, so they need other names."""
    changed = {}
    for own in model.apply(Table.blank(model.schema_.inputs)).schema.inputs:
        if isinstance(value := after[own.name], Named):
            changed[value.name] = value.of
        elif value is not before.get(own.name):
            changed[f"new_{own.name}"] = mapped(value, own.labels) if own.kind.has_labels else value
    return changed


def _query(stages: Sequence[Mapping[str, str]], source: str) -> str:
    if len(stages) <= FEW_STAGES:
        query = _select(stages[0], source)
        for stage in stages[1:]:
            query += f"\n{FENCE}" * (len(query) > LARGE)
            query = _select(stage, f"(\n{words.indented(query)}\n)")
        return query + "\n"
    names = [source, *(f"pukeko_{number}" for number in range(1, len(stages)))]
    *earlier, last = map(_select, stages, names)
    parts = [
        f"{n} AS (\n{words.indented(f'{own}\n{FENCE}')}\n)" for n, own in zip(names[1:], earlier)
    ]
    return f"WITH {', '.join(parts)}\n{last}\n"


def _select(columns: Mapping[str, str], source: str) -> str:
    added = "".join(f",\n{words.indented(own)} AS {name}" for name, own in columns.items())
    return f"SELECT t.*{added}\nFROM {source} t"
