"""Model files: a zip of `manifest.json` and `.npy` arrays, which runs no code when opened."""

import importlib.metadata
import io
import json
import os
import zipfile
from typing import Any

import numpy as np

from pukeko.core.errors import ModelFileError, reason_for
from pukeko.core.files import PathLike, read_bytes, written_whole
from pukeko.core.monitor import collected_notes
from pukeko.data.column import Column
from pukeko.data.origins import Origins
from pukeko.data.table import Table
from pukeko.roles.learner import Learner
from pukeko.workbench.packing import Packer, Unpacker

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
MAX_UNPACKED_BYTES = 8 * 2**30
MAX_MANIFEST_BYTES = 256 * 2**20
LIBRARIES = ("pukeko", "numpy", "scikit-learn")


def save(model: Any, path: PathLike) -> None:
    """Store a fitted model. The file appears whole or not at all."""
    if not isinstance(model, Learner):
        raise ModelFileError(f"Only a pukeko model can be saved, not {type(model).__name__}.")
    if not model.__sklearn_is_fitted__():
        raise ModelFileError(f"{model} is not fitted yet, so there is nothing to save.")
    packer = Packer()
    provenance = getattr(model, "provenance_", {})
    manifest = {
        "format": FORMAT_VERSION,
        "spec": str(model),
        "versions": {name: importlib.metadata.version(name) for name in LIBRARIES},
        "data_hash": provenance.get("data_hash"),
        "model": packer.pack(model),
        "records": packer.records,
    }
    with written_whole(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, content in {MANIFEST: json.dumps(manifest).encode(), **packer.members}.items():
            # A member without a date makes the same model give the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)


def load(path: PathLike, *, trust: bool = False) -> Any:
    """Open a model file. One that holds a pickle could run any code, so it needs `trust`."""
    content = read_bytes(path)
    if not content.startswith(b"PK"):
        raise ModelFileError(f"{path} is not a pukeko model. Make one with 'pukeko train'.")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            manifest = _manifest(archive)
            model = Unpacker(manifest["records"], archive.read, trust).unpack(manifest["model"])
        _try_out(model)
    except ModelFileError as error:
        raise ModelFileError(f"Cannot open {path}: {error}") from None
    except Exception as error:
        reason = reason_for(error)
        raise ModelFileError(f"{path} is damaged, or is not a pukeko model ({reason}).") from None
    return model


def as_model(model: Any) -> Any:
    """Take a fitted model, or load one from a path."""
    if isinstance(model, str | os.PathLike):
        return load(model)
    if not isinstance(model, Learner) or not model.__sklearn_is_fitted__():
        raise ModelFileError(f"Expected a fitted model or its file, not {model}.")
    return model


def _manifest(archive: zipfile.ZipFile) -> Any:
    if (
        sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES
        or archive.getinfo(MANIFEST).file_size > MAX_MANIFEST_BYTES
    ):
        raise ModelFileError(
            f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**30} GiB, or of "
            f"{MAX_MANIFEST_BYTES // 2**20} MiB for its manifest."
        )
    manifest = json.loads(archive.read(MANIFEST))
    if manifest["format"] > FORMAT_VERSION:
        raise ModelFileError(
            f"it has format version {manifest['format']}, and this pukeko reads up to "
            f"{FORMAT_VERSION}. Upgrade pukeko."
        )
    return manifest


def _try_out(model: Learner) -> None:
    """Score a blank row, so that state that does not hold together fails now and not later."""
    columns = tuple(Column.blank(field, 1) for field in model.schema_.inputs)
    row = Table(columns, np.ones(1), Origins.original(1))
    with collected_notes():
        (getattr(model, "predict", None) or getattr(model, "apply"))(row)  # noqa: B009
