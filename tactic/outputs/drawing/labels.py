"""Names as they are drawn: wrapped, measured, and in a font that has their letters."""

import importlib.util
import textwrap
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

from PIL import ImageFont

FONT_SIZE = 10.0
LINE_HEIGHT = 12.5
_LINE_LETTERS = 18
_MOST_LINES = 3


@dataclass(frozen=True)
class Label:
    lines: tuple[str, ...]

    @classmethod
    def of(cls, name: str) -> Self:
        lines = textwrap.wrap(name, _LINE_LETTERS if len(name) > _LINE_LETTERS + 4 else len(name) + 1) or [
            name
        ]
        if len(lines) > _MOST_LINES:
            # Long names often differ only at the end.
            lines = [*lines[: _MOST_LINES - 1], "\u2026" + name[1 - _LINE_LETTERS :]]
        return cls(tuple(lines))

    @property
    def size(self) -> tuple[float, float]:
        """The width and height of the box around it."""
        return max(30.0, max(map(text_width, self.lines)) + 14), LINE_HEIGHT * len(self.lines) + 9


def shortened(name: str, letters: int) -> str:
    return name if len(name) <= letters else f"{name[: letters // 2]}\u2026{name[1 - (letters + 1) // 2 :]}"


def text_width(text: str, size: float = FONT_SIZE) -> float:
    narrow = "".join(letter for letter in text if unicodedata.east_asian_width(letter) not in "WF")
    return size * (load_font(_usual_font(), 100).getlength(narrow) / 100 + len(text) - len(narrow))


@cache
def load_font(path: Path, pixels: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, pixels)


def is_drawable(text: str) -> bool:
    return _covering_font(text) is not None


def font_for(text: str) -> Path:
    return _covering_font(text) or _usual_font()


@cache
def _covering_font(text: str) -> Path | None:
    """A font on this machine with every letter of `text`, if there is one."""
    if all(letter <= "\u017f" or letter == "\u2026" for letter in text):
        return _usual_font()
    from matplotlib import font_manager

    installed = sorted(
        {Path(font.fname) for font in font_manager.fontManager.ttflist if font.style == "normal"}
    )
    for path in (_usual_font(), *installed):
        # The last-resort font claims every letter, and draws a placeholder for each.
        if path.is_file() and "LastResort" not in path.name:
            font = font_manager.get_font(path)
            if font.scalable and all(map(font.get_char_index, map(ord, text))):
                return path
    return None


@cache
def _usual_font() -> Path:
    """Matplotlib's own DejaVu Sans, found without the second that importing Matplotlib takes."""
    package = importlib.util.find_spec("matplotlib")
    shipped = (
        Path(package.origin if package and package.origin else "").parent
        / "mpl-data/fonts/ttf/DejaVuSans.ttf"
    )
    if shipped.is_file():
        return shipped
    from matplotlib import font_manager

    return Path(font_manager.findfont("DejaVu Sans"))
