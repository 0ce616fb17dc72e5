"""The kinds of arrow, by what is known of an edge's direction, and how each is written and drawn."""

from dataclasses import dataclass
from typing import Literal

DASHES = (6.0, 2.5)


@dataclass(frozen=True)
class Arrow:
    """One kind of arrow, as the summary, the pictures and the report all show it.

    Attributes:
        name: Its class in the report's style sheet.
        text: Its symbol in a terminal.
        symbol: Its symbol in the report.
        words: What a legend calls it.
        head: Its arrowhead in a picture.
        dashes: The lengths of its dashes and gaps, in points, unless its line is solid.
    """

    name: str
    text: str
    symbol: str
    words: str
    head: Literal["filled", "double", "hollow"] | None
    dashes: tuple[float, ...] | None = None


CLEAR = Arrow("clear", "->", "→", "clear direction", "filled")
KNOWN = Arrow("known", "=>", "⇒", "direction fixed by your knowledge", "double")
UNSURE = Arrow("unsure", "?>", "?→", "unsure direction", "hollow", DASHES)
ASSUMED = Arrow("assumed", "~>", "~→", "assumed direction (a computed column)", "hollow", (11, 2.5, 1.5, 2.5))
UNDIRECTED = Arrow("undirected", "--", "—", "no known direction", None, DASHES)
ARROWS = (CLEAR, KNOWN, UNSURE, ASSUMED, UNDIRECTED)
