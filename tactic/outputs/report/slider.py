"""The edges that the report's slider can reach, and their effects in the graph at each of its stops.

An edge's effect holds its target's other causes fixed, so it changes whenever the target gains or loses one.
"""

from dataclasses import dataclass

import numpy as np

from tactic.arrays import Floats
from tactic.outputs.edge import Edge
from tactic.outputs.findings import LOWEST_THRESHOLD, Findings

STEP = 0.01
_MOST_WEAKER_EDGES = 200
_MOST_FURTHER_EFFECTS = 600


@dataclass(frozen=True)
class Stretch:
    """An edge as it is at the thresholds from `low` to `high`, over which its target keeps its causes."""

    low: float
    high: float
    edge: Edge


@dataclass(frozen=True)
class SliderEdge:
    """An edge that the slider can show.

    Attributes:
        main: The stretch that holds the saved threshold, or else the one in which the edge first appears.
        stretches: All for which the effect was fitted. At any other threshold the page shows no effect.
    """

    main: Stretch
    stretches: list[Stretch]

    @property
    def edge(self) -> Edge:
        """The edge as it is in its main stretch."""
        return self.main.edge


def slider_floor(findings: Findings) -> float:
    """Find the lowest threshold whose graph has few enough further edges for the page to hold them all."""
    weaker = np.sort(findings.cutoffs[(findings.cutoffs > 0) & ~findings.graph])[::-1]
    most = min(_MOST_WEAKER_EDGES, 20 + 3 * len(findings.names))
    first_omitted = weaker[most] if len(weaker) > most else 0.0
    return float(min(max(LOWEST_THRESHOLD, np.ceil(first_omitted * 100) / 100), findings.threshold))


def slider_edges(findings: Findings, floor: float) -> list[SliderEdge]:
    """List the edges above `floor`, most probable first. The first get their effects at every stop."""
    stops = np.union1d(np.arange(floor, 1 + 1e-9, STEP).round(10).clip(floor), [findings.threshold])
    edges, budget = [], _MOST_FURTHER_EFFECTS
    spans: dict[int, list[tuple[float, float]]] = {}
    for source, target in findings.most_probable_first(findings.cutoffs > floor):
        if target not in spans:
            spans[target] = _spans(findings, target, stops)
        present = [span for span in spans[target] if span[0] < findings.cutoffs[source, target]]
        main = [span for span in present if span[0] <= findings.threshold][-1]
        budget -= len(present) - 1
        stretches = {
            span: Stretch(*span, findings.edge_at(source, target, _nearest(span, findings.threshold)))
            for span in (present if budget >= 0 else [main])
        }
        edges.append(SliderEdge(stretches[main], list(stretches.values())))
    return edges


def _spans(findings: Findings, target: int, stops: Floats) -> list[tuple[float, float]]:
    """Split the ascending `stops` into runs over which the same edges arrive at `target`."""
    above = np.unique(findings.cutoffs[:, target]) > stops[:, None]
    starts = np.append(0, np.flatnonzero((above[1:] != above[:-1]).any(axis=1)) + 1)
    return list(zip(stops[starts].tolist(), stops[np.roll(starts, -1) - 1].tolist(), strict=True))


def _nearest(span: tuple[float, float], threshold: float) -> float:
    return min(max(threshold, span[0]), span[1])
