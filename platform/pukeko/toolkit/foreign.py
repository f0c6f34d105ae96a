"""Components made from scikit-learn's and imbalanced-learn's estimators."""

import inspect
import re
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

from pukeko.core.declarations import Handles
from pukeko.core.errors import CapabilityError, SpecError
from pukeko.core.parameters import Param, with_parameters
from pukeko.core.spec import Call
from pukeko.data.arrays import Floats, Ints, softmax
from pukeko.data.column import Column
from pukeko.data.table import Table
from pukeko.roles.classifier import Classifier
from pukeko.roles.encoding import Encoder, Scale
from pukeko.roles.filter import Filter
from pukeko.roles.learner import Learner
from pukeko.roles.regressor import Regressor
from pukeko.roles.resampler import Resampler
from pukeko.toolkit.neighbours import Points

# The seed and the threads are the run's.
WITHHELD = ("random_state", "n_jobs", "verbose", "warm_start", "copy")
# A made-up row's parents are sought among so many rows nearby.
CANDIDATE_PARENTS = 16


class _Foreign(Learner):
    estimator_class: ClassVar[Any]
    fixed: ClassVar[dict[str, Any]]
    excused_checks: ClassVar = dict.fromkeys(
        ("scikit_learn", "weights"), "That is the estimator's own affair."
    )

    @classmethod
    def handles(cls) -> Handles:
        takes_weights = has_fit_parameter(cls.estimator_class, "sample_weight")
        return super().handles() | (Handles.WEIGHTS if takes_weights else Handles.NOTHING)

    def _called(self, method: str, table: Table, y: Any) -> tuple[Any, Any]:
        """Make the estimator and call it on the rows. Give it, and what the call returned."""
        accepted = inspect.signature(self.estimator_class).parameters
        given = {k: _plain(v) for k, v in self.get_params(deep=False).items() if k in accepted}
        seed = {"random_state": table.seed % 2**32} if "random_state" in accepted else {}
        estimator = clone(self.estimator_class(**self.fixed, **given, **seed))
        is_weighted = method == "fit" and (table.weights != 1).any()
        weights = {"sample_weight": np.array(table.weights)} if is_weighted else {}
        try:
            return estimator, getattr(estimator, method)(table.matrix(), y, **weights)
        except (ValueError, TypeError, RuntimeError) as error:
            raise CapabilityError(f"{self}: {error}") from error


class _Classifier(_Foreign, Classifier):
    def _fit(self, table: Table) -> None:
        self.estimator_, _ = self._called("fit", table, np.array(table.y))

    def _scores(self, table: Table) -> Floats:
        with np.errstate(all="ignore"):
            chances = self._chances(table)
        if not np.isfinite(chances).all():
            raise CapabilityError(f"{self} gives no valid probabilities. Are all columns constant?")
        return chances

    def _chances(self, table: Table) -> Floats:
        if hasattr(self.estimator_, "predict_proba"):
            return self.estimator_.predict_proba(table.matrix())
        if not hasattr(self.estimator_, "decision_function"):
            return np.eye(len(self.seen_classes_))[self.estimator_.predict(table.matrix())]
        margins = self.estimator_.decision_function(table.matrix())
        return softmax(margins if margins.ndim > 1 else np.column_stack([0 * margins, margins]))

    def _summary(self) -> list[str]:
        has_chances = hasattr(self.estimator_, "predict_proba")
        return [] if has_chances else ["It gives only scores. For probabilities, use calibrate."]


class _Regressor(_Foreign, Regressor):
    def _fit(self, table: Table) -> None:
        self.mean_, self.estimator_ = float(np.average(table.y, weights=table.weights)), None
        if table.inputs:
            self.estimator_, _ = self._called("fit", table, np.array(table.y))

    def _estimates(self, table: Table) -> Floats:
        if self.estimator_ is None:
            return np.full(len(table), self.mean_)
        return np.ravel(self.estimator_.predict(table.matrix()))


class _Filter(_Foreign, Filter):
    def _fit(self, table: Table) -> None:
        self.estimator_ = None
        if table.inputs:
            self.estimator_, _ = self._called(
                "fit", table, np.array(table.y) if self.needs_target else None
            )

    def _apply(self, table: Table) -> Table:
        if self.estimator_ is None:
            return table
        made = self.estimator_.transform(table.matrix())
        made = made.toarray() if sparse.issparse(made) else np.asarray(made)
        names = [f"{self.spec_name()}{number + 1}" for number in range(made.shape[1])]
        if hasattr(self.estimator_, "get_feature_names_out"):
            names = self.estimator_.get_feature_names_out([column.name for column in table.inputs])
        return table.with_inputs(
            Column.numeric(str(n), own, scaled=True) for n, own in zip(names, made.T)
        )


class _Resampler(_Foreign, Resampler):
    def _resample(self, table: Table) -> Table:
        if not table.inputs or not np.ptp(table.y):
            return table
        encoder = Encoder.learn(table, scale=getattr(self, "scale", True) is True)
        encoded = encoder.apply(table)
        estimator, (points, y) = self._called("fit_resample", encoded, np.array(table.y))
        if hasattr(estimator, "sample_indices_"):
            return table.take(estimator.sample_indices_)
        originals = np.ascontiguousarray(encoded.matrix())
        parents, is_made = _parents_of(np.ascontiguousarray(points), y, originals, table.y)
        if np.array_equal(points[: len(table)], originals):
            parents[: len(table)] = np.arange(len(table))[:, None]
        values = {}
        for column, own in zip(encoded.inputs, points[is_made].T):
            if column.name in table.schema.places and table[column.name].kind.is_number:
                mean, deviation = encoder.scales.get(column.name, (0, 1))
                values[column.name] = own * deviation + mean
        grown = table.with_synthetic(values, parents[is_made])
        return grown.take(np.append(parents[~is_made, 0], np.arange(len(table), len(grown))))


def _parents_of(points: Floats, y: Ints, originals: Floats, classes: Ints) -> tuple[Ints, Any]:
    """The two rows of its class that each point lies most nearly between, and whether it is new."""
    parents, is_made = np.empty((len(points), 2), np.intp), np.empty(len(points), np.bool_)
    for index in np.unique(y):
        rows, own = np.flatnonzero(classes == index), np.flatnonzero(y == index)
        known, asked = (Points(each, points.shape[1]) for each in (originals[rows], points[own]))
        distances, found = known.nearest(asked, min(CANDIDATE_PARENTS, len(rows)))
        is_made[own] = np.abs(known.values[found[:, 0]] - asked.values).max(axis=1) > 1e-9
        parents[own] = rows[found[:, :1]]
        for at in np.flatnonzero(is_made[own]):
            near = known.values[found[at]]
            detours = np.add.outer(distances[at], distances[at]) - cdist(near, near)
            parents[own[at]] = rows[found[at, sorted(divmod(detours.argmin(), len(near)))]]
    return parents, is_made


def component_for(declaration: Any, estimator: Any) -> type:
    defaults = {n: p.default for n, p in inspect.signature(estimator).parameters.items()}
    if unknown := declaration.defaults.keys() - defaults.keys():
        raise SpecError(f"{estimator.__name__} has no parameter {min(unknown)!r}.")
    defaults |= declaration.defaults
    offered = {n: v for n, v in defaults.items() if n not in WITHHELD and _is_writable(v)}
    fixed = {n: v for n, v in declaration.defaults.items() if n not in {*offered, "random_state"}}
    sample, documented = estimator(**fixed, **offered), _documented(estimator)
    hints = {
        name: _hint(value, *documented.get(name, ("", name))) for name, value in offered.items()
    }
    summary = (inspect.getdoc(estimator) or "").partition("\n\n")[0]
    namespace = {
        "__doc__": f"{declaration.summary}\n\n{estimator.__name__}: {summary}",
        "__module__": estimator.__module__,
        "__annotations__": {"scale": Scale} | hints,
        "declaration": declaration,
        "estimator_class": estimator,
        "fixed": fixed,
    }
    if (base := _base_for(sample)) is _Filter:
        namespace["needs_target"] = get_tags(sample).target_tags.required
    return with_parameters(type(estimator.__name__, (base,), namespace | {"scale": True} | offered))


def _base_for(estimator: Any) -> type:
    if hasattr(estimator, "fit_resample"):
        return _Resampler
    if is_classifier(estimator):
        return _Classifier
    if is_regressor(estimator):
        return _Regressor
    if hasattr(estimator, "transform"):
        return _Filter
    raise SpecError(
        f"{type(estimator).__name__} does not classify, regress, transform or resample."
    )


def _documented(estimator: Any) -> dict[str, tuple[str, str]]:
    """Each parameter's type and first sentence, from a docstring in numpy's style."""
    text = re.split(
        r"\n\w+\n-{3,}\n", (inspect.getdoc(estimator) or "").partition("Parameters\n---")[2]
    )[0]
    found = re.findall(r"^(\w+) ?: (.*)\n((?:    .*\n?)+)", text, re.MULTILINE)
    return {
        n: (kind, re.split(r"(?<=\.) (?=[A-Z])", " ".join(about.split()))[0])
        for n, kind, about in found
    }


def _hint(default: Any, kind: str, about: str) -> Any:
    hint: Any = Any
    if listed := re.fullmatch(r"""\{((?:\s*["'][\w-]+["'],?)+)\},?\s*default.*""", kind):
        hint = Literal[tuple(dict.fromkeys([*re.findall(r"[\w-]+", listed[1]), default]))]
    elif plain := re.fullmatch(r"(bool|int|float),?\s*default.*", kind):
        hint = {"bool": bool, "int": int, "float": float}[plain[1]]
        hint = hint | None if default is None else hint if isinstance(default, hint) else Any
    return Annotated[hint, Param(about)]


def _is_writable(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_writable, value))
    return (
        value is None
        or isinstance(value, int | str)
        or (isinstance(value, float) and bool(np.isfinite(value)))
    )


def _plain(value: Any) -> Any:
    """A bare word in a spec is text."""
    return value.name if isinstance(value, Call) else value
