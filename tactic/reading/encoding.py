"""From a file's bytes to UTF-8 text with Unix line ends."""

import codecs
import re
from pathlib import Path

from tactic.errors import InputError
from tactic.reading import limits

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_WINDOWS_PAGES = [f"cp{page}" for page in (*range(1250, 1259), 874, 932, 949, 950)] + ["gb18030"]
# Text in the Latin alphabet has no long runs of accented letters, and no symbols in the middle of a word.
_NOT_LATIN = re.compile(
    r"[^\x00-\x7f\xa0]{4}|[A-Za-z][\xa1-\xa9\xac\xaf\xb3\xb9\xbc-\xbf][a-z]|[\ufffd\u0192\u2020\u2021]"
)
_SAMPLE_BYTES = 1 << 16


def read_bytes(path: Path, count: int = -1) -> bytes:
    """The first `count` bytes of a user's file, or all of it."""
    try:
        limits.check_bytes(path.stat().st_size, str(path))
        with path.open("rb") as file:
            return file.read(count)
    except FileNotFoundError:
        raise InputError(f"{path} does not exist") from None
    except IsADirectoryError:
        raise InputError(f"{path} is a folder, not a file") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def read_text(path: Path) -> str:
    return to_utf8(read_bytes(path), str(path))[0].decode()


def to_utf8(content: bytes, source: str, encoding: str | None = None) -> tuple[bytes, str]:
    """The text, and the name of the encoding that it was in."""
    encoding = encoding or _find_encoding(content)
    if not (encoding == "utf-8" and content.isascii()):
        try:
            content = content.decode(encoding).removeprefix("\ufeff").encode()
        except UnicodeError as error:
            raise InputError(
                f"{source} is not {encoding} text; name its encoding with --encoding, or save it as UTF-8"
            ) from error
    start = content[:_SAMPLE_BYTES]
    if len(re.findall(rb"[\x00-\x08\x0e-\x19]", start)) > 0.02 * len(start) + 2:
        raise InputError(f"{source} is not text; TACTIC reads CSV, TSV, xlsx, xls, ods, Parquet and npy")
    # DOS programs end a file with Ctrl-Z, and fixed-width exports pad with NUL.
    content = content.removesuffix(b"\x1a").replace(b"\0", b"")
    if b"\r" in content:
        content = content.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if not content or content.isspace():
        raise InputError(f"{source} is empty")
    return content, encoding


def _find_encoding(content: bytes) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    start = content[:_SAMPLE_BYTES]
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 4 and min(even, odd) < len(start) / 50:
        return "utf-16-be" if even > odd else "utf-16-le"
    try:
        if not content.isascii():
            content.decode()
    except UnicodeDecodeError as error:
        return _windows_page(content[max(0, error.start - 200) : error.start + _SAMPLE_BYTES])
    return "utf-8"


def _windows_page(sample: bytes) -> str:
    """Detectors are erratic on the few words of a header, so Latin text is recognised first."""
    fields = dict.fromkeys(field for field in re.split(rb"[,;\t\r\n]", sample) if not field.isascii())
    words = b" ".join(fields)
    for page in ("cp1252", "cp1250"):
        if not _NOT_LATIN.search(words.decode(page, "replace")):
            return page
    from charset_normalizer import from_bytes

    best = from_bytes(words, cp_isolation=_WINDOWS_PAGES).best()
    return best.encoding if best else "latin-1"
