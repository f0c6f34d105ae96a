"""Stored files: a zip of `manifest.json` and `.npy` arrays, which runs no code when opened."""

import contextlib
import hashlib
import importlib.metadata
import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

from pukeko.core.errors import ModelFileError, reason_for
from pukeko.core.files import PathLike, read_bytes, written_whole
from pukeko.evaluation import stability  # noqa: F401 (No component imports its storable class.)
from pukeko.workbench.packing import Packer, Unpacker

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
MAX_UNPACKED_BYTES = 8 * 2**30
MAX_MANIFEST_BYTES = 256 * 2**20
LIBRARIES = ("pukeko", "numpy", "scikit-learn")
MAKERS = {"model": "pukeko train", "workspace": "pukeko explore"}


def write_archive(path: PathLike, kind: str, value: Any, **about: Any) -> None:
    """The file appears whole or not at all."""
    packer = Packer()
    manifest = {
        "format": FORMAT_VERSION,
        **about,
        "versions": {name: importlib.metadata.version(name) for name in LIBRARIES},
        kind: packer.pack(value),
        "records": packer.records,
    }
    sums = {name: zlib.crc32(content) for name, content in packer.members.items()}
    manifest["digest"] = digest_of(manifest, kind, sums)
    with written_whole(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, content in {MANIFEST: json.dumps(manifest).encode(), **packer.members}.items():
            # A member without a date makes the same value give the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)


@contextlib.contextmanager
def opened_archive(path: PathLike, kind: str, *, trust: bool = False) -> Iterator[Any]:
    """Give the stored value. Whatever goes wrong in the block is put down to the file."""
    content = read_bytes(path)
    if not content.startswith(b"PK"):
        raise ModelFileError(f"{path} is not a pukeko {kind}. Make one with '{MAKERS[kind]}'.")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            manifest = _manifest(archive)
            for other in manifest.keys() & MAKERS.keys() - {kind}:
                raise ModelFileError(f"it is a {other}, not a {kind}.")
            yield Unpacker(manifest["records"], archive.read, trust).unpack(manifest[kind])
            # Last, since any other fault says more.
            sums = {own.filename: own.CRC for own in archive.infolist() if own.filename != MANIFEST}
            if manifest["digest"] != digest_of(manifest, kind, sums):
                raise ModelFileError("it was changed after it was saved.")
    except ModelFileError as error:
        raise ModelFileError(f"Cannot open {path}: {error}") from None
    except Exception as error:
        reason = reason_for(error)
        raise ModelFileError(f"{path} is damaged, or is not a pukeko {kind} ({reason}).") from None


def digest_of(manifest: dict[str, Any], kind: str, sums: dict[str, int]) -> str:
    """Shows an edit, which could leave a model that runs and is wrong. It is no signature."""
    content = json.dumps([manifest[kind], manifest["records"], sorted(sums.items())])
    return hashlib.sha256(content.encode()).hexdigest()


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
