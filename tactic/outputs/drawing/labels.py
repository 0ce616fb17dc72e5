"""Names as they are drawn: wrapped, measured, and in a font that has their letters."""

import re
import textwrap
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Self

from matplotlib import font_manager

FONT_SIZE = 10.0
LINE_HEIGHT = 12.5
_LINE_LETTERS = 18
LABEL_LETTERS = 48
"""The most letters of a name that a box shows."""
_FEWEST_LETTERS = 3


@dataclass(frozen=True)
class Label:
    """The lines of text in a column's box."""

    lines: tuple[str, ...]

    @classmethod
    def of(cls, name: str) -> Self:
        """Wrap a name. A long one should first go through `short_names`."""
        if len(name) <= _LINE_LETTERS + 4:
            return cls((name,))
        # No name holds a tab, so one can mark that a line may also break after an underscore.
        lines = textwrap.wrap(
            name.replace("_", "_\t"), _LINE_LETTERS, expand_tabs=False, replace_whitespace=False
        )
        return cls(tuple(line.replace("\t", "") for line in lines))

    @property
    def size(self) -> tuple[float, float]:
        """The width and height of the box around it."""
        return max(30.0, max(map(text_width, self.lines)) + 14), LINE_HEIGHT * len(self.lines) + 9


def shortened(name: str, letters: int) -> str:
    """Cut the middle out of a name that has more than this many letters."""
    return name if len(name) <= letters else f"{name[: letters // 2]}\u2026{name[1 - (letters + 1) // 2 :]}"


def short_names(names: Sequence[str], letters: int) -> list[str]:
    """Shorten names to about this many letters so that they still differ, by their numbers if need be."""
    short = _keeping_differences(names, letters)
    for places in _alike(short):
        for place in places:
            short[place] += f" ({place + 1})"
    return short


def _keeping_differences(names: Sequence[str], letters: int) -> list[str]:
    """Shorten names. Where that makes some alike, cut the beginning and end that they share instead."""
    short = [shortened(name, letters) for name in names]
    for places in _alike(short):
        group = [names[place] for place in places]
        start = _shared_letters(group)
        end = _shared_letters([name[start:][::-1] for name in group])
        middles = [_whole_words(name, start, len(name) - end) for name in group]
        room = letters - letters // 4 - 2
        if room >= _FEWEST_LETTERS:
            middles = _keeping_differences(middles, room)
            spare = letters - max(map(len, middles)) - 2
            for place, middle in zip(places, middles, strict=True):
                short[place] = f"{names[place][: min(spare, start)].rstrip()}\u2026{middle}\u2026"
    return short


def _shared_letters(names: Sequence[str]) -> int:
    """Count the letters with which all of `names` begin."""
    return len(list(takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))))


def _whole_words(name: str, start: int, end: int) -> str:
    """Cut out `name[start:end]`, with the few letters that complete its first and last word."""
    before, after = re.search(r"[^\W_]{0,6}$", name[:start]), re.match(r"[^\W_]{0,6}", name[end:])
    return f"{before[0] if before else ''}{name[start:end]}{after[0] if after else ''}"


def _alike(texts: Sequence[str]) -> list[list[int]]:
    places = defaultdict(list)
    for place, text in enumerate(texts):
        places[text].append(place)
    return [group for group in places.values() if len(group) > 1]


def text_width(text: str, size: float = FONT_SIZE) -> float:
    """Measure a line of text, in points."""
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
