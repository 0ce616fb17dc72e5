"""The search of TACTIC+: one posterior over DAGs for each of several assumptions about the mechanisms."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
from scipy.special import logit

from tactic.arrays import Floats
from tactic.cores import usable_cores
from tactic.errors import InputError
from tactic.graphs.knowledge import Knowledge
from tactic.methods.plus.views import Views
from tactic.search.posterior import IMPOSSIBLE, OrderSearch, Posteriors
from tactic.tables.prepared import Prepared

FEWEST_CANDIDATES, CANDIDATE_PROBABILITY = 4, 0.02
MOST_REQUIRED_PARENTS = 12
THREADED_CELLS = 20_000
"""On a smaller table, threads would only wait for each other."""


@dataclass(frozen=True, eq=False)
class Searched:
    views: Views
    evidence: list[Floats]
    """For each node, (views, parent sets)."""
    posteriors: Posteriors


@dataclass(frozen=True)
class Search:
    candidates: int = 7
    """The most parents that a node may choose among. Time doubles with each."""
    orders: OrderSearch = field(default_factory=OrderSearch)
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        if not 1 <= self.candidates <= 14:
            raise InputError(f"the search takes 1 to 14 candidate parents, not {self.candidates}")

    def __call__(
        self, table: Prepared, prior: Floats, knowledge: Knowledge, rng: np.random.Generator
    ) -> Searched:
        """The `prior` probabilities, (d, d), name the candidate parents and set the expected density."""
        d, views = len(prior), Views(table)
        candidates = self._shortlist(prior, knowledge)
        density = np.clip((prior.sum() + 0.5) / (d * (d - 1) / 2 + 1), 0.5 / d, 0.6)

        def log_prior(node: int) -> Floats:
            masks = np.arange(1 << len(candidates[node]))
            required = (1 << int(knowledge.required[:, node].sum())) - 1
            return np.where(
                masks & required == required, np.bitwise_count(masks) * logit(density), IMPOSSIBLE
            )

        with ThreadPoolExecutor(len(usable_cores()) if table.missing.size > THREADED_CELLS else 1) as pool:
            evidence = list(pool.map(views.of_subsets, range(d), candidates))
        weights = [scores + log_prior(node)[None] for node, scores in enumerate(evidence)]
        return Searched(views, evidence, Posteriors(candidates, weights, self.orders, rng, prior))

    def _shortlist(self, prior: Floats, knowledge: Knowledge) -> list[list[int]]:
        """Each node's required parents, then its likeliest. A likely child counts, as it may be reversed."""
        required = knowledge.required.sum(axis=0)
        if required.max() > MOST_REQUIRED_PARENTS:
            raise InputError(
                f"the search takes at most {MOST_REQUIRED_PARENTS} required parents of one column, "
                f"not {required.max()}: require fewer, or use effort=fast"
            )
        priority = np.where(knowledge.allowed, prior + 0.1 * prior.T + 2 * knowledge.required, -1)
        counts = np.maximum((priority > CANDIDATE_PROBABILITY).sum(axis=0), FEWEST_CANDIDATES)
        counts = np.minimum(
            np.minimum(counts, np.maximum(self.candidates, required + 2)), (priority >= 0).sum(axis=0)
        )
        return [
            np.argsort(-priority[:, node], kind="stable")[:count].tolist()
            for node, count in enumerate(counts)
        ]
