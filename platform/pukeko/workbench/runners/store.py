"""Finished work, kept in a folder under keys that say what it is."""

import json
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pukeko.core.errors import ModelFileError
from pukeko.core.files import PathLike
from pukeko.core.monitor import collected_notes, note
from pukeko.evaluation.running import Answers, Job, Runner
from pukeko.workbench.packing import Packer, Unpacker
from pukeko.workbench.runners.keys import key_of


class Store:
    """Entries are packed as model files are, so a folder from elsewhere can run no code."""

    def __init__(self, folder: PathLike, *, fresh: bool = False) -> None:
        self.folder, self.fresh = Path(folder), fresh
        self.reused: list[str] = []
        self.made: list[str] = []
        self._is_writable: bool | None = None

    def kept[Value](self, key: str, make: Callable[[], Value]) -> Value:
        """What `make` gave under this key before, with its notes, or else what it gives now."""
        if not self.fresh and (found := self._read(key)):
            self.reused.append(key)
            value, notes = found
            for text in notes:
                note(text)
            return value
        with collected_notes(relay=True) as notes:
            value = make()
        self._write(key, (value, notes))
        self.made.append(key)
        return value

    def _read(self, key: str) -> Any:
        try:
            check, _, content = (self.folder / key).read_bytes().partition(b"\n")
            if int(check) != zlib.crc32(content):
                return None
            head, _, body = content.partition(b"\n")
            packed, records, places = json.loads(head)
            return Unpacker(records, lambda name: body[slice(*places[name])], False).unpack(packed)
        except (OSError, ValueError):
            # Whatever is absent or damaged is done again.
            return None

    def _write(self, key: str, value: Any) -> None:
        packer, places, end = Packer(), {}, 0
        try:
            with collected_notes():
                packed = packer.pack(value)
        except ModelFileError:
            return
        for name, member in packer.members.items():
            places[name] = end, (end := end + len(member))
        if any(name.endswith(".pickle") for name in places) or self._is_writable is False:
            return
        head = json.dumps([packed, packer.records, places]).encode()
        content = b"".join([head, b"\n", *packer.members.values()])
        try:
            if self._is_writable is None:
                self.folder.mkdir(parents=True, exist_ok=True)
                (self.folder / ".gitignore").write_text("*\n")
                self._is_writable = True
            # The checksum tells an entry that a kill cut short, so it needs no draft.
            (self.folder / key).write_bytes(b"%d\n%b" % (zlib.crc32(content), content))
        except OSError as error:
            self._is_writable = False
            note(f"Finished work cannot be kept in {self.folder}: {error.strerror}.")


class StoredRunner(Runner):
    def __init__(self, store: Store, runner: Runner) -> None:
        self.store, self.runner = store, runner

    def expecting(self, n_jobs: int) -> Any:
        return self.runner.expecting(n_jobs)

    def at_once(self) -> int | None:
        return self.runner.at_once()

    def answers(self, job: Job) -> Answers:
        key = key_of(
            job.model, job.training, job.testing, job.number, job.fold.train, job.fold.test
        )
        return self.store.kept(key, lambda: self.runner.answers(job))
