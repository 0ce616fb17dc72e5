"""The search of TACTIC+: one posterior over DAGs for each of several assumptions about the mechanisms."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
from scipy.special import logit

from tactic.arrays import Floats
from tactic.cores import usable_cores
from tactic.errors import InputError
from tactic.fitting.bayes import LINEAR, BayesFits, Model
from tactic.graphs.knowledge import Knowledge
from tactic.networks.pair.statistics.plain import assemble, residual_dependence, shape, squash
from tactic.search.evidence import NodeEvidence, TableEvidence
from tactic.search.posterior import IMPOSSIBLE, OrderSearch, Posterior
from tactic.tables.ranks import normal_scores, quantiles
from tactic.tables.table import standardise

VIEWS = (*NodeEvidence._fields, "ranks_gaussian", "ranks_uneven_noise")
"""The last two see normal scores, and so are blind to any monotone distortion of a column."""
MAIN = VIEWS.index("additive_noise")
RANK_MODELS = (LINEAR, Model(0.35, 0.1), Model(0.35, 0.3, 0.2))
FEWEST_CANDIDATES, CANDIDATE_PROBABILITY = 5, 0.02
MOST_REQUIRED_PARENTS = 12


@dataclass(frozen=True, eq=False)
class Posteriors:
    fits: BayesFits
    evidence: list[Floats]
    """For each node, (views, parent sets)."""
    posteriors: list[Posterior]

    @property
    def main(self) -> Posterior:
        return self.posteriors[MAIN]


@dataclass(frozen=True)
class Search:
    candidates: int = 9
    """The most parents that a node may choose among. Time doubles with each."""
    orders: OrderSearch = field(default_factory=OrderSearch)

    def __post_init__(self) -> None:
        if not 1 <= self.candidates <= 14:
            raise InputError(f"the search takes 1 to 14 candidate parents, not {self.candidates}")

    def __call__(
        self, values: Floats, prior: Floats, knowledge: Knowledge, rng: np.random.Generator
    ) -> Posteriors:
        """The `prior` probabilities, (d, d), name the candidate parents and set the expected density."""
        d = len(prior)
        candidates = self._shortlist(prior, knowledge)
        raw, ranked = TableEvidence(values), TableEvidence(normal_scores(quantiles(values)), RANK_MODELS)
        density = np.clip((prior.sum() + 0.5) / (d * (d - 1) / 2 + 1), 0.5 / d, 0.6)

        def score(node: int) -> Floats:
            ranks = ranked.of_subsets(node, candidates[node])
            return np.stack([*raw.of_subsets(node, candidates[node]), ranks.gaussian, ranks.uneven_noise])

        def log_prior(node: int) -> Floats:
            masks = np.arange(1 << len(candidates[node]))
            required = (1 << int(knowledge.required[:, node].sum())) - 1
            return np.where(
                masks & required == required, np.bitwise_count(masks) * logit(density), IMPOSSIBLE
            )

        def posterior(view: int, rng: np.random.Generator) -> Posterior:
            weights = [scores[view] + base for scores, base in zip(evidence, priors, strict=True)]
            return Posterior(candidates, weights, self.orders, rng)

        with ThreadPoolExecutor(len(usable_cores())) as pool:
            evidence, priors = list(pool.map(score, range(d))), [log_prior(node) for node in range(d)]
            return Posteriors(
                raw.fits, evidence, list(pool.map(posterior, range(len(VIEWS)), rng.spawn(len(VIEWS))))
            )

    def _shortlist(self, prior: Floats, knowledge: Knowledge) -> list[list[int]]:
        """Each node's required parents, then its likeliest. A likely child counts, as it may be reversed."""
        required = knowledge.required.sum(axis=0)
        if required.max() > MOST_REQUIRED_PARENTS:
            raise InputError(
                f"the search takes at most {MOST_REQUIRED_PARENTS} required parents of one column, "
                f"not {required.max()}: require fewer, or use effort=fast"
            )
        priority = np.where(knowledge.allowed, prior + 0.25 * prior.T + 2 * knowledge.required, -1)
        counts = np.maximum((priority > CANDIDATE_PROBABILITY).sum(axis=0), FEWEST_CANDIDATES)
        counts = np.minimum(
            np.minimum(counts, np.maximum(self.candidates, required + 2)), (priority >= 0).sum(axis=0)
        )
        return [
            np.argsort(-priority[:, node], kind="stable")[:count].tolist()
            for node, count in enumerate(counts)
        ]


def search_statistics(searched: Posteriors) -> Floats:
    """(d, d, 55): each posterior's logits on each pair, and signs that the fitted models miss the data."""
    fits, candidates = searched.fits, searched.main.candidates
    n, d = fits.data.shape
    is_candidate, gains = np.zeros((d, d, 1)), np.zeros((d, d, len(VIEWS)))
    fit_of_node, residuals = np.zeros((d, len(VIEWS))), np.zeros((n, d))
    for node, (parents, scores) in enumerate(zip(candidates, searched.evidence, strict=True)):
        masks = np.arange(scores.shape[1])
        chances = np.stack([posterior.parent_sets[node, masks] for posterior in searched.posteriors])
        for slot, parent in enumerate(parents):
            gain = scores[:, masks | 1 << slot] - scores[:, masks & ~(1 << slot)]
            is_candidate[parent, node], gains[parent, node] = 1, (chances * gain).sum(axis=1)
        fit_of_node[node] = scores @ chances[MAIN]
        best = int(chances[MAIN].argmax())
        residuals[:, node] = fits.fit(
            node, tuple(p for s, p in enumerate(parents) if best >> s & 1)
        ).residuals

    residuals[:] = standardise(residuals)
    edges = np.stack([posterior.edges for posterior in searched.posteriors], axis=-1)
    precedence = np.stack([posterior.precedence for posterior in searched.posteriors], axis=-1)
    pairs = [
        logit(np.clip(edges, 1e-3, 1 - 1e-3)) / 4,
        (2 * precedence - 1) * is_candidate,
        np.arcsinh(gains / 2) / 2,
        is_candidate,
        residual_dependence(residuals, normal_scores(quantiles(fits.data))),
        np.abs(squash(residuals.T @ residuals / n))[..., None],
    ]
    # What each freer assumption gains: noise shape (linear), curves, noise shape, uneven spread, ranks.
    credits = fit_of_node[:, [1, 2, 3, 4, 5, 6]] - fit_of_node[:, [0, 0, 2, 3, 2, 5]]
    nodes = [np.arcsinh(credits / 4) / 2, shape(residuals)]
    overall = np.array(
        [*np.arcsinh(credits.mean(axis=0) / n * 30), searched.main.exact, 4 * searched.main.disagreement]
    )
    return assemble(pairs, nodes, overall)
