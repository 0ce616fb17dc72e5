"""Columns of words: two values become 0 and 1, and more than two are never numbered."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tactic.arrays import Floats
from tactic.reading.cells import Cells
from tactic.reading.spelling import MISSING_TEXT, as_shown
from tactic.tables.names import listed, quoted, tidy

_HIGH = {
    "yes",
    "y",
    "true",
    "t",
    "on",
    "high",
    "present",
    "positive",
    "pos",
    "+",
    "case",
    "treated",
    "ja",
    "oui",
}
_LOW = {"no", "n", "false", "off", "low", "absent", "negative", "neg", "-", "none", "control", "placebo"}
_MANY_VALUES = 1000


@dataclass(frozen=True, eq=False)
class Words:
    levels: list[str]
    """The different values, whatever their case. Of two, the one that means yes or more comes last."""
    codes: Floats
    """Each cell's place among them, with NaN for a missing cell."""

    @classmethod
    def of(cls, cells: Cells) -> Self:
        present = ~cells.matches(MISSING_TEXT)
        texts, places = cells.where(present).distinct()
        keys = [tidy(text).casefold() for text in texts] if len(texts) < _MANY_VALUES else texts
        spelt = dict(zip(keys[::-1], texts[::-1], strict=True))
        order = sorted(spelt, key=lambda key: ((key in _HIGH) - (key in _LOW), key))
        rank = {key: place for place, key in enumerate(order)}
        codes = np.full(len(cells), np.nan)
        codes[present] = np.array([rank[key] for key in keys], dtype=np.float64)[places]
        return cls([as_shown(spelt[key]) for key in order], codes)

    @property
    def are_categories(self) -> bool:
        return len(self.levels) <= min(50, np.isfinite(self.codes).sum() / 2)

    @property
    def description(self) -> str:
        if self.are_categories:
            return f"{len(self.levels)} categories: {listed(map(quoted, self.levels), 4)}"
        return "free text or labels"
