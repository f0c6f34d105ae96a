"""Writing a file whole, or not at all."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from pukeko.core.errors import DataError, nearest

type PathLike = str | os.PathLike[str]

BINARY_ENDINGS = (".pdf", ".png", ".jpg", ".jpeg", ".docx", ".xlsx")

_drafts: set[Path] = set()


def check_writable(path: PathLike) -> None:
    """Refuse a hopeless destination before the work that would fill it."""
    destination = Path(path)
    if os.path.isdir(destination):
        raise DataError(f"Cannot write {destination}: it is a folder.")
    if not os.path.isdir(destination.parent):
        raise DataError(f"Cannot write {destination}: there is no folder {destination.parent}.")


@contextlib.contextmanager
def written_whole(path: PathLike) -> Iterator[BinaryIO]:
    """Open a draft beside `path`, which takes its place only if the block succeeds."""
    check_writable(path)
    destination = Path(path).resolve()
    draft = destination.with_name(f".pukeko-{os.urandom(6).hex()}.part")
    _drafts.add(draft)
    try:
        if Path(path).exists() and not Path(path).is_file():
            # Renaming would put a plain file in the place of a pipe or of /dev/null.
            with Path(path).open("wb") as device:
                yield device
            return
        with draft.open("xb") as file:
            if destination.exists():
                shutil.copymode(destination, draft)
            yield file
        draft.replace(destination)
    except OSError as error:
        raise DataError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        _discard(draft)


def discard_drafts() -> None:
    """Remove unfinished files, for a process that is about to end without unwinding."""
    for draft in list(_drafts):
        _discard(draft)


def _discard(draft: Path) -> None:
    with contextlib.suppress(OSError):
        draft.unlink()
    _drafts.discard(draft)


def absence_of(path: Path) -> str:
    match = nearest(path.name, (other.name for other in path.parent.glob("*")))
    return f"There is no file {path}." + (
        f" Did you mean {path.with_name(match)}?" if match else ""
    )


def read_bytes(path: PathLike) -> bytes:
    source = Path(path)
    try:
        return source.read_bytes()
    except FileNotFoundError:
        raise DataError(absence_of(source)) from None
    except OSError as error:
        raise DataError(f"Cannot read {source}: {error.strerror}.") from None


def check_not_binary(path: PathLike, holds: str) -> None:
    """Text under such an ending is a file that nothing will open."""
    if (ending := Path(path).suffix.lower()) in BINARY_ENDINGS:
        raise DataError(f"Cannot write {ending}: this would hold {holds}. Change the ending.")
