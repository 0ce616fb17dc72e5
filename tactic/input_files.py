"""How a part tells the harness which files it reads, so that their content enters a job's key."""

from pathlib import Path
from typing import Protocol, runtime_checkable


@runtime_checkable
class ReadsFiles(Protocol):
    """Any part, such as a method or a data source, may define `input_files` without inheriting from this."""

    def input_files(self) -> list[Path]:
        """Return the files whose content the part's output depends on. By default there are none."""
        return []


def input_files_of(part: object) -> list[Path]:
    """Return the files that `part` lists, or none if it does not define `input_files`."""
    return [Path(path) for path in part.input_files()] if isinstance(part, ReadsFiles) else []
