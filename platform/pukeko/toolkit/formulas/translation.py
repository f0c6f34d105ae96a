"""Following a fitted model from its raw columns to its decision.

A component takes part by having one of these methods, in the class that does its work:

- a filter: `formulas(columns)`, which gives its outputs by name;
- a `ColumnFilter`: `column_formulas(field, value, learned)`, in the order of `_changed`;
- a classifier: `score_formulas(columns)`, for the classes that it saw; or
  `logit_formulas(columns)`, which gives for each of them the terms that add up to its logit;
- a meta-classifier: `answer(columns, translator)`; or for an `Ensemble`, `combined_formulas`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pukeko.core.errors import CapabilityError
from pukeko.data.arrays import Floats
from pukeko.data.column import Column
from pukeko.data.schema import Field, Kind
from pukeko.roles.column_filter import ColumnFilter
from pukeko.roles.encoding import Encoder
from pukeko.roles.meta_classifier import Ensemble, MetaClassifier
from pukeko.roles.pipeline import Pipeline
from pukeko.roles.resampler import Resampler
from pukeko.roles.selector import Selector
from pukeko.toolkit.formulas.terms import (
    Leaves,
    Lookup,
    Source,
    Value,
    Values,
    call,
    case,
    filled,
    mapped,
    of_largest,
    shares_of,
    softmax_of,
    total,
)
from pukeko.toolkit.trees.model import TreeModel


@dataclass(frozen=True)
class Answer:
    """As `Prediction`. A model that gives its `choice` of label outright has no scores."""

    scores: Sequence[Value]
    probabilities: Sequence[Value]
    is_parted: bool = False
    choice: Value = None

    def prediction(self, classes: Sequence[str]) -> Value:
        return of_largest(self.scores, classes) if self.choice is None else self.choice


class Translator:
    def __init__(self, language: str) -> None:
        self.language = language

    def refusal(self, what: Any) -> CapabilityError:
        return CapabilityError(f"{what} cannot be exported exactly to {self.language}.")

    def raw_columns(self, model: Any) -> Values:
        return {field.name: _raw(field) for field in model.schema_.inputs}

    def applied(self, step: Any, columns: Values) -> Values:
        """What a filter or a resampler makes of the columns."""
        if isinstance(step, Resampler) and not isinstance(step, Pipeline):
            return columns
        columns = self.prepared(step, columns)
        if isinstance(step, Pipeline):
            return self._through(step.steps_, columns)
        if isinstance(step, Selector) and type(step)._apply is Selector._apply:
            return {name: columns[name] for name in step.chosen_}
        if not isinstance(step, ColumnFilter):
            return self._method(step, "formulas", "_apply")(columns)
        formulas = self._method(step, "column_formulas", "_changed", "_apply")
        made = dict[str, Value]()
        for field in step.schema_.inputs:
            value, learned = columns[field.name], step.learned_.get(field.name)
            names = [column.name for column in step._outputs(Column.blank(field, 1))]
            made |= dict(
                zip(names, [value] if learned is None else formulas(field, value, learned))
            )
        return made

    def estimated(self, model: Any, columns: Values) -> Value:
        """A regressor's number."""
        columns = self.prepared(model, columns)
        if isinstance(model, Pipeline):
            return self.estimated(model.steps_[-1], self._through(model.steps_[:-1], columns))
        return self.own_scores(model, columns)[0]

    def classified(self, model: Any, columns: Values) -> Answer:
        columns = self.prepared(model, columns)
        if isinstance(model, Pipeline):
            return self.classified(model.steps_[-1], self._through(model.steps_[:-1], columns))
        if isinstance(model, Ensemble) and type(model)._classify is Ensemble._classify:
            return self._combined(model, columns)
        if isinstance(model, MetaClassifier):
            return self._method(model, "answer", "_classify")(columns, self)
        is_spared = model.constant_ is not None
        own = model.constant_.tolist() if is_spared else self.own_scores(model, columns)
        by_class = dict(zip(model.seen_classes_.tolist(), own))
        return _decided(model, [by_class.get(at, 0.0) for at in range(len(model.schema_.classes))])

    def own_scores(self, model: Any, columns: Values) -> Sequence[Value]:
        """Of a model that holds no other."""
        if isinstance(model, TreeModel) and type(model)._scores is TreeModel._scores:
            fields = model.schema_.inputs
            return [Leaves(model.tree_, fields, columns, own) for own in model.node_scores_.T]
        if hasattr(model, "logit_formulas"):
            return softmax_of(list(map(total, self.logit_parts(model, columns))))
        return self._method(model, "score_formulas", "_scores", "_classify")(columns)

    def logit_parts(self, model: Any, columns: Values) -> Sequence[Sequence[Value]]:
        return self._method(model, "logit_formulas", "_scores", "_classify")(columns)

    def scores_of(self, model: Any, answer: Answer) -> Sequence[Value]:
        if answer.choice is not None:
            raise self.refusal(f"A cut-off within {model.spec_name()}")
        return answer.scores

    def prepared(self, model: Any, columns: Values) -> Values:
        if model.encoder_ is None:
            return columns
        made = (encoded(model.encoder_, own, columns[own.name]) for own in model.schema_.inputs)
        return {name: value for part in made for name, value in part.items()}

    def _through(self, steps: Sequence[Any], columns: Values) -> Values:
        for step in steps:
            columns = self.applied(step, columns)
        return columns

    def _combined(self, model: Any, columns: Values) -> Answer:
        combine: Any = mean_of
        if type(model)._combined is not Ensemble._combined:
            combine = self._method(model, "combined_formulas", "_combined")
        answers = [self.classified(member, columns) for member in model.members_]
        scores = combine([self.scores_of(model, answer) for answer in answers])
        if not any(answer.is_parted for answer in answers):
            return _decided(model, scores)
        return Answer(scores, combine([answer.probabilities for answer in answers]), True)

    def _method(self, component: Any, name: str, *work: str) -> Any:
        """An inherited formula says nothing of a subclass that does the work otherwise."""
        for cls in type(component).__mro__:
            if name in vars(cls):
                return getattr(component, name)
            if vars(cls).keys() & work:
                break
        raise self.refusal(component.spec_name())


def encoded(encoder: Encoder, field: Field, value: Value) -> Values:
    """As `Encoder.encoded`."""
    name = field.name
    fill = encoder.fills.get(name)
    if field.kind.has_labels:
        unseen = set(encoder.unseen.get(name, ()))
        codes = [fill if code in unseen else code for code in range(len(field.labels))]
        value = mapped(value, codes, fill)
    elif fill is not None:
        value = filled(value, fill)
    if name in encoder.indicators:
        codes = list(range(len(field.labels)))
        made = encoder.indicators[name].items()
        return {new: mapped(value, [float(own == code) for own in codes]) for new, code in made}
    if name in encoder.scales:
        mean, deviation = encoder.scales[name]
        value = (value - mean) / deviation
    return {name: value}


def mean_of(answers: Sequence[Sequence[Value]]) -> list[Value]:
    return [total(by_member) / len(answers) for by_member in zip(*answers)]


def times(values: Sequence[Value], matrix: Floats) -> list[Value]:
    return [total(v * m for v, m in zip(values, own) if m) for own in matrix.T.tolist()]


def at_least_cost(answer: Answer, costs: Floats) -> Answer:
    """As `least_cost_scores`."""
    chances = answer.probabilities
    savings = times(chances, costs.max(axis=1, keepdims=True) - costs)
    whole = total(savings)
    if whole == 0:
        return replace(answer, scores=chances, is_parted=True, choice=None)
    scores = [case([(call(">", whole, 0.0), s / whole)], p) for s, p in zip(savings, chances)]
    return Answer(scores, chances, is_parted=True)


def _decided(model: Any, scores: Sequence[Value]) -> Answer:
    if model.correction_ is None:
        return Answer(scores, scores)
    return Answer(scores, shares_of(times(scores, np.diag(model.correction_))))


def _raw(field: Field) -> Value:
    if field.kind.has_labels:
        return Lookup(field, range(len(field.labels)))
    value, gaps = Source(field), field.codebook.missing if field.kind is Kind.NUMERIC else ()
    limit = float(np.finfo(np.float64).max)
    within = (
        call("and", call(">=", value, max(low, -limit)), call("<=", value, min(high, limit)))
        for low, high in gaps
    )
    return case(((condition, None) for condition in within), value)
