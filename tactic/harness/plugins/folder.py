"""Keep track of the folder of `plugins=DIR`, which holds Python modules and conf/<group>/*.yaml."""

import sys
from pathlib import Path

from tactic.errors import InputError
from tactic.harness.folders import config_folder
from tactic.harness.plugins.importing import forget

_in_use: Path | None = None
_added: set[str] = set()
"""The entries of sys.path that are not the user's own."""


def use_folder(folder: Path | None) -> None:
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
        if (config_folder() / file.parent.name / file.name).exists():
            raise InputError(f"TACTIC has its own {file.parent.name}={file.stem}: rename {file}")


def folder_in_use() -> Path | None:
    """Return the plug-in folder of the config that was composed last."""
    return _in_use


def add_to_path(folder: Path) -> None:
    """Add `folder` at the end of the path, so that a plug-in's `random.py` cannot break a library."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
        _added.add(str(folder))
