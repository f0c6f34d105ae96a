"""Each check fails on a component that is broken in its way."""

import sys

import numpy as np
import pytest

import pukeko
from pukeko import Handles
from pukeko.testing import CheckFailure, checks_for
from pukeko.testing.checks import CHECKS

NUMBERS = Handles.NUMERIC | Handles.MULTICLASS


class Sound(pukeko.Classifier):
    """Each class's mean."""

    def _fit(self, table):
        points = self._points(table)
        self.means_ = np.array([points[table.y == c].mean(0) for c in range(len(table.classes))])

    def _points(self, table):
        return table.matrix()

    def _scores(self, table):
        return pukeko.softmax(-np.abs(self._points(table)[:, None] - self.means_).sum(axis=2) / 2)


def broken(base=Sound, **changes):
    return type("Broken", (base,), {"__doc__": "Broken.", **changes})


def unexplained(self, k=1):
    self.k = k


def centring(self, table):
    table.inputs[0].values[:] -= 1


def hiding(self, table):
    self.hidden = table.class_weights()


def needing_every_row(self, table):
    assert len(np.unique(table.origins.parents)) > 100
    Sound._fit(self, table)


BREAKS = [
    ("parameters", broken(__init__=unexplained), NUMBERS, "Explain 'k'"),
    ("spec", broken(__init__=lambda self, k=1: setattr(self, "k", str(k))), NUMBERS, "changes 'k'"),
    ("capabilities", broken(), NUMBERS | Handles.MISSING, "Handles.MISSING"),
    ("seed", broken(_points=lambda _, t: t.matrix() + np.random.random()), NUMBERS, "table.rng"),
    ("inputs_unchanged", broken(_fit=centring), Handles.ANY_TABLE, "Work on a copy"),
    ("probabilities", broken(_scores=lambda _, t: np.ones((len(t), 3))), NUMBERS, "add up to 1"),
    ("rows_apart", broken(_points=lambda _, t: t.matrix() - t.matrix().mean(0)), NUMBERS, "beside"),
    ("order", broken(_points=lambda _, t: t.matrix()[:, :1]), NUMBERS, "order of the columns"),
    (
        "order",
        broken(_points=lambda _, t: 3 * t.matrix()[:, [bool(c.labels) for c in t.inputs]]),
        NUMBERS | Handles.NOMINAL,
        "the labels",
    ),
    ("weights", broken(), NUMBERS | Handles.WEIGHTS, "table.weights"),
    (
        "model_file",
        broken(_fit=hiding, _scores=lambda s, t: np.tile(pukeko.shares(s.hidden), (len(t), 1))),
        NUMBERS,
        "end in an underscore",
    ),
    (
        "poor_tables",
        broken(
            _points=lambda _, t: t.matrix() * (1 / float(np.ptp(t.matrix()[:, 0]) or len(t) < 2))
        ),
        NUMBERS,
        "constant",
    ),
    ("nesting", broken(_fit=needing_every_row), NUMBERS, "AssertionError"),
    ("scikit_learn", broken(predict=lambda _, rows: np.zeros(3)), NUMBERS, "scikit-learn's check_"),
    (
        "origins",
        broken(
            pukeko.Resampler,
            _resample=lambda _, t: t.take(np.arange(len(t))[::-1]).changed(origins=t.origins),
        ),
        Handles.ANY_TABLE,
        "would leak",
    ),
    (
        "folds_apart",
        broken(pukeko.Evaluator, _divide=lambda *_: [pukeko.Fold(np.arange(4))]),
        NUMBERS,
        "units_of",
    ),
]


def check_named(name, component="broken"):
    [check] = [check for check in checks_for(component) if check.name == name]
    return check


def test_every_check_has_a_break():
    assert {name for name, *_ in BREAKS} | {"declaration"} == CHECKS.keys()


def test_the_component_that_they_are_made_from_is_sound(declare):
    declare("sound", Sound, NUMBERS)
    for check in checks_for("sound"):
        if check.name != "weights":
            check()


@pytest.mark.parametrize(
    ("name", "cls", "handles", "advice"), BREAKS, ids=[own[0] for own in BREAKS]
)
def test_a_break_is_found_and_explained(declare, name, cls, handles, advice):
    declare("broken", cls, handles)
    with pytest.raises(CheckFailure, match=advice):
        check_named(name)()


def test_a_heavy_declaration_is_found(tmp_path, monkeypatch):
    (tmp_path / "heavy_plugin.py").write_text(
        "import numpy, pukeko\n"
        "@pukeko.hookimpl\n"
        "def pukeko_classifiers():\n"
        "    return [pukeko.adapt('heavy', 'sklearn.naive_bayes:GaussianNB', 'Heavy.')]\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    pukeko.registry().add(__import__("heavy_plugin"), "heavy")
    with pytest.raises(CheckFailure, match="loads 'numpy'"):
        check_named("declaration", "heavy")()
    del sys.modules["heavy_plugin"]
