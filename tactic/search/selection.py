"""The ways to choose the K training graphs from the graphs that the chains visited."""

from collections.abc import Mapping, Sequence
from typing import Protocol, TypeAlias

from tactic.search.moves import ParentSets

Chains: TypeAlias = Sequence[Sequence[ParentSets]]
"""The graph of each chain after each of its steps."""


class Selection(Protocol):
    """A selection chooses the graphs that the network is trained on."""

    def __call__(self, chains: Chains, scores: Mapping[ParentSets, float], count: int) -> list[ParentSets]:
        """Return `count` graphs, which may repeat. `scores` holds the seed and every visited graph."""


def last(chains: Chains, scores: Mapping[ParentSets, float], count: int) -> list[ParentSets]:
    """Take an equal share of the graphs from the end of each chain."""
    return [state for chain, share in _shares(chains, count) for state in _from_the_end(chain, share, 1)]


def thinned(chains: Chains, scores: Mapping[ParentSets, float], count: int) -> list[ParentSets]:
    """Take an equal share of the graphs from each chain, evenly spaced over its second half."""
    chosen = []
    for chain, share in _shares(chains, count):
        chosen += _from_the_end(chain, share, stride=max(1, len(chain) // 2 // share))
    return chosen


def best(chains: Chains, scores: Mapping[ParentSets, float], count: int) -> list[ParentSets]:
    """Take the distinct graphs with the highest scores."""
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    return [ranked[k % len(ranked)] for k in range(count)]


def _shares(chains: Chains, count: int) -> list[tuple[Sequence[ParentSets], int]]:
    return [(chain, len(range(index, count, len(chains)))) for index, chain in enumerate(chains)]


def _from_the_end(chain: Sequence[ParentSets], count: int, stride: int) -> list[ParentSets]:
    """A chain that is too short is read again from its end."""
    return [chain[-1 - k * stride % len(chain)] for k in reversed(range(count))]


SELECTIONS: dict[str, Selection] = {"last": last, "thinned": thinned, "best": best}
