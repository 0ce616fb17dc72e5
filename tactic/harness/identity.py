"""What makes two jobs the same: their settings, their parts' revisions or code, and the files they read."""

import dataclasses
import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from tactic.errors import InputError, UnavailableError
from tactic.harness.parts import build_callable, find_target
from tactic.harness.plugins.code import Code, load_code
from tactic.harness.stored_names import as_keyed
from tactic.input_files import input_files_of

PATH_SETTINGS = ("init", "path", "checkpoint", "weights")
REVISION, CODE = "_revision_", "_code_"


@dataclass(frozen=True)
class Identity:
    """An identity tells one method or data source from all others. Only `code` holds a local path."""

    shown: dict[str, Any]
    """The settings with revisions, and each file as its name and digest."""
    settings_digest: str
    """The digest of the settings, in the spelling that keys have always had."""
    files_digest: str
    """The digest of the files that the parts list in `input_files()`, such as shipped weights."""
    code: dict[str, Code]
    """The code of the plug-ins, by `_target_`."""

    @classmethod
    def of(cls, settings: dict[str, Any], where: str) -> Self:
        """Identify the part with these settings. Building it also checks them, before any job starts."""
        code = load_code(settings)
        part = build_callable(settings, where)
        try:
            files = list(_input_files(part))
        except UnavailableError:
            files = []  # The job will meet the same error, and be recorded as unavailable.
        return cls(
            _portable(settings, files, code, named=True),
            digest(as_keyed(_portable(settings, files, code, named=False))),
            digest([_file_digest(path) for path in files]),
            code,
        )

    @property
    def reads_files(self) -> bool:
        """Tell whether the part lists any input file."""
        return self.files_digest != digest([])


def digest(value: Any) -> str:
    """Return a short digest of plain data, dataclasses and arrays."""
    return hashlib.sha256(json.dumps(_plain(value), sort_keys=True).encode()).hexdigest()[:20]


def revision_of(target: Any) -> int:
    """Return the number that a part's class raises whenever its output changes."""
    return getattr(target, "revision", 0)


def _portable(settings: Any, files: list[Path], code: dict[str, Code], named: bool) -> Any:
    """Add each part's revision and code to the settings, and put each file's content in place of its path."""
    if isinstance(settings, list):
        return [_portable(item, files, code, named) for item in settings]
    if not isinstance(settings, dict):
        return settings
    result = {key: _portable(value, files, code, named) for key, value in settings.items()}
    for key in PATH_SETTINGS:
        if isinstance(result.get(key), str):
            result[key] = _by_content(result[key], files, named)
    if "_target_" in settings:
        target = settings["_target_"]
        if revision := revision_of(find_target(target)):
            result[REVISION] = revision
        if target in code:
            result[CODE] = code[target].digest
    return result


def _by_content(setting: str, files: list[Path], named: bool) -> str:
    """A folder stands for the files that are read from it, so an unrelated one called `scratch` is not."""
    path = Path(setting).expanduser()
    inside = [file for file in files if path in file.parents]
    if path.is_file():
        content = _file_digest(path)
    elif inside:
        content = digest([_file_digest(file) for file in inside])
    else:
        return setting
    if not named:
        return content
    # A folder of cases shows alike for all of them, so that their records can be pooled.
    is_collection = bool(inside) and all(file.parent != path for file in inside)
    return path.resolve().name if is_collection else f"{Path(setting).name}@{content}"


def _file_digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:20]
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def _input_files(part: Any) -> Iterator[Path]:
    yield from input_files_of(part)
    if dataclasses.is_dataclass(part):
        for field in dataclasses.fields(part):
            yield from _input_files(getattr(part, field.name))


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return [type(value).__qualname__, revision_of(value), _plain(fields)]
    if isinstance(value, np.ndarray):
        return [value.shape, value.dtype.str, hashlib.sha256(value.tobytes()).hexdigest()]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
