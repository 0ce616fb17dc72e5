"""Replace a folder's files all together or not at all, and never one that TACTIC did not write."""

import hashlib
import json
import os
import shutil
import signal
import threading
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from tactic.errors import InputError
from tactic.tables.names import listed

RECORD = "run.json"
_LOCK = ".tactic.lock"
_DRAFTS = ".tactic-*.tmp"


def fingerprint(content: bytes) -> str:
    """Compute the SHA-256 by which a folder's record recognises one of its files."""
    return hashlib.sha256(content).hexdigest()


@dataclass(frozen=True)
class FolderFormat:
    """One kind of output folder, whose run.json names the format and lists the other files.

    Attributes:
        name: The `format` in run.json, which begins with "tactic-".
        version: The `format_version` that is written. Older ones are read, and newer ones refused.
    """

    name: str
    version: int

    def read_record(self, folder: Path) -> dict[str, Any] | None:
        """Read the folder's run.json, or return None if TACTIC did not write one there."""
        record = _record_in(folder)
        if record is None:
            return None
        if record["format"] != self.name:
            raise InputError(
                f"{folder} holds another kind of output ({record['format']}, not {self.name}); "
                "choose another folder"
            )
        if record.get("format_version") not in range(1, self.version + 1):
            raise InputError(
                f"{folder} holds a result in format {record.get('format_version')}, and this TACTIC knows "
                f"formats up to {self.version}; upgrade tactic-scl"
            )
        return record if isinstance(record.get("files"), dict) else None

    def check(self, folder: Path, names: Iterable[str]) -> None:
        """Raise now, before any long work, what writing files of these `names` to `folder` would raise."""
        with _as_input_error(folder):
            _check_writable(folder)
            if folder.exists():
                with _sole_writer(folder):
                    self._replaceable(folder, [*names, RECORD])

    def write(self, folder: Path, files: Mapping[str, str | bytes], record: Mapping[str, Any]) -> None:
        """Write `files` by name, and `record` as run.json, in place of any earlier output of this format.

        `record` is plain data without NaN. It gains `format`, `format_version` and `files`.
        """
        contents = {name: file.encode() if isinstance(file, str) else file for name, file in files.items()}
        fingerprints = {name: fingerprint(content) for name, content in contents.items()}
        whole = {"format": self.name, "format_version": self.version, **record, "files": fingerprints}
        text = json.dumps(whole, indent=2, ensure_ascii=False, allow_nan=False, default=str) + "\n"
        # The record comes last, which is how a later run tells how far a killed one got.
        contents[RECORD] = text.encode(errors="replace")
        with _as_input_error(folder):
            _check_writable(folder)
            fresh = not folder.exists()
            try:
                with _sole_writer(folder):
                    _replace_files(folder, self._replaceable(folder, contents), contents)
            except BaseException:
                if fresh:
                    with suppress(OSError):
                        folder.rmdir()
                raise

    def _replaceable(self, folder: Path, names: Iterable[str]) -> list[str]:
        """List the unedited files of the earlier output. Any other file among `names` is an error."""
        record = self.read_record(folder)
        ours = [] if record is None else [*_unedited(folder, record["files"]), RECORD]
        foreign = [name for name in names if os.path.lexists(folder / name) and name not in ours]
        if foreign:
            raise InputError(
                f"{folder} holds {listed(foreign)}, which TACTIC did not write or which changed since; move "
                f"{'them' if len(foreign) > 1 else 'it'} away or choose another folder"
            )
        return ours


def _record_in(folder: Path) -> dict[str, Any] | None:
    try:
        record = json.loads((folder / RECORD).read_bytes()) if (folder / RECORD).is_file() else None
    except (OSError, ValueError):
        return None
    return record if isinstance(record, dict) and str(record.get("format")).startswith("tactic-") else None


def _unedited(folder: Path, fingerprints: Mapping[str, str]) -> list[str]:
    paths = (path for path in sorted(folder.iterdir()) if path.name in fingerprints)
    return [
        path.name
        for path in paths
        if path.is_file()
        and not path.is_symlink()
        and fingerprint(path.read_bytes()) == fingerprints[path.name]
    ]


def _check_writable(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise InputError(f"{nearest} is not a folder; choose another place for the output")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"cannot write to {nearest}: permission denied")


@contextmanager
def _sole_writer(folder: Path) -> Iterator[None]:
    """Wait until no other run writes to `folder`, and clear away what a killed one left there."""
    path = folder / _LOCK
    while True:
        folder.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as opened, FileLock(path):
            # Each run removes the lock's file as it leaves. A lock on a removed file keeps nobody out.
            if os.fstat(opened.fileno()).st_nlink == 0:
                continue
            try:
                for draft in folder.glob(_DRAFTS):
                    _roll_back(folder, draft)
                yield
            finally:
                with suppress(OSError):
                    path.unlink()
            return


def _replace_files(folder: Path, earlier: Iterable[str], files: Mapping[str, bytes]) -> None:
    """Write everything aside first, so that only renames, which need no space, touch the folder."""
    draft = folder / _DRAFTS.replace("*", uuid.uuid4().hex[:12])
    try:
        (draft / "new").mkdir(parents=True)
        (draft / "old").mkdir()
        for name, content in files.items():
            with (draft / "new" / name).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        moves = [(folder / name, draft / "old" / name) for name in earlier]
        moves += [(draft / "new" / name, folder / name) for name in files]
        with _signals_deferred():
            with ExitStack() as undo:
                for source, target in moves:
                    source.rename(target)
                    undo.callback(target.rename, source)
                undo.pop_all()
            shutil.rmtree(draft, ignore_errors=True)
    except BaseException:
        # If even putting the old files back has failed, they are left for the next run to put back.
        if not any(draft.glob("old/*")):
            shutil.rmtree(draft, ignore_errors=True)
        raise


def _roll_back(folder: Path, draft: Path) -> None:
    """Remove a killed run's draft. If it had begun its renames and not ended them, undo them first."""
    if unfinished := _record_in(draft / "new"):
        for name in _unedited(folder, unfinished["files"]):
            if not (draft / "new" / name).exists():
                (folder / name).rename(draft / "new" / name)
        for path in draft.glob("old/*"):
            if not os.path.lexists(folder / path.name):
                path.rename(folder / path.name)
        (draft / "new" / RECORD).unlink()
    shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def _signals_deferred() -> Iterator[None]:
    """Put off Ctrl-C and SIGTERM until the block has ended."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received: list[int] = []
    numbers = [number for number in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(number) is not None]
    handlers = {number: signal.signal(number, lambda got, _: received.append(got)) for number in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for got in received:
            signal.raise_signal(got)


@contextmanager
def _as_input_error(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror or error}") from error
