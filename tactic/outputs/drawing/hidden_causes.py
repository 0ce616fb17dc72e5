"""How a drawing shows hidden causes: a box for each factor, and an arc for each other pair."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tactic.arrays import Bools, Floats, Ints
from tactic.outputs.drawing.labels import Label
from tactic.outputs.drawing.layout import Layout, lay_out
from tactic.outputs.findings import Findings
from tactic.tables.names import counted

_MOST_ARCS_AT_A_COLUMN = 2
_MOST_ARROWS_OF_A_FACTOR = 24
"""More arrows than this would hide the edges, so a wider factor's box only counts its columns."""


@dataclass(frozen=True)
class HiddenCauses:
    """The hidden causes of the drawn columns, which are numbered by their place. The factors follow them."""

    tinted: list[bool]
    """Whether each drawn column probably has a hidden cause of either kind."""
    arcs: list[list[int]]
    factors: list[Label]
    arrows: list[tuple[int, int]]
    """The place of a factor, and that of a column which it drives."""

    @classmethod
    def among(cls, findings: Findings, columns: Ints) -> Self:
        """Choose what to draw. Only columns with few partners get arcs, or the arcs would join them all."""
        place = np.full(findings.sample.d, -1)
        place[columns] = np.arange(len(columns))
        pairs = findings.confounded_pairs
        partners = np.bincount(pairs.ravel(), minlength=findings.sample.d)
        joined = ((place >= 0) & (partners <= _MOST_ARCS_AT_A_COLUMN))[pairs].all(axis=1)
        tinted = (partners > 0) | findings.share_a_factor.any(axis=0)

        labels, arrows = list[Label](), list[tuple[int, int]]()
        for factor in findings.factors:
            driven = [column for column in place[factor.columns].tolist() if column >= 0]
            if not driven:
                continue
            shown = driven if len(driven) <= _MOST_ARROWS_OF_A_FACTOR else []
            arrows += [(len(columns) + len(labels), column) for column in shown]
            count = f"drives {counted(len(factor.columns), 'column')}"
            labels.append(
                Label((factor.name,) if len(shown) == len(factor.columns) else (factor.name, count))
            )
        return cls(tinted[columns].tolist(), place[pairs[joined]].tolist(), labels, arrows)

    def lay_out(
        self, labels: Sequence[Label], edges: Bools, priority: Floats, feedback: Bools, labelled: bool
    ) -> Layout:
        """Lay out the columns' graph as `layout.lay_out` does, with the factors as further causes."""
        room = (0, len(self.factors))
        edges = np.pad(edges, room)
        for arrow in self.arrows:
            edges[arrow] = True
        return lay_out(
            [*labels, *self.factors], edges, np.pad(priority, room), np.pad(feedback, room), labelled
        )
