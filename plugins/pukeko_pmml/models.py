"""The elements of trees, linear models and scorecards."""

import itertools
import math
from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import Element

from pukeko import Field
from pukeko.toolkit.formulas.terms import Bins, Call, Term, Value, Values, mapped, of_largest, total
from pukeko.toolkit.scorecards.card import Card
from pukeko.toolkit.scorecards.evidence import Evidence
from pukeko.toolkit.trees.conditions import Condition, conditions
from pukeko.toolkit.trees.splits import SPREAD
from pukeko_pmml.elements import among, asked, element, joined, within
from pukeko_pmml.fields import Fields


def tree_model(model: Any, columns: Values, fields: Fields) -> Element:
    tree, inputs, classes = model.tree_, model.schema_.inputs, model.schema_.classes
    tested = [inputs[at] for at in tree.columns_tested]
    names = {own.name: fields.of_column(own, columns[own.name]) for own in tested}

    def holds(condition: Condition) -> Element:
        name = names[condition.field.name]
        if condition.field.kind.has_labels:
            return among(name, condition.labels)
        return within(name, condition.above, condition.at_most)

    def takes(tests: Sequence[dict[int, Condition]], branch: int) -> Element:
        """The first test that has an answer decides."""
        own, *surrogates = tests
        ways = [holds(own[branch])] if branch in own else []
        if surrogates:
            field: Field = next(iter(own.values())).field
            listed = {label for condition in own.values() for label in condition.labels}
            silent = [asked(names[field.name], "isMissing")]
            if others := [label for label in field.labels if label not in listed]:
                silent.append(among(names[field.name], others))
            ways.append(joined("and", [joined("or", silent), takes(surrogates, branch)]))
        return joined("or", ways)

    nodes = [element("Node", id=at, recordCount=n) for at, n in enumerate(tree.weights)]
    nodes[0].append(element("True"))
    for at, (node, scores) in enumerate(zip(nodes, model.node_scores_.tolist())):
        node.set("score", classes[scores.index(max(scores))] if classes else repr(scores[0]))
        for label, p in zip(classes, scores):
            figures = {"recordCount": p * tree.weights[at], "confidence": p, "probability": p}
            node.append(element("ScoreDistribution", value=label, **figures))
        tests = [conditions(tree.splits.tests, test, inputs) for test in tree.tests_of(at)]
        fallback, children = tree.splits.fallbacks[at], tree.children(at)
        for branch in sorted(range(len(children)), key=lambda branch: branch == fallback):
            child = nodes[children[branch]]
            child.append(element("True") if branch == fallback else takes(tests, branch))
            node.append(child)
    return element(
        "TreeModel",
        nodes[:1],
        functionName="classification" if classes else "regression",
        missingValueStrategy="none",
        noTrueChildStrategy="returnLastPrediction",
        splitCharacteristic="multiSplit",
    )


def spread_scores(model: Any, columns: Values) -> list[Value]:
    """Engines spread a row differently, so the part that reaches each leaf is spelt out."""
    tree, inputs = model.tree_, model.schema_.inputs
    parts: list[Value] = [1.0] * len(tree)
    for at in (~tree.is_leaf).nonzero()[0]:
        branches = conditions(tree.splits.tests, tree.tests_of(at)[0], inputs)
        field, fallback = next(iter(branches.values())).field, tree.splits.fallbacks[at]
        for branch, child in enumerate(tree.children(at)):
            share = float(tree.spread_shares[child] if fallback == SPREAD else branch == fallback)
            if field.kind.has_labels:
                known = {
                    label: float(b == branch) for b, c in branches.items() for label in c.labels
                }
                by_code = [known.get(label, share) for label in field.labels]
                part = mapped(columns[field.name], by_code, share)
            else:
                cuts = [own.at_most for own in branches.values()][:-1]
                part = Bins(
                    columns[field.name], cuts, [float(b == branch) for b in branches], share
                )
            parts[child] = part * parts[at]
    leaves = tree.is_leaf.nonzero()[0]
    return [
        total(parts[leaf] * float(scores[leaf]) for leaf in leaves if scores[leaf])
        for scores in model.node_scores_.T
    ]


def regression_model(
    logits: Sequence[Sequence[Value]], labels: Sequence[str], fields: Fields
) -> Element:
    def predictor(term: Term) -> Element:
        is_scaled = (
            isinstance(term, Call) and term.name == "*" and isinstance(term.operands[1], float)
        )
        value, slope = term.operands if is_scaled else (term, 1.0)
        return element("NumericPredictor", name=fields.name_of(value), coefficient=slope)

    if is_binary := len(logits) == 2:
        first, second = sorted(range(2), key=lambda at: not logits[at])
        against = [part * -1.0 for part in logits[second]]
        logits, labels = [[*logits[first], *against], []], [labels[first], labels[second]]
    else:
        # An engine's softmax overflows on a far value, unless the largest logit is 0.
        sums = list(map(total, logits))
        lowered = of_largest(sums, sums, 0.0) * -1.0
        logits = [[*parts, lowered] for parts in logits]
    tables = [
        element(
            "RegressionTable",
            [predictor(part) for part in parts if isinstance(part, Term)],
            intercept=total(part for part in parts if not isinstance(part, Term)),
            targetCategory=label,
        )
        for parts, label in zip(logits, labels)
    ]
    method = "logit" if is_binary else "softmax"
    return element(
        "RegressionModel", tables, functionName="classification", normalizationMethod=method
    )


def scorecard(card: Card, columns: Values, fields: Fields) -> Element:
    parts = []
    for own, points in zip(card.evidence, card.points):
        name = fields.of_column(own.field, columns[own.field.name])
        attributes = [
            element("Attribute", [predicate], partialScore=points[at])
            for at, predicate in _bins(own, name)
        ]
        title = own.field.name
        parts.append(
            element(
                "Characteristic",
                attributes,
                name=title,
                reasonCode=title,
                baselineScore=points.max(),
            )
        )
    if not parts:
        always = element("Attribute", [element("True")], partialScore=0.0)
        parts.append(element("Characteristic", [always], reasonCode="none", baselineScore=0.0))
    return element(
        "Scorecard",
        [element("Characteristics", parts)],
        functionName="regression",
        initialScore=card.base,
        reasonCodeAlgorithm="pointsBelow",
    )


def _bins(evidence: Evidence, name: str) -> list[tuple[int, Element]]:
    """In the order in which they are to be tried."""
    if evidence.field.kind.has_labels:
        pairs = list(zip(evidence.field.labels, evidence.label_bins))
        bins = [
            (at, among(name, [label for label, own in pairs if own == at]))
            for at in range(len(evidence.counts) - 1)
        ]
    else:
        codes = enumerate(evidence.special, start=len(evidence.cuts) + 1)
        spans = enumerate(itertools.pairwise([-math.inf, *evidence.cuts, math.inf]))
        bins = [(at, asked(name, "equal", code)) for at, code in codes]
        bins += [(at, within(name, *ends)) for at, ends in spans]
    return [*bins, (-1, element("True"))]
