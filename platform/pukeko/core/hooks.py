"""The hooks that plugins implement. Each returns a list of declarations and does no work."""

import pluggy

from pukeko.core.declarations import Declaration

PROJECT = "pukeko"
# A plugin may say which it was written for, as `pukeko_hooks_version = 1`.
HOOKS_VERSION = 1
hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


class Hooks:
    @hookspec
    def pukeko_filters(self) -> list[Declaration] | None:
        """Declare `Filter` classes: they learn on training rows and change any rows' columns."""

    @hookspec
    def pukeko_resamplers(self) -> list[Declaration] | None:
        """Declare `Resampler` classes: they change training rows only."""

    @hookspec
    def pukeko_classifiers(self) -> list[Declaration] | None:
        """Declare `Classifier` classes: they give class probabilities and a decision."""

    @hookspec
    def pukeko_meta_classifiers(self) -> list[Declaration] | None:
        """Declare `MetaClassifier` classes: classifiers built from other specs."""

    @hookspec
    def pukeko_regressors(self) -> list[Declaration] | None:
        """Declare `Regressor` classes: they predict a number."""

    @hookspec
    def pukeko_evaluators(self) -> list[Declaration] | None:
        """Declare `Evaluator` classes: they say which rows train and which test."""

    @hookspec
    def pukeko_metrics(self) -> list[Declaration] | None:
        """Declare `Metric` objects. Every evaluation reports them all."""

    @hookspec
    def pukeko_readers(self) -> list[Declaration] | None:
        """Declare functions `(Source, Reading) -> Sheet`, with file endings as aliases."""

    @hookspec
    def pukeko_writers(self) -> list[Declaration] | None:
        """Declare functions `(Table, binary file) -> None`, with file endings as aliases."""

    @hookspec
    def pukeko_exporters(self) -> list[Declaration] | None:
        """Declare functions `(fitted model, *, options) -> str` that write it another way."""

    @hookspec
    def pukeko_steps(self) -> list[Declaration] | None:
        """Declare `Step` classes: they do one thing in a flow."""
