"""Yes-or-no findings in layers: faults, the states that they bring about, and the symptoms of those."""

import numpy as np

from tactic.datasets.simulated.domains.system import System

SKIP_SHARE = 0.2
"""How often a layer takes its causes from all layers before it, and not only from the last."""


def diagnoses(nodes: int, n: int, rng: np.random.Generator) -> System:
    """Simulate layers of findings, in which any one cause may be enough to bring a finding about.

    A state can follow its fault so closely that either explains a symptom.
    """
    layers = int(rng.choice([2, 3, 3, 4]))
    layer = rng.permutation(np.sort(np.append(rng.integers(layers, size=nodes - 2), [0, layers - 1])))
    place, reach, rarity = rng.random(nodes), rng.choice([0.1, 0.3, 3]), rng.uniform(0.03, 0.3)
    graph, values = np.zeros((nodes, nodes), dtype=bool), np.zeros((n, nodes))
    earlier = np.zeros(0, dtype=int)
    for depth in np.unique(layer):
        last = depth == layers - 1
        further_causes, follows_closely = (
            rng.uniform(0, 6 if last else 1),
            rng.random() < (0.15 if last else 0.6),
        )
        for node in np.flatnonzero(layer == depth):
            nearness = rng.gumbel(size=len(earlier)) - np.abs(place[earlier] - place[node]) / reach
            causes = earlier[np.argsort(-nearness)[: 1 + rng.poisson(further_causes)]]
            strengths = rng.beta(5, 1.2, len(causes)) if follows_closely else rng.beta(1.3, 2.5, len(causes))
            leak = (
                rng.choice([0, 0.01, 0.06]) * rng.random() if len(causes) else rarity * rng.lognormal(0, 0.7)
            )
            spared = (1 - min(leak, 0.6)) * np.prod(1 - values[:, causes] * strengths[None], axis=1)
            graph[causes, node], values[:, node] = True, rng.random(n) > spared
        earlier = np.flatnonzero((layer == depth) | ((layer < depth) & (rng.random() < SKIP_SHARE)))
    return System(graph, values)
