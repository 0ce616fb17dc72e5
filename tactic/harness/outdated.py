"""Which of a store's records were made by code, or from files, that have changed since."""

import functools
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from tactic.errors import InputError
from tactic.files import write_atomically
from tactic.harness.identity import CODE, REVISION, digest, revision_of
from tactic.harness.job import Job
from tactic.harness.parts import find_target, parts_in
from tactic.harness.plugins.code import code_digest
from tactic.harness.record import Record
from tactic.harness.store import Store
from tactic.harness.stored_names import as_keyed

NOTES, NOTES_VERSION = "current.json", 1


def note_current(store: Store, jobs: Iterable[Job]) -> None:
    """Write down the plug-ins and files of these jobs, so that a reader can tell what they supersede."""
    code, files = {}, {}
    for identity in {id(part): part for job in jobs for part in job.identities.values()}.values():
        if identity.reads_files:
            files[digest(as_keyed(identity.shown))] = identity.files_digest
        for part in parts_in(identity.shown):
            if found := identity.code.get(part["_target_"]):
                code[part["_target_"]] = {
                    "digest": part[CODE],
                    "revision": part.get(REVISION, 0),
                    "folder": os.path.relpath(found.folder, store.folder.resolve()),
                    "files": found.files,
                }
    before = _read_notes(store.folder)
    if code.items() <= before["code"].items() and files.items() <= before["files"].items():
        return
    with suppress(OSError), store.lock(NOTES):  # A read-only store still answers for its finished jobs.
        before = _read_notes(store.folder)
        notes = before | {"code": before["code"] | code, "files": before["files"] | files}
        write_atomically(store.folder / NOTES, json.dumps(notes, indent=1, sort_keys=True).encode())


class Outdated:
    """This tells which records of one store are outdated."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._notes = folder, _read_notes(folder)
        self._answers: dict[tuple[str, str | None], bool] = {}
        self._version = functools.cache(self._current_version)

    def __call__(self, record: Record) -> bool:
        """Tell whether the record's parts, steps or files have changed since it was made."""
        return record.has_outdated_step or any(
            self._changed(record.settings[key], record.files.get(key)) for key in ("method", "data")
        )

    def _changed(self, shown: dict[str, Any], files: str | None) -> bool:
        question = repr(shown), files
        if question not in self._answers:
            superseded = (
                files is not None and self._notes["files"].get(digest(as_keyed(shown)), files) != files
            )
            self._answers[question] = superseded or any(
                (part.get(REVISION, 0), part.get(CODE)) != self._version(part["_target_"], CODE in part)
                for part in parts_in(shown)
            )
        return self._answers[question]

    def _current_version(self, target: str, by_code: bool) -> tuple[int, str | None] | None:
        """Return a part's revision and the digest of its code, or None if it has gone."""
        if note := self._notes["code"].get(target):
            try:
                paths = [self._folder / note["folder"] / name for name in note["files"]]
                return note["revision"], code_digest(path.read_bytes() for path in paths)
            except OSError:  # The store has moved away from the plug-in.
                return note["revision"], note["digest"]
        try:
            return None if by_code else (revision_of(find_target(target)), None)
        except InputError:
            return None


def _read_notes(folder: Path) -> dict[str, Any]:
    path = folder / NOTES
    try:
        notes = json.loads(path.read_bytes())
        if notes["format_version"] <= NOTES_VERSION:
            return notes | {"code": dict(notes["code"]), "files": dict(notes["files"])}
    except (FileNotFoundError, NotADirectoryError):
        return {"format_version": NOTES_VERSION, "code": {}, "files": {}}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"cannot read {path}: delete it, and repeat the sweeps' commands") from error
    raise InputError(f"{path} has format {notes['format_version']}: upgrade TACTIC to read it")
