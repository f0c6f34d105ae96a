"""The query around a model's expressions."""

from collections.abc import Mapping, Sequence
from typing import Any

from pukeko.toolkit.trees.exporting import ExportedTree, Names
from pukeko_sql import words
from pukeko_sql.trees import TreeSql

# As in scoring, rounding noise does not decide a tie between classes.
TIE = "1e-12"
# Databases copy a subquery's expressions to each place that uses them, unless it has an offset.
# Not all of them know the word, so only a query of more characters than this gets one.
LARGE, FENCE = 50_000, f"LIMIT {10**18} OFFSET 0"


def export(
    model: Any, *, table: str = "data", mode: str | None = None, nodes: Sequence[int] = ()
) -> str:
    view = ExportedTree(model, mode, nodes)
    tree, source = TreeSql(view), words.table_name(table)
    if view.selected:
        chosen = "\n   OR ".join(f"({tree.reaches(node)})" for node in view.selected)
        return f"SELECT t.*\nFROM {source} t\nWHERE {chosen}\n"
    names = Names(model.schema_.names)
    node, prediction, probability = (
        words.name(names.new(name)) for name in ("node", "prediction", "probability")
    )
    chances = [words.name(names.new(f"p_{label}")) for label in view.classes]
    stages = [{node: tree.node()}]
    if not view.classes:
        stages.append({prediction: _by_leaf(view, node, map(words.number, view.predictions))})
    elif not view.spreads:
        figures = {
            probability: view.confidences,
            **dict(zip(chances, view.prediction.probabilities.T)),
        }
        stages.append({prediction: _by_leaf(view, node, map(words.label, view.predictions))})
        stages[-1] |= {k: _by_leaf(view, node, map(words.number, v)) for k, v in figures.items()}
    else:
        scores, correction = chances, view.last.correction_
        if correction is not None:
            scores = [words.name(names.new(f"score_{label}")) for label in view.classes]
        stages[0] |= dict(zip(scores, map(tree.blended, view.last.node_scores_.T)))
        if correction is not None:
            parts = [f"t.{score} * {words.number(c)}" for score, c in zip(scores, correction)]
            stages.append({p: f"{part} / ({' + '.join(parts)})" for p, part in zip(chances, parts)})
        stages.append(
            {
                prediction: _of_largest(scores, [words.label(label) for label in view.classes]),
                probability: _of_largest(scores, [f"t.{chance}" for chance in chances]),
            }
        )
    query = _select(stages[0], source)
    if len(query) > LARGE:
        query += f"\n{FENCE}"
    for stage in stages[1:]:
        query = _select(stage, f"(\n{words.indented(query)}\n)")
    return query + "\n"


def _select(columns: Mapping[str, str], source: str) -> str:
    added = ",\n".join(f"{expression} AS {name}" for name, expression in columns.items())
    return f"SELECT t.*,\n{words.indented(added)}\nFROM {source} t"


def _by_leaf(view: ExportedTree, node: str, by_node: Any) -> str:
    cases = [
        f"  WHEN {at} THEN {value}" for at, value in enumerate(by_node) if view.tree.is_leaf[at]
    ]
    return "\n".join([f"CASE t.{node}", *cases, "END"])


def _of_largest(scores: Sequence[str], values: Sequence[str]) -> str:
    cases = [
        f"  WHEN {' AND '.join(f't.{score} >= t.{other} - {TIE}' for other in scores[at + 1 :])}"
        f" THEN {values[at]}"
        for at, score in enumerate(scores[:-1])
    ]
    return "\n".join(["CASE", *cases, f"  ELSE {values[-1]}", "END"]) if cases else values[0]
