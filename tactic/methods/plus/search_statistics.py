"""What the combiner sees of the search."""

import numpy as np
from scipy.special import logit

from tactic.arrays import Floats
from tactic.methods.plus.search import Searched
from tactic.methods.plus.views import MAIN, REGRESSION_VIEWS
from tactic.methods.plus.weak_causes import weak_cause_statistics
from tactic.networks.pair.statistics.plain import assemble, residual_dependence, shape, squash
from tactic.networks.pair.statistics.search_catalogue import COUNTS
from tactic.tables.ranks import normal_scores, quantiles
from tactic.tables.table import standardise

FREER_AND_STRICTER_VIEWS = (
    ("linear", "linear_gaussian"),
    ("gaussian", "linear_gaussian"),
    ("additive_noise", "gaussian"),
    ("uneven_noise", "additive_noise"),
    ("ranks_gaussian", "gaussian"),
    ("ranks_uneven_noise", "ranks_gaussian"),
)
"""The differences between these measure the `FREEDOMS` of the catalogue."""


def search_statistics(searched: Searched) -> Floats:
    """Describe what each posterior says of each pair, and the signs that the fitted models miss the data.

    The (d, d, k) statistics are those of `search_catalogue.py`: of the regression views, of the view of
    counts, which are 0 where there is none, and of weak causes. The constants only bring each statistic to a
    range of about 1.
    """
    posteriors, values = searched.posteriors, searched.views.raw.fits.data
    (n, d), views = values.shape, len(REGRESSION_VIEWS)
    is_candidate, gains = _gains_of_candidates(searched)
    fits, parents = searched.views.raw.fits, _likeliest_parents(searched)
    left = np.column_stack([fits.fit(node, tuple(own)).residuals for node, own in enumerate(parents)])
    residuals = standardise(left)

    edge_log_odds = logit(np.clip(np.moveaxis(posteriors.edges, 0, -1), 1e-3, 1 - 1e-3)) / 4
    comes_first = (2 * np.moveaxis(posteriors.precedence, 0, -1) - 1) * is_candidate
    by_view = [edge_log_odds, comes_first, np.arcsinh(gains / 2) / 2]
    residual_correlation = np.abs(squash(residuals.T @ residuals / n))[..., None]
    pairs = [
        *(statistic[..., :views] for statistic in by_view),
        is_candidate,
        residual_dependence(residuals, normal_scores(quantiles(values))),
        residual_correlation,
    ]
    view_gains = _gains_of_freer_views(searched)
    nodes = [np.arcsinh(view_gains / 4) / 2, shape(residuals)]
    view_gains_per_row = np.arcsinh(view_gains.mean(axis=0) / n * 30)
    overall = np.array([*view_gains_per_row, posteriors.exact, 4 * posteriors.disagreement[MAIN]])
    of_counts: Floats = np.zeros((d, d, len(COUNTS)))
    if gains.shape[-1] > views:
        of_counts = assemble([statistic[..., views:] for statistic in by_view], [], np.ones(1))
    of_weak_causes = weak_cause_statistics(fits, parents, left / fits.spread[None])
    return assemble([assemble(pairs, nodes, overall), of_counts, of_weak_causes], [], np.zeros(0))


def _gains_of_candidates(searched: Searched) -> tuple[Floats, Floats]:
    """Mark each node's candidates, as (d, d, 1), and give the evidence that each adds, as (d, d, views).

    A candidate's gain is averaged over the posterior of the node's other parents.
    """
    posteriors, d = searched.posteriors, len(searched.evidence)
    is_candidate, gains = np.zeros((d, d, 1)), np.zeros((d, d, len(posteriors.parent_sets)))
    for node, (candidates, evidence) in enumerate(zip(posteriors.candidates, searched.evidence, strict=True)):
        masks = np.arange(evidence.shape[1])
        chances = posteriors.parent_sets[:, node, : len(masks)]
        for slot, parent in enumerate(candidates):
            bit = 1 << slot
            gain = evidence[:, masks | bit] - evidence[:, masks & ~bit]
            is_candidate[parent, node], gains[parent, node] = 1, (chances * gain).sum(axis=1)
    return is_candidate, gains


def _likeliest_parents(searched: Searched) -> list[list[int]]:
    """List each node's likeliest parents in the main view."""
    parents = []
    for candidates, chances in zip(
        searched.posteriors.candidates, searched.posteriors.parent_sets[MAIN], strict=True
    ):
        mask = int(chances[: 1 << len(candidates)].argmax())
        parents.append([parent for slot, parent in enumerate(candidates) if mask & (1 << slot)])
    return parents


def _gains_of_freer_views(searched: Searched) -> Floats:
    """Return, as (d, 6), how much more evidence each node has in a freer view than in a stricter one."""
    expected = np.array(
        [
            evidence[: len(REGRESSION_VIEWS)] @ chances[: evidence.shape[1]]
            for evidence, chances in zip(
                searched.evidence, searched.posteriors.parent_sets[MAIN], strict=True
            )
        ]
    )
    places = np.array([[REGRESSION_VIEWS.index(view) for view in pair] for pair in FREER_AND_STRICTER_VIEWS])
    return expected[:, places[:, 0]] - expected[:, places[:, 1]]
