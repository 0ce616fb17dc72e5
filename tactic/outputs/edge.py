"""One edge of a chosen graph, with all that the outputs say about it."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from tactic.effects.additive import DirectEffect
from tactic.outputs import arrows

CLEAR_SHARE = 0.8
"""The data show a direction clearly if it has at least this share of its link's probability."""

Grounds: TypeAlias = Literal["data", "knowledge", "assumed"]


@dataclass(frozen=True, eq=False)
class Edge:
    """An edge as it is in the graph at one threshold."""

    source: int
    target: int
    probability: float
    reverse_probability: float
    link_probability: float
    feedback_probability: float | None
    """In a series, the probability that each of the two columns causes the other."""
    support: float
    """The one of those probabilities that the threshold applies to."""
    lag: int
    """The delay in steps, which is 0 for independent rows."""
    undirected: bool
    in_feedback: bool
    """Whether the reverse is an edge too, with a lag and an effect of its own."""
    leads: bool
    """Whether this direction has `CLEAR_SHARE` of the link."""
    basis: Grounds
    """Whether the method chose the direction, knowledge fixed it, or a formula suggests it."""
    confounded: float | None
    effect: DirectEffect
    levels: str | None
    """The effect in words, if the source or the target has levels."""
    stability: float | None
    link_stability: float | None

    @property
    def pair(self) -> tuple[int, int]:
        """The source and the target, as an index into a (d, d) matrix."""
        return self.source, self.target

    @property
    def arrow(self) -> arrows.Arrow:
        """The kind of arrow that shows this edge."""
        if self.undirected:
            return arrows.UNDIRECTED
        if self.basis == "data":
            return arrows.CLEAR if self.leads or self.in_feedback else arrows.UNSURE
        return arrows.KNOWN if self.basis == "knowledge" else arrows.ASSUMED

    @property
    def arrow_alone(self) -> arrows.Arrow:
        """The kind of arrow that would show this edge at a threshold that leaves out any feedback."""
        return replace(self, in_feedback=False).arrow if self.in_feedback else self.arrow

    @property
    def clear(self) -> bool:
        """Whether the data or knowledge leave little doubt of the direction."""
        return self.arrow in (arrows.CLEAR, arrows.KNOWN)

    @property
    def direction(self) -> str:
        """The word for `clear` in edges.csv and the graph files."""
        return "clear" if self.clear else "unsure"
