"""A folder of records, safe to share between workers and to kill a worker on."""

import functools
import gzip
import io
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from filelock import BaseFileLock, FileLock

from tactic.arrays import Floats
from tactic.errors import InputError
from tactic.files import write_atomically
from tactic.harness.identity import digest
from tactic.harness.job import Job
from tactic.harness.record import FORMAT_VERSION, Record

FINISHED, UNFINISHED, PACK = "jobs", "failures", "packed.jsonl.gz"


@dataclass(frozen=True)
class Store:
    folder: Path

    def open(self) -> None:
        """Fail now, rather than after the first job, if nothing can be stored here."""
        try:
            (self.folder / FINISHED).mkdir(parents=True, exist_ok=True)
            self.scratch("locks")
        except OSError as error:
            raise InputError(f"cannot use {self.folder} as the store: {error.strerror}") from error
        if not os.access(self.folder / FINISHED, os.W_OK):
            raise InputError(f"cannot use {self.folder} as the store: it is not writable")

    def result(self, job: Job) -> Record | None:
        """The job's record, if it has finished."""
        return _read(self._result_path(job)) or self._packed().get(job.key)

    def save(self, job: Job, record: Record) -> None:
        path = self._result_path(job) if record.status == "finished" else self._failure_path(job)
        try:
            self._failure_path(job).unlink(missing_ok=True)
            write_atomically(path, record.encode())
        except OSError as error:
            raise InputError(f"cannot write to the store {self.folder}: {error.strerror}") from error

    def records(self) -> Iterator[Record]:
        yield from self._finished().values()
        yield from self._loose(UNFINISHED)

    def pack(self) -> int:
        """Move the finished records into one file, a quarter of their size. Returns their number."""
        with self.lock(PACK):
            records = self._finished()
            # Like settings side by side compress best.
            ordered = sorted(records.values(), key=lambda record: (repr(record.settings), record.key))
            lines = b"".join(record.encode().replace(b"\n", b"") + b"\n" for record in ordered)
            write_atomically(self.folder / FINISHED / PACK, gzip.compress(lines, mtime=0))
            for key in records:
                (self.folder / FINISHED / f"{key}.json").unlink(missing_ok=True)
        return len(records)

    def lock(self, name: str) -> BaseFileLock:
        """The system releases it when its holder dies, so a killed sweep leaves nothing to clear."""
        return FileLock(self.scratch("locks") / f"{name}.lock")

    def stage(self, name: str, settings: object, values: Floats, compute: Callable[[], Floats]) -> Floats:
        """A shared stage: computed by the first job that needs it, while the others wait."""
        stem = f"{name}-{digest([FORMAT_VERSION, settings, values])}"
        path = self.scratch("stages") / f"{stem}.npy"
        with self.lock(stem):
            try:
                return np.load(path, allow_pickle=False)
            except (FileNotFoundError, ValueError, EOFError):
                content = io.BytesIO()
            result = compute()
            np.save(content, result, allow_pickle=False)
            write_atomically(path, content.getvalue())
            return result

    @contextmanager
    def workspace(self, name: str, settings: object) -> Iterator[Path]:
        """The folder of a shared training: the first job that needs it works there, while the others wait."""
        path = self.workspace_path(name, settings)
        self.scratch(path.parent.name)
        with self.lock(path.name):
            yield path

    def workspace_path(self, name: str, settings: object) -> Path:
        return self.folder / "trainings" / f"{name}-{digest([FORMAT_VERSION, settings])}"

    def scratch(self, name: str) -> Path:
        """A subfolder that git ignores: it holds no record."""
        folder = self.folder / name
        if not (folder / ".gitignore").exists():
            write_atomically(folder / ".gitignore", b"*\n")
        return folder

    def _finished(self) -> dict[str, Record]:
        # The loose ones are read first, so that none is missed if they are being packed meanwhile.
        loose = {record.key: record for record in self._loose(FINISHED)}
        return dict(sorted((self._packed() | loose).items()))

    def _loose(self, kind: str) -> Iterator[Record]:
        return filter(None, map(_read, sorted((self.folder / kind).glob("*.json"))))

    def _packed(self) -> dict[str, Record]:
        path = self.folder / FINISHED / PACK
        try:
            status = path.stat()
            return _unpack(path.absolute(), (status.st_ino, status.st_mtime_ns, status.st_size))
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error

    def _result_path(self, job: Job) -> Path:
        return self.folder / FINISHED / f"{job.key}.json"

    def _failure_path(self, job: Job) -> Path:
        return self.folder / UNFINISHED / f"{job.settings_key}.json"


@functools.lru_cache(maxsize=2)
def _unpack(path: Path, version: object) -> dict[str, Record]:
    """`version` tells the file from an earlier one at the same path."""
    records = (Record.parse(line, path) for line in gzip.decompress(path.read_bytes()).splitlines())
    return {record.key: record for record in records}


def _read(path: Path) -> Record | None:
    try:
        return Record.parse(path.read_bytes(), path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
