"""What makes two jobs the same: their settings, their algorithms' revisions and the files that they read."""

import dataclasses
import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from tactic.errors import InputError, UnavailableError
from tactic.harness.part_names import keyed_name
from tactic.harness.parts import build, find_target

PATH_SETTINGS = ("init", "path", "checkpoint", "weights")
REVISION = "_revision_"


@dataclass(frozen=True)
class Identity:
    """Of one method or data source. No field holds a location on this machine."""

    shown: dict[str, Any]
    """The settings with revisions, and each file as its name and digest."""
    settings_digest: str
    files_digest: str
    """Of the files that the parts list in `input_files()`, such as shipped weights."""

    @classmethod
    def of(cls, settings: dict[str, Any], where: str) -> Self:
        """Building the part also checks its settings, before any job has started."""
        part = build(settings, where)
        try:
            files = [Path(path) for path in _input_files(part)]
        except UnavailableError:
            files = []  # The job will meet the same error, and be recorded as unavailable.
        return cls(
            _portable(settings, files, named=True),
            digest(_portable(settings, files, named=False)),
            digest([_file_digest(path) for path in files]),
        )


def digest(value: Any) -> str:
    """Of plain data, dataclasses and arrays."""
    return hashlib.sha256(json.dumps(_plain(value), sort_keys=True).encode()).hexdigest()[:20]


def is_outdated(shown: Any) -> bool:
    """Whether an algorithm named in these stored settings has changed or gone since."""
    if not isinstance(shown, dict):
        return isinstance(shown, list) and any(map(is_outdated, shown))
    try:
        changed = "_target_" in shown and shown.get(REVISION, 0) != _revision(find_target(shown["_target_"]))
    except InputError:
        return True
    return changed or any(map(is_outdated, shown.values()))


def _revision(target: Any) -> int:
    return getattr(target, "revision", 0)


def _portable(settings: Any, files: list[Path], named: bool) -> Any:
    if isinstance(settings, list):
        return [_portable(item, files, named) for item in settings]
    if not isinstance(settings, dict):
        return settings
    result = {key: _portable(value, files, named) for key, value in settings.items()}
    for key in PATH_SETTINGS:
        if isinstance(result.get(key), str) and (content := _content(Path(result[key]), files)):
            result[key] = f"{Path(result[key]).name}@{content}" if named else content
    if "_target_" in settings:
        result["_target_"] = keyed_name(settings["_target_"])
        if revision := _revision(find_target(settings["_target_"])):
            result[REVISION] = revision
    return result


def _content(path: Path, files: list[Path]) -> str | None:
    """A folder stands for the files that are read from it, so an unrelated one called `scratch` is not."""
    path = path.expanduser()
    if path.is_file():
        return _file_digest(path)
    inside = [file for file in files if path in file.parents]
    return digest([_file_digest(file) for file in inside]) if inside else None


def _file_digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:20]
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def _input_files(part: Any) -> Iterator[Path]:
    if hasattr(part, "input_files"):
        yield from part.input_files()
    if dataclasses.is_dataclass(part):
        for field in dataclasses.fields(part):
            yield from _input_files(getattr(part, field.name))


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return [type(value).__qualname__, _revision(value), _plain(fields)]
    if isinstance(value, np.ndarray):
        return [value.shape, value.dtype.str, hashlib.sha256(value.tobytes()).hexdigest()]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
