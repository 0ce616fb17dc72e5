"""From a path to bytes, and from bytes to text."""

from pathlib import Path

import charset_normalizer

from tactic.errors import InputError
from tactic.reading.limits import MOST, check_size

# With more code pages to choose from, the Western names that most such files hold are often guessed wrong.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def read_bytes(path: Path) -> bytes:
    """Read a file or a pipe whole, unless it is beyond the limit of size."""
    try:
        check_size(bytes=path.stat().st_size)
        with path.open("rb") as file:
            content = file.read(-1 if path.is_file() else MOST["bytes"] + 1)
    except OSError as error:
        causes = {FileNotFoundError: "does not exist", IsADirectoryError: "is a folder, not a file"}
        raise InputError(f"{path} {causes.get(type(error), f'cannot be read: {error.strerror}')}") from error
    check_size(bytes=len(content))  # a pipe's size is known only now
    return content


def read_text(path: Path) -> str:
    """Read a text file that is not empty, with Unix line ends."""
    return decode(read_bytes(path), path)[0]


def decode(content: bytes, source: Path, encoding: str | None = None) -> tuple[str, str]:
    """Return the text with Unix line ends, and the name of the encoding that it was in."""
    if encoding is None:
        guess = charset_normalizer.from_bytes(
            content, steps=1, chunk_size=4096, cp_isolation=_ENCODINGS
        ).best()
        if guess is None:
            raise InputError(
                f"{source} is not text in UTF or in the Western code page; give its --encoding, such as "
                "cp932, gbk, cp1251 or cp1250, or save it as UTF-8"
            )
        encoding = guess.encoding.replace("_", "-")
    try:
        text = content.decode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(f"{source} is not {encoding} text; give --encoding, or save it as UTF-8") from error
    # DOS programs end a file with Ctrl-Z, and fixed-width exports pad with NUL.
    text = text.removeprefix("\ufeff").removesuffix("\x1a").replace("\0", "")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r\r", "\n").replace("\r", "\n")
    if not text or text.isspace():
        raise InputError(f"{source} is empty")
    return text, encoding
