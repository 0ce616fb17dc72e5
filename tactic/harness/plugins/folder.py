"""`plugins=DIR`: options in DIR/conf/<group>/*.yaml, and Python modules in DIR."""

import sys
from collections.abc import Sequence
from pathlib import Path

from tactic.errors import InputError
from tactic.harness.plugins.importing import forget

_in_use: Path | None = None
_added: set[str] = set()
"""The entries of sys.path that are not the user's own."""


def plugin_folder(overrides: Sequence[str]) -> Path | None:
    """The folder that `overrides` name. It has to be known before they can be composed."""
    given = [text for text in overrides if text.lstrip("+").startswith("plugins=")]
    if not given:
        return None
    from tactic.harness.composing import early_value

    name = early_value(given[-1])
    if name is None:
        return None
    if type(name) not in (str, int):
        raise InputError(f"plugins must be one folder, not {name!r}")
    folder = Path(str(name)).expanduser().resolve()
    if not folder.is_dir():
        raise InputError(f"plugins={name} is not a folder")
    return folder


def use_folder(folder: Path | None, own_options: Path) -> None:
    """Make the modules in `folder` importable, in place of those of an earlier plug-in folder."""
    global _in_use
    if folder != _in_use:
        forget()
        sys.path[:] = [entry for entry in sys.path if entry not in _added]
        _added.clear()
        _in_use = folder
    if folder is None:
        return
    add_to_path(folder)
    for file in sorted((folder / "conf").glob("*/*.yaml")):
        if (own_options / file.parent.name / file.name).exists():
            raise InputError(f"TACTIC has its own {file.parent.name}={file.stem}: rename {file}")


def folder_in_use() -> Path | None:
    return _in_use


def add_to_path(folder: Path) -> None:
    """At the end, so that a plug-in's `random.py` cannot break a library."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
        _added.add(str(folder))
