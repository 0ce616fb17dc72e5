"""Where a study's tables and figures go: a folder, and on request one W&B run."""

from collections.abc import Mapping
from pathlib import Path

from tactic.errors import InputError
from tactic.files import write_atomically


def save_files(files: Mapping[str, bytes], out: Path) -> None:
    """Write the files by name. Any others in `out` stay as they are."""
    try:
        for name, content in files.items():
            write_atomically(out / name, content)
    except OSError as error:
        raise InputError(f"cannot write to {out}: {error.strerror}") from error
