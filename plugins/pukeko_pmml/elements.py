"""PMML's elements, and the predicates that ask about a field."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any
from xml.etree.ElementTree import Element

from pukeko import CapabilityError

NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def element(tag: str, children: Iterable[Element] | str = (), **attributes: Any) -> Element:
    made = Element(tag, {name: text(own) for name, own in attributes.items() if own is not None})
    if isinstance(children, str):
        made.text = text(children)
    else:
        made.extend(list(children))
    return made


def text(value: Any) -> str:
    if not isinstance(value, str):
        return str(value) if isinstance(value, int) else repr(float(value))
    if NOT_IN_XML.search(value):
        raise CapabilityError(f"PMML cannot hold the control character in {value!r}.")
    return value


def kind(is_label: bool) -> dict[str, Any]:
    if is_label:
        return {"optype": "categorical", "dataType": "string"}
    return {"optype": "continuous", "dataType": "double"}


def asked(name: str, operator: str, value: Any = None) -> Element:
    return element("SimplePredicate", field=name, operator=operator, value=value)


def joined(operator: str, parts: Sequence[Element]) -> Element:
    if len(parts) < 2:
        return parts[0] if parts else element("True" if operator == "and" else "False")
    return element("CompoundPredicate", parts, booleanOperator=operator)


def among(name: str, labels: Sequence[str]) -> Element:
    # Engines differ on how to read quotes and spaces in an array.
    if len(labels) < 2 or not all(re.fullmatch(r"[!#-\[\]-~]+", label) for label in labels):
        return joined("or", [asked(name, "equal", label) for label in labels])
    array = element("Array", " ".join(labels), type="string", n=len(labels))
    return element("SimpleSetPredicate", [array], field=name, booleanOperator="isIn")


def within(name: str, above: float, at_most: float) -> Element:
    bounds = ("greaterThan", above), ("lessOrEqual", at_most)
    parts = [asked(name, operator, bound) for operator, bound in bounds if math.isfinite(bound)]
    return joined("and", parts or [asked(name, "isNotMissing")])
