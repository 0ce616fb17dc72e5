"""Where TACTIC keeps its caches, and how it writes a file."""

import os
import uuid
from pathlib import Path


def cache_folder() -> Path:
    """Find the folder for downloads and compiled code. Everything in it can be made again."""
    if chosen := os.environ.get("TACTIC_CACHE_DIR"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tactic"


def write_atomically(path: Path, content: bytes) -> None:
    """Leave either the old file or the whole new one at `path`, whatever interrupts the write."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
