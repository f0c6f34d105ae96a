"""Saving and loading fitted models."""

import os
from typing import Any

from pukeko.core.errors import ModelFileError
from pukeko.core.files import PathLike
from pukeko.core.hooks import PROJECT
from pukeko.core.monitor import collected_notes
from pukeko.data.table import Table
from pukeko.roles.learner import Learner
from pukeko.workbench.archives import opened_archive, write_archive
from pukeko.workbench.packing import Packer, Unpacker


def save(model: Any, path: PathLike) -> None:
    """Store a fitted model. The file appears whole or not at all."""
    if not isinstance(model, Learner):
        raise ModelFileError(f"Only a pukeko model can be saved, not {type(model).__name__}.")
    if not model.__sklearn_is_fitted__():
        raise ModelFileError(f"{model} is not fitted yet, so there is nothing to save.")
    if any(entry.package != PROJECT for entry in model.entries()):
        _check_whole(model)
    data_hash = getattr(model, "provenance_", {}).get("data_hash")
    write_archive(path, "model", model, spec=str(model), data_hash=data_hash)


def load(path: PathLike, *, trust: bool = False) -> Any:
    """Open a model file. One that holds a pickle could run any code, so it needs `trust`."""
    with opened_archive(path, "model", trust=trust) as model:
        _try_out(model)
    return model


def as_model(model: Any) -> Any:
    """Take a fitted model, or load one from a path."""
    if isinstance(model, str | os.PathLike):
        return load(model)
    if not isinstance(model, Learner) or not model.__sklearn_is_fitted__():
        given = model if isinstance(model, Learner) else f"a {type(model).__name__}"
        raise ModelFileError(f"Expected a fitted model or its file, not {given}.")
    return model


def _check_whole(model: Learner) -> None:
    """A plugin may keep something where it is not saved. Better to say so now than on loading."""
    packer = Packer()
    with collected_notes():
        packed = packer.pack(model)
    try:
        _try_out(Unpacker(packer.records, packer.members.__getitem__, trust=True).unpack(packed))
    except AttributeError as error:
        raise ModelFileError(
            f"{model} needs self.{error.name}, which would be lost. Only names that end in an "
            f"underscore are saved, such as self.{error.name}_."
        ) from None


def _try_out(model: Learner) -> None:
    """Score a blank row, so that state that does not hold together fails now and not later."""
    row = Table.blank(model.schema_.inputs)
    with collected_notes():
        (getattr(model, "predict", None) or getattr(model, "apply"))(row)  # noqa: B009
