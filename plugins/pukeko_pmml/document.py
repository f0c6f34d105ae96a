"""A PMML document: the filters as derived fields, one model, and the decision as outputs."""

import importlib.metadata
from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from pukeko import Classifier, Ensemble, Regressor
from pukeko.toolkit.formulas.terms import Leaves, Term, Value, Values
from pukeko.toolkit.formulas.translation import Answer, Translator
from pukeko.toolkit.trees.exporting import Names
from pukeko_pmml import models
from pukeko_pmml.elements import element, kind
from pukeko_pmml.fields import Fields, Given, NoEquivalent, derived

DEEPEST = 200


def export(model: Any) -> str:
    writer = _Writer(model)
    try:
        root = writer.document()
    except NoEquivalent as error:
        raise writer.refusal(str(error) or model.spec_name()) from None
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


class _Writer(Translator):
    def __init__(self, model: Any) -> None:
        super().__init__("PMML")
        self.model, self.fields = model, Fields(Names(model.schema_.names))
        self.core: Element | None = None
        self.transformations: list[Element] = []
        self.outputs: list[Element] = []

    def document(self) -> Element:
        model, schema = self.model, self.model.schema_
        if not isinstance(model, Classifier | Regressor):
            raise self.refusal("A filter without a model")
        wanted = ["prediction", *(f"p_{label}" for label in schema.classes)]
        names, columns = list(map(self.fields.names.new, wanted)), self.raw_columns(model)
        if isinstance(model, Regressor):
            values = [self.estimated(model, columns)]
        else:
            answer = self.classified(model, columns)
            values = [answer.prediction(schema.classes), *answer.probabilities]
        if self.core is None:
            raise self.refusal("A model that learned nothing")
        final = [
            (name, bool(schema.classes) and not at, self.fields.expression(value))
            for at, (name, value) in enumerate(zip(names, values))
        ]
        for is_final, made in (("false", self.fields.take()), ("true", final)):
            self.outputs += [
                _output(name, "transformedValue", [own], is_label, isFinalResult=is_final)
                for name, is_label, own in made
            ]
        read = set(model.columns_read())
        inputs = [own for own in schema.inputs if own.name in read]
        mining = [
            element("MiningField", name=f.name, invalidValueTreatment="asMissing") for f in inputs
        ]
        # A scorecard predicts its score, which is no column.
        targets = [] if self.core.tag == "Scorecard" else [schema.target]
        mining += [element("MiningField", name=own.name, usageType="target") for own in targets]
        self.core[:0] = [element("MiningSchema", mining), element("Output", self.outputs)]
        maker = element("Application", name="pukeko", version=importlib.metadata.version("pukeko"))
        parts = [
            element("Header", [maker], description=str(model)),
            element("DataDictionary", map(_data_field, [*inputs, *targets])),
            *(
                [element("TransformationDictionary", self.transformations)]
                * bool(self.transformations)
            ),
            self.core,
        ]
        return element("PMML", parts, xmlns="http://www.dmg.org/PMML-4_4", version="4.4")

    def applied(self, step: Any, columns: Values) -> Values:
        """A dry run finds the filter that is at fault."""
        made, trial = super().applied(step, columns), Fields(Names(()))
        try:
            for name, value in made.items():
                if value is not columns.get(name):
                    trial.expression(value)
        except NoEquivalent as error:
            raise self.refusal(str(error) or step.spec_name()) from None
        return made

    def classified(self, model: Any, columns: Values) -> Answer:
        if isinstance(model, Ensemble):
            raise self.refusal(model.spec_name())
        return super().classified(model, columns)

    def own_scores(self, model: Any, columns: Values) -> Sequence[Value]:
        scores = super().own_scores(model, columns)
        if hasattr(model, "forest_"):
            raise self.refusal(model.spec_name())
        if hasattr(model, "card_"):
            self._settle(models.scorecard(model.card_, columns, self.fields))
            return model.scores_at(self._given("score", "predictedValue", "true"))
        if isinstance(scores[0], Leaves):
            return self._tree_scores(model, columns)
        if not hasattr(model, "logit_formulas"):
            raise self.refusal(model.spec_name())
        logits = self.logit_parts(model, columns)
        self._settle(models.regression_model(logits, model.seen_labels, self.fields))
        return self._probabilities(model.seen_labels)

    def _tree_scores(self, model: Any, columns: Values) -> Sequence[Value]:
        if model.tree_.depth > DEEPEST:
            raise self.refusal(f"A tree of more than {DEEPEST} levels")
        core = models.tree_model(model, columns, self.fields)
        if model.tree_.spreads:
            scores = models.spread_scores(model, columns)
            names = [self.fields.name_of(own) if isinstance(own, Term) else own for own in scores]
            self._settle(core)
            return [Given(own) if isinstance(own, str) else own for own in names]
        self._settle(core)
        if classes := model.schema_.classes:
            return self._probabilities(classes)
        return [self._given("_estimate", "predictedValue")]

    def _settle(self, core: Element) -> None:
        self.core, self.transformations = core, derived(self.fields.take())

    def _probabilities(self, labels: Sequence[str]) -> list[Value]:
        return [self._given(f"_score_{own}", "probability", value=own) for own in labels]

    def _given(self, wanted: str, feature: str, final: str = "false", **more: str) -> Given:
        name = self.fields.names.new(wanted)
        self.outputs.append(_output(name, feature, [], False, isFinalResult=final, **more))
        return Given(name)


def _output(name: str, feature: str, parts: list[Element], is_label: bool, **more: str) -> Element:
    return element("OutputField", parts, name=name, feature=feature, **kind(is_label), **more)


def _data_field(field: Any) -> Element:
    labels = [element("Value", value=label) for label in field.labels]
    return element("DataField", labels, name=field.name, **kind(field.kind.has_labels))
