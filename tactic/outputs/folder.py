"""Replace a folder's files all together or not at all, and never one that TACTIC did not write."""

import hashlib
import json
import os
import shutil
import signal
import threading
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tactic.errors import InputError
from tactic.tables.names import listed

RECORD = "run.json"
FORMAT = "tactic-result"
VERSION = 2


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def read_record(folder: Path) -> dict | None:
    """The folder's run.json, if TACTIC wrote it. It lists the other files, each with its fingerprint."""
    try:
        record = json.loads((folder / RECORD).read_bytes()) if (folder / RECORD).is_file() else None
    except (OSError, ValueError):
        return None
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        return None
    if record.get("format_version") not in range(1, VERSION + 1):
        raise InputError(
            f"{folder} holds a result in format {record.get('format_version')}, and this TACTIC knows "
            f"formats up to {VERSION}; upgrade tactic-scl"
        )
    return record if isinstance(record.get("files"), dict) else None


def check_replaceable(folder: Path, names: Iterable[str]) -> None:
    """Refuse `folder` if it cannot be written, or if any of `names` in it is not as TACTIC left it."""
    with _as_input_error(folder):
        nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
        if not nearest.is_dir():
            raise InputError(f"{nearest} is not a folder; choose another place for the output")
        if not os.access(nearest, os.W_OK | os.X_OK):
            raise InputError(f"cannot write to {nearest}: permission denied")
        record = read_record(folder)
        foreign = [
            name for name in names if os.path.lexists(folder / name) and not _is_ours(folder / name, record)
        ]
    if foreign:
        raise InputError(
            f"{folder} holds {listed(foreign)}, which TACTIC did not write or which changed since; move "
            f"{'them' if len(foreign) > 1 else 'it'} away or choose another folder"
        )


def _is_ours(path: Path, record: dict | None) -> bool:
    if record is None or path.is_symlink() or not path.is_file():
        return False
    return path.name == RECORD or record["files"].get(path.name) == fingerprint(path.read_bytes())


def replace_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write everything aside first, so that only renames, which need no space, touch the folder."""
    check_replaceable(folder, files)
    with _as_input_error(folder):
        fresh = not folder.exists()
        draft = (folder.parent if fresh else folder) / f".tactic-{uuid.uuid4().hex[:12]}.tmp"
        try:
            (draft / "new").mkdir(parents=True)
            (draft / "old").mkdir()
            for name, content in files.items():
                with (draft / "new" / name).open("wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
            with _signals_deferred():
                if fresh:
                    (draft / "new").rename(folder)
                else:
                    _swap(folder, draft, files)
                shutil.rmtree(draft, ignore_errors=True)
        except BaseException:
            # If even putting the old files back has failed, they are left where they can be found.
            if not any(draft.glob("old/*")):
                shutil.rmtree(draft, ignore_errors=True)
            raise


def _swap(folder: Path, draft: Path, names: Iterable[str]) -> None:
    moves = [(folder / name, draft / "old" / name) for name in names if (folder / name).exists()]
    moves += [(draft / "new" / name, folder / name) for name in names]
    with ExitStack() as undo:
        for source, target in moves:
            source.rename(target)
            undo.callback(target.rename, source)
        undo.pop_all()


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
