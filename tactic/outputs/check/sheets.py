"""The tables of a check. Each has its columns' names and types, so that an empty one still has them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from tactic.effects.checks.independence import Dependence
from tactic.effects.checks.review import Review
from tactic.outputs.sheets import csv_text

if TYPE_CHECKING:
    import pandas as pd


class Sheet(NamedTuple):
    """A table for a CSV file or a DataFrame."""

    columns: dict[str, type]
    rows: list[tuple[Any, ...]]

    def frame(self) -> "pd.DataFrame":
        """Return it as a DataFrame."""
        import pandas as pd

        return pd.DataFrame(self.rows, columns=list(self.columns)).astype(self.columns)

    def csv(self) -> str:
        """Write it with a header. A cell of several names has commas between them."""
        cells = [[", ".join(cell) if isinstance(cell, tuple) else cell for cell in row] for row in self.rows]
        return csv_text([list(self.columns), *cells])


def violation_sheet(names: Sequence[str], violations: Sequence[Dependence]) -> Sheet:
    """List unexplained dependences among the columns `names`."""
    rows = [
        (names[one.a], names[one.b], tuple(names[at] for at in one.given), one.strength, one.p_value, one.lag)
        for one in violations
    ]
    return Sheet({"a": str, "b": str, "given": object, "strength": float, "p_value": float, "lag": int}, rows)


def edge_sheet(review: Review) -> Sheet:
    """List the verdict on each edge, with its evidence."""
    rows = [
        (
            review.names[edge.link.a],
            review.names[edge.link.b],
            edge.verdict,
            edge.probability,
            edge.reverse_probability,
            edge.link.strength,
            edge.link.p_value,
            edge.link.lag,
        )
        for edge in review.edges
    ]
    evidence = dict.fromkeys(["probability", "reverse_probability", "strength", "p_value"], float)
    return Sheet({"source": str, "target": str, "verdict": str, **evidence, "lag": int}, rows)


def shift_sheet(review: Review) -> Sheet:
    """List the columns that each environment shifted."""
    rows = [
        (
            one.environment,
            one.reference,
            review.names[one.column],
            one.explanation,
            one.difference,
            one.strength,
            one.p_value,
        )
        for one in review.shifts
    ]
    words = dict.fromkeys(["environment", "reference", "column", "explanation"], str)
    return Sheet(words | dict.fromkeys(["difference", "strength", "p_value"], float), rows)
