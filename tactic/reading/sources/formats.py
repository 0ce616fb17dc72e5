"""Open a file in any supported format. The format is told from the file's content, and not from its name."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import pyarrow as pa

from tactic.errors import InputError
from tactic.reading import limits
from tactic.reading.cells import Remarks
from tactic.reading.options import ReadOptions
from tactic.reading.sources.decoding import read_bytes
from tactic.reading.sources.text import read_delimited
from tactic.tables.names import listed, quoted

_ZIP = b"PK\x03\x04"
_UNPACKERS: dict[bytes, Any] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\x28\xb5\x2f\xfd": lambda file: pa.CompressedInputStream(file, "zstd"),
}
_PACKAGES = {
    "dta": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01",
    "sav": rb"\$FL[23]",
    "sas7bdat": rb"\0{12}\xc2\xea\x81\x60",
    "xport": rb"HEADER RECORD\*{7}LIB",
}
"""How the files of Stata, SPSS and SAS begin, by pyreadstat's name for each format."""
_BESIDE_THE_DATA = re.compile(r"(?i)\.|readme|licen[cs]e")


def open_file(path: Path, options: ReadOptions, remarks: Remarks) -> Any:
    """Return the file's table as a Grid, an array or a DataFrame."""
    content = read_bytes(path)
    try:
        content = _unpacked(content, path)
        table = _binary_table(content, path, options, remarks)
    except InputError:
        raise
    except Exception as error:  # each library has errors of its own, and passes on those of its parsers
        raise InputError(f"{path} is damaged, locked or no table ({error}); save it again") from error
    if table is not None:
        return table
    options.refuse("a text file", "sheet")
    return read_delimited(content, path, options, remarks)


def _unpacked(content: bytes, path: Path) -> bytes:
    """Return the one file that `content` holds if it is compressed, and otherwise `content` itself."""
    for start, unpack in _UNPACKERS.items():
        if re.match(start, content):
            with unpack(io.BytesIO(content)) as file:
                content = b"".join(_within_limit(file))
            break
    if content.startswith((b"7z\xbc\xaf", b"Rar!\x1a")) or content[257:263] in (b"ustar\0", b"ustar "):
        raise InputError(f"{path} is an archive; unpack it first")
    if not content.startswith(_ZIP):
        return content
    archive = zipfile.ZipFile(io.BytesIO(content))
    limits.check_size(bytes=sum(part.file_size for part in archive.infolist()))
    if {"[Content_Types].xml", "content.xml"} & set(archive.namelist()):
        return content  # a workbook
    files = [part.filename for part in archive.infolist() if not part.is_dir()]
    tables = [name for name in files if not _BESIDE_THE_DATA.match(PurePosixPath(name).name)]
    if len(tables) != 1:
        raise InputError(
            f"{path} holds {listed(map(quoted, tables)) or 'no table'}; unpack it, and give one file"
        )
    return archive.read(tables[0])


def _within_limit(file: Any) -> list[bytes]:
    """Read a stream in pieces, so that one that unpacks to too much is refused before it fills the memory."""
    pieces: list[bytes] = []
    while piece := file.read(2**24):
        pieces.append(piece)
        limits.check_size(bytes=sum(map(len, pieces)))
    return pieces


def _binary_table(content: bytes, path: Path, options: ReadOptions, remarks: Remarks) -> Any:
    """Return None if `content` is in none of the binary formats, and so should be text."""
    if content.startswith(b"\x93NUMPY"):
        return np.load(io.BytesIO(content), allow_pickle=False)
    if content.startswith(b"PAR1" if path.suffix.lower() in (".parquet", ".pq") else b"PAR1\x15"):
        from pyarrow.parquet import ParquetFile

        file = ParquetFile(io.BytesIO(content))
        limits.check_size(cells=file.metadata.num_rows * file.metadata.num_columns)
        return file.read().to_pandas()
    if content.startswith((_ZIP, b"\xd0\xcf\x11\xe0")):
        from tactic.reading.sources.workbook import read_workbook

        options.refuse("a workbook", "delimiter", "encoding")
        return read_workbook(content, path, options.sheet, remarks)
    for name, start in _PACKAGES.items():
        if re.match(start, content):
            from tactic.reading.sources.packages import read_package_file

            return read_package_file(content, name, options.encoding, remarks)
    return None
