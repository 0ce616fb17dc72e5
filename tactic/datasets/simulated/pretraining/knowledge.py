"""What a user might know of a simulated graph: tiers, exogenous columns, and some edges. It is all true."""

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.datasets.simulated.pretraining.distribution import Rng, Settings
from tactic.graphs.dag import greedy_dag, is_dag, reachability
from tactic.graphs.knowledge import Knowledge


def draw_knowledge(truth: Bools, confounded: Bools, settings: Settings, rng: Rng) -> Knowledge:
    """Draw as much knowledge of `truth` as the section `knowledge` says."""
    d = len(truth)
    exogenous = ~truth.any(axis=0) & ~confounded.any(axis=0) & (rng.random(d) < settings.exogenous)
    forbidden = ~truth & (rng.random((d, d)) < settings.forbidden) | exogenous[None]
    if not is_dag(truth):
        return Knowledge(np.zeros_like(truth), forbidden, exogenous=exogenous)
    required, tiers = greedy_dag(1.0 * truth, truth & (rng.random((d, d)) < settings.required)), None
    if settings.tiers:
        tiers = np.where(rng.random(d) < settings.tiered, _tiers(truth, settings.tiers, rng), np.nan)
        forbidden |= tiers[:, None] > tiers[None]
        for tier in np.unique(tiers[~np.isnan(tiers)]):
            within = np.outer(tiers == tier, tiers == tier)
            if not (truth & within).any() and rng.random() < 0.3:
                forbidden |= within
    return Knowledge(required, forbidden, tiers, exogenous)


def _tiers(truth: Bools, count: int, rng: Rng) -> Floats:
    """Cut a causal order into at most `count` tiers, which are numbered from 1.

    The order puts each column as early as it can come, as late, or anywhere. In the first two, columns that
    tie share a tier.
    """
    d, way = len(truth), rng.integers(3)
    graph = truth.T if way == 1 else truth
    waits = rng.exponential(size=d) if way == 2 else np.ones(d)
    places = waits.copy()
    for node in np.argsort(reachability(graph).sum(axis=0)):
        places[node] += places[graph[:, node]].max(initial=0)
    ranks = np.unique(-places if way == 1 else places, return_inverse=True)[1]
    cuts = np.sort(rng.permutation(ranks.max())[: count - 1])
    return 1.0 + np.searchsorted(cuts, ranks)
