"""Names as they are drawn: wrapped, measured, and in a font that has their letters."""

import textwrap
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

from matplotlib import font_manager

FONT_SIZE = 10.0
LINE_HEIGHT = 12.5
_LINE_LETTERS = 18
_MOST_LINES = 3


@dataclass(frozen=True)
class Label:
    lines: tuple[str, ...]

    @classmethod
    def of(cls, name: str) -> Self:
        lines = textwrap.wrap(name, _LINE_LETTERS) if len(name) > _LINE_LETTERS + 4 else [name]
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
    return size * sum(map(_letter_width, text))


@cache
def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    font = font_manager.get_font(font_manager.findfont("DejaVu Sans"))
    font.set_size(100, 72)
    return font.load_glyph(font.get_char_index(ord(letter))).linearHoriAdvance / 2**16 / 100


def font_of(text: str, size: float = FONT_SIZE) -> font_manager.FontProperties:
    """Choose the font in which a figure writes `text`."""
    return font_manager.FontProperties(fname=font_for(text), size=size)


@cache
def font_for(text: str) -> str | None:
    """Find the file of an installed font with every letter of `text`: Matplotlib's own, if that will do."""
    installed = {font.fname for font in font_manager.fontManager.ttflist if font.style == "normal"}
    for path in (font_manager.findfont("DejaVu Sans"), *sorted(installed)):
        # The last-resort font claims every letter, and draws a placeholder for each.
        if Path(path).is_file() and "LastResort" not in path:
            font = font_manager.get_font(path)
            if font.scalable and all(map(font.get_char_index, map(ord, text))):
                return path
    return None
