"""Download the benchmarks' files once, check them, and read arrays out of the zipped ones."""

import hashlib
import io
import os
import zipfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np

from tactic.errors import UnavailableError
from tactic.files import cache_folder

SOURCE = "https://raw.githubusercontent.com/kurowasan/GraN-DAG/d86ab59325730d742d67b4a1c964bde5145a9b9c/data/"


@dataclass(frozen=True)
class Archive:
    """An archive is a file on the web with a known checksum."""

    url: str
    sha256: str
    folder: str = ""
    """Where it lies within the cache, or within TACTIC_DATA_DIR."""

    @property
    def name(self) -> str:
        """Return the file's path within the cache, or within TACTIC_DATA_DIR."""
        return PurePosixPath(self.folder, self.url.rpartition("/")[2]).as_posix()

    def arrays(self, *members: str) -> list[np.ndarray]:
        """Read the named NumPy files out of a zip archive."""
        with zipfile.ZipFile(self.fetch()) as archive:
            return [np.load(io.BytesIO(archive.read(member)), allow_pickle=False) for member in members]

    def fetch(self) -> Path:
        """Return the checked file: from TACTIC_DATA_DIR if that is set, else from the cache or the web."""
        if folder := os.environ.get("TACTIC_DATA_DIR"):
            return self._supplied(Path(folder) / self.name)
        import pooch

        path = cache_folder() / "data" / self.name
        try:
            return Path(pooch.retrieve(self.url, f"sha256:{self.sha256}", path.name, path.parent))
        except (OSError, ValueError) as error:
            cause = "its checksum is wrong" if type(error) is ValueError else type(error).__name__
            raise UnavailableError(
                f"cannot download {self.url} ({cause}): put it in a folder as {self.name}, "
                "and set TACTIC_DATA_DIR to that folder"
            ) from error

    def _supplied(self, path: Path) -> Path:
        try:
            digest = hashlib.sha256(path.read_bytes()).hexdigest()
        except OSError as error:
            raise UnavailableError(
                f"cannot read {self.name} in TACTIC_DATA_DIR ({error.strerror}): "
                f"put it there from {self.url}, or unset the variable to download it"
            ) from error
        if digest != self.sha256:
            raise UnavailableError(
                f"{self.name} in TACTIC_DATA_DIR has the wrong checksum: replace it from {self.url}"
            )
        return path


SACHS = Archive(SOURCE + "sachs.zip", "7fc02c1cf6919804684e06962c5f963a240fed28ec14b5c122c35c70ac3753b2")
SYNTREN = Archive(
    SOURCE + "syntren_p20.zip", "ff866971370d6b6eb9648845d69eb81ec5ad9d3640cb33794f876552dc29fe51"
)
