"""The gies package's search over equivalence classes, for any score of a node and its parents."""

from collections.abc import Callable, Iterable
from functools import cache
from types import SimpleNamespace

import numpy as np

from tactic.arrays import Bools


def greedy_search(score: Callable[[int, tuple[int, ...]], float], targets: Bools, turning: bool) -> Bools:
    """Return the equivalence class in which the search ends. `targets` is (environments, d).

    Without `turning`, it runs only the two phases of GES.
    """
    import gies

    cached = cache(score)

    def local_score(node: int, parents: Iterable[int]) -> float:
        return cached(node, tuple(sorted(parents)))

    problem = SimpleNamespace(
        p=targets.shape[1],
        interv=[np.flatnonzero(row).tolist() for row in targets],
        local_score=local_score,
        full_score=lambda dag: sum(
            local_score(node, np.flatnonzero(into)) for node, into in enumerate(dag.T)
        ),
    )
    phases = ["forward", "backward", "turning"] if turning else ["forward", "backward"]
    return gies.fit(problem, phases=phases, iterate=turning)[0] != 0
