"""Column names: how they are cleaned, looked up, quoted in messages and kept as text in a CSV."""

import difflib
import re
import unicodedata
from collections.abc import Hashable, Iterable, Mapping, Sequence

from tactic.errors import InputError

# Characters that XML forbids, that a terminal obeys, or that reorder the text around them.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069\ufffe\uffff]")
_FORMULA = re.compile(r"(?!-?\d+(\.\d+)?$)'*\s*[=+\-@]")


def printable(text: str) -> str:
    """Replace each character that is unsafe in a terminal or in XML by a space."""
    return _UNPRINTABLE.sub(" ", text)


def tidy(name: str) -> str:
    """Give names that look alike one spelling, with composed accents and single inner spaces."""
    visible = printable(name).replace("\ufeff", "").replace("\u200b", "")
    return " ".join(unicodedata.normalize("NFC", visible).split())


def name_of(label: Hashable) -> str:
    """Turn a DataFrame's column label into text. The parts of a MultiIndex label are joined by spaces."""
    return printable(" ".join(map(str, label)) if isinstance(label, tuple) else str(label))


def quoted(text: str) -> str:
    """Quote `text` for a message, and shorten it if it is long."""
    text = printable(text)
    return f"'{text}'" if len(text) <= 60 else f"'{text[:57]}...'"


def listed(items: Iterable[str], most: int = 8) -> str:
    """Join the first `most` items with commas, and say how many more there are."""
    shown = list(items)
    more = f" and {len(shown) - most} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def counted(count: int, noun: str) -> str:
    """Write a count with its noun, as in "1 row" or "2,000 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def spreadsheet_text(name: str) -> str:
    """Put an apostrophe before `name` if a spreadsheet would otherwise run it as a formula."""
    return f"'{name}" if _FORMULA.match(name) else name


class NameIndex:
    """An index finds columns by name, however spaces and accents were typed, or by a DataFrame's label."""

    def __init__(self, names: Sequence[str], labels: Mapping[str, Hashable] | None = None) -> None:
        self.names, self._names = names, {tidy(name): place for place, name in enumerate(names)}
        self._places = {tidy(spreadsheet_text(name)): at for at, name in enumerate(names)} | self._names
        self._labels = {repr(label): name for name, label in reversed([*(labels or {}).items()])}

    def __contains__(self, name: str) -> bool:
        return tidy(name) in self._places

    def place(self, label: Hashable, where: str) -> int:
        """Return the column's position.

        `where` says who asked, for the message if there is no such column.
        """
        name = self._labels.get(repr(label)) or name_of(label)
        if name in self:
            return self._places[tidy(name)]
        folded = {known.casefold(): known for known in self._names}
        close = difflib.get_close_matches(tidy(name).casefold(), folded, n=1)
        hint = (
            f"did you mean {quoted(folded[close[0]])}?"
            if close
            else f"the columns are {listed(map(quoted, self._names), 12)}"
        )
        raise InputError(f"{where}: there is no column {quoted(name)}; {hint}")
