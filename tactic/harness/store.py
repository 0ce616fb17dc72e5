"""A folder of records, safe to share between workers and to kill a worker on."""

import io
import os
from collections.abc import Callable, Iterator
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

FINISHED, UNFINISHED = "jobs", "failures"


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
        return _read(self._result_path(job))

    def save(self, job: Job, record: Record) -> None:
        path = self._result_path(job) if record.status == "finished" else self._failure_path(job)
        try:
            self._failure_path(job).unlink(missing_ok=True)
            write_atomically(path, record.encode())
        except OSError as error:
            raise InputError(f"cannot write to the store {self.folder}: {error.strerror}") from error

    def records(self) -> Iterator[Record]:
        for kind in (FINISHED, UNFINISHED):
            yield from filter(None, map(_read, sorted((self.folder / kind).glob("*.json"))))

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

    def scratch(self, name: str) -> Path:
        """A subfolder that git ignores: it holds no record."""
        folder = self.folder / name
        if not (folder / ".gitignore").exists():
            write_atomically(folder / ".gitignore", b"*\n")
        return folder

    def _result_path(self, job: Job) -> Path:
        return self.folder / FINISHED / f"{job.key}.json"

    def _failure_path(self, job: Job) -> Path:
        return self.folder / UNFINISHED / f"{job.settings_key}.json"


def _read(path: Path) -> Record | None:
    try:
        return Record.parse(path.read_bytes(), path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
