"""The search of TACTIC+: one posterior over DAGs for each of several assumptions about the mechanisms."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
from scipy.special import logit

from tactic.arrays import Floats
from tactic.cores import usable_cores
from tactic.errors import InputError
from tactic.fitting.past import Past
from tactic.graphs.knowledge import Knowledge
from tactic.methods.plus.views import Views
from tactic.search.posterior import IMPOSSIBLE, OrderSearch, Posteriors
from tactic.tables.prepared import Prepared

FEWEST_CANDIDATES, CANDIDATE_PROBABILITY = 4, 0.02
"""A node's candidates are the columns above this probability, and at least this many."""
MOST_CANDIDATES = 14
CHILD_WEIGHT = 0.1
"""A likely child may really be a parent, so this share of its probability counts for it as a candidate."""
HIGHEST_DENSITY = 0.6
MOST_REQUIRED_PARENTS = 12
THREADED_CELLS = 20_000
"""On a smaller table, threads would only wait for each other."""


@dataclass(frozen=True, eq=False)
class Searched:
    """A search returns its posteriors together with the scores that they came from."""

    views: Views
    evidence: list[Floats]
    """For each node, the (views, parent sets) log marginal likelihoods."""
    posteriors: Posteriors


@dataclass(frozen=True)
class Search:
    """The search scores every subset of each node's candidate parents, and sums over causal orders."""

    candidates: int = 7
    """The most parents that a node may choose among. Time doubles with each."""
    orders: OrderSearch = field(default_factory=OrderSearch)
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        if not 1 <= self.candidates <= MOST_CANDIDATES:
            raise InputError(
                f"the search takes 1 to {MOST_CANDIDATES} candidate parents, not {self.candidates}"
            )

    def __call__(
        self,
        table: Prepared,
        guess: Floats,
        knowledge: Knowledge,
        rng: np.random.Generator,
        past: Past | None = None,
    ) -> Searched:
        """Search `table`. The (d, d) probabilities `guess` name the candidates and set the density.

        For a series, the search is over the edges without delay, given what the `past` predicts.
        """
        d, views = len(guess), Views(table, past)
        candidates = self._shortlist(guess, knowledge)
        pairs = d * (d - 1) / 2
        density = np.clip((guess.sum() + 0.5) / (pairs + 1), 0.5 / d, HIGHEST_DENSITY)

        def log_sparsity_prior(node: int) -> Floats:
            masks = np.arange(1 << len(candidates[node]))
            # The required parents are the first candidates, and so the lowest bits.
            required = (1 << int(knowledge.required[:, node].sum())) - 1
            has_required = (masks & required) == required
            return np.where(has_required, np.bitwise_count(masks) * logit(density), IMPOSSIBLE)

        threads = len(usable_cores()) if table.missing.size > THREADED_CELLS else 1
        with ThreadPoolExecutor(threads) as pool:
            evidence = list(pool.map(views.of_subsets, range(d), candidates))
        weights = [scores + log_sparsity_prior(node)[None] for node, scores in enumerate(evidence)]
        return Searched(views, evidence, Posteriors(candidates, weights, self.orders, rng, guess))

    def _shortlist(self, guess: Floats, knowledge: Knowledge) -> list[list[int]]:
        """List each node's candidates: its required parents, and then its likeliest."""
        required = knowledge.required.sum(axis=0)
        if required.max() > MOST_REQUIRED_PARENTS:
            raise InputError(
                f"the search takes at most {MOST_REQUIRED_PARENTS} required parents of one column, "
                f"not {required.max()}: require fewer, or use effort=fast"
            )
        priority = np.where(knowledge.allowed, guess + CHILD_WEIGHT * guess.T + 2 * knowledge.required, -1)
        likely = np.maximum((priority > CANDIDATE_PROBABILITY).sum(axis=0), FEWEST_CANDIDATES)
        affordable, allowed = np.maximum(self.candidates, required + 2), knowledge.allowed.sum(axis=0)
        counts = np.min([likely, affordable, allowed], axis=0)
        return [
            np.argsort(-priority[:, node], kind="stable")[:count].tolist()
            for node, count in enumerate(counts)
        ]
