"""A folder of records, safe to share between workers and to kill a worker on."""

import functools
import gzip
import io
import os
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from filelock import BaseFileLock, FileLock

from tactic.arrays import Floats
from tactic.errors import InputError
from tactic.files import write_atomically
from tactic.harness.identity import digest
from tactic.harness.job import Job
from tactic.harness.record import Record

FINISHED, UNFINISHED, PACK = "jobs", "failures", "packed.jsonl.gz"
SHARED_VERSION = 1
"""The version of the shared stages and trainings. Raising it makes jobs compute them again."""
Parser: TypeAlias = Callable[[bytes, object], Record]


@dataclass(frozen=True)
class Store:
    """A store holds the records of finished and unfinished jobs, and the work that jobs share."""

    folder: Path
    rerun: str | None = None
    """Shared work counts only if it was done under this name, if one is given."""
    code: tuple[str, ...] = ()
    """The digests of the plug-ins that shared work may depend on."""

    @classmethod
    def shared_by(cls, job: Job) -> "Store":
        """Return the store as the job's method sees it."""
        digests = sorted({code.digest for code in job.method_identity.code.values()})
        return cls(job.store, job.rerun, tuple(digests))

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
        """Return the job's record, if it has finished, is current, and holds all that the job asks for."""
        if not self._counts(job.key, job.rerun):
            return None
        record = _read(self._result_path(job)) or self._packed().get(job.key)
        if record is None or record.has_outdated_step or (job.details and not record.details):
            return None
        return record

    def save(self, job: Job, record: Record) -> None:
        """Store the job's record, in place of any earlier failure."""
        path = self._result_path(job) if record.status == "finished" else self._failure_path(job)
        try:
            self._failure_path(job).unlink(missing_ok=True)
            write_atomically(path, record.encode())
            if record.status == "finished":
                self._mark(job.key, job.rerun)
        except OSError as error:
            raise InputError(f"cannot write to the store {self.folder}: {error.strerror}") from error

    def records(self, brief: bool = False) -> Iterator[Record]:
        """Yield every record. With `brief`, they may lack their graphs, scores and traces."""
        parse = Record.parse_brief if brief else Record.parse
        yield from self._finished(parse)
        yield from self._loose(UNFINISHED, parse)

    def pack(self) -> int:
        """Move the finished records into one file, a quarter of their size. Return their number."""
        with self.lock(PACK):
            records = {record.key: record for record in self._finished()}
            # Like settings side by side compress best.
            ordered = sorted(records.values(), key=lambda record: (repr(record.settings), record.key))
            lines = b"".join(record.encode().replace(b"\n", b"") + b"\n" for record in ordered)
            write_atomically(self.folder / FINISHED / PACK, gzip.compress(lines, mtime=0))
            for key in records:
                (self.folder / FINISHED / f"{key}.json").unlink(missing_ok=True)
        return len(records)

    def lock(self, name: str) -> BaseFileLock:
        """Return the lock of this name. The system releases it when its holder dies."""
        return FileLock(self.scratch("locks") / f"{name}.lock")

    def stage(self, name: str, settings: object, values: Floats, compute: Callable[[], Floats]) -> Floats:
        """Return a shared stage. The first job that needs it computes it, while the others wait."""
        stem = f"{name}-{digest([SHARED_VERSION, settings, values, *self.code])}"
        path = self.scratch("stages") / f"{stem}.npy"
        with self.lock(stem):
            if self._counts(stem, self.rerun):
                with suppress(FileNotFoundError, ValueError, EOFError):
                    return np.load(path, allow_pickle=False)
            result, content = compute(), io.BytesIO()
            np.save(content, result, allow_pickle=False)
            write_atomically(path, content.getvalue())
            self._mark(stem, self.rerun)
            return result

    @contextmanager
    def workspace(self, name: str, settings: object) -> Iterator[Path]:
        """Hold the folder of a shared training, in which one job works while the others wait."""
        path = self.workspace_path(name, settings)
        self.scratch(path.parent.name)
        with self.lock(path.name):
            if not self._counts(path.name, self.rerun):
                shutil.rmtree(path, ignore_errors=True)
                self._mark(path.name, self.rerun)
            yield path

    def workspace_path(self, name: str, settings: object) -> Path:
        """Return the folder of a shared training, without taking its lock."""
        return self.folder / "trainings" / f"{name}-{digest([SHARED_VERSION, settings, *self.code])}"

    def scratch(self, name: str) -> Path:
        """Return a subfolder that holds no record, and that git ignores."""
        folder = self.folder / name
        if not (folder / ".gitignore").exists():
            write_atomically(folder / ".gitignore", b"*\n")
        return folder

    def _counts(self, name: str, rerun: str | None) -> bool:
        """A rerun marks what it has redone, so that its other jobs, or a requeued task, do not redo it."""
        return rerun is None or (self.folder / "reruns" / rerun / name).exists()

    def _mark(self, name: str, rerun: str | None) -> None:
        if rerun is not None:
            write_atomically(self.scratch("reruns") / rerun / name, b"")

    def _finished(self, parse: Parser = Record.parse) -> Iterator[Record]:
        """Read one record at a time, by key: holding thousands keeps the garbage collector busy."""
        # The loose ones are listed first, so that none is missed if they are being packed meanwhile.
        loose = {path.stem: path for path in (self.folder / FINISHED).glob("*.json")}
        packed, seen = self._packed(parse), set()
        for key in sorted(loose.keys() | packed.keys()):
            record = packed.get(key)
            if key in loose:
                record = _read(loose[key], parse) or self._packed(parse).get(key)
            if record and record.key not in seen:
                seen.add(record.key)
                yield record

    def _loose(self, kind: str, parse: Parser) -> Iterator[Record]:
        paths = sorted((self.folder / kind).glob("*.json"), key=str)
        return filter(None, (_read(path, parse) for path in paths))

    def _packed(self, parse: Parser = Record.parse) -> dict[str, Record]:
        path = self.folder / FINISHED / PACK
        try:
            status = path.stat()
            return _unpack(path.absolute(), (status.st_ino, status.st_mtime_ns, status.st_size), parse)
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error

    def _result_path(self, job: Job) -> Path:
        return self.folder / FINISHED / f"{job.key}.json"

    def _failure_path(self, job: Job) -> Path:
        return self.folder / UNFINISHED / f"{job.settings_key}.json"


@functools.lru_cache(maxsize=2)
def _unpack(path: Path, version: object, parse: Parser) -> dict[str, Record]:
    """`version` tells the file from an earlier one at the same path."""
    records = (parse(line, path) for line in gzip.decompress(path.read_bytes()).splitlines())
    return {record.key: record for record in records}


def _read(path: Path, parse: Parser = Record.parse) -> Record | None:
    try:
        return parse(path.read_bytes(), path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
