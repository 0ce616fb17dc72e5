"""What the combiner sees of the search."""

import numpy as np
from scipy.special import logit

from tactic.arrays import Floats
from tactic.methods.plus.search import Searched
from tactic.methods.plus.views import MAIN, REGRESSION_VIEWS
from tactic.networks.pair.statistics.plain import assemble, residual_dependence, shape, squash
from tactic.tables.ranks import normal_scores, quantiles
from tactic.tables.table import standardise


def search_statistics(searched: Searched) -> tuple[Floats, Floats]:
    """Each posterior's logits on each pair, and signs that the fitted models miss the data.

    Returns (d, d, 55) of the regression views, and (d, d, 4) of the view of counts, or 0 where there is none.
    """
    fits, posteriors, views = searched.views.raw.fits, searched.posteriors, len(REGRESSION_VIEWS)
    n, d = fits.data.shape
    is_candidate, gains = np.zeros((d, d, 1)), np.zeros((d, d, len(posteriors.parent_sets)))
    fit_of_node, residuals = np.zeros((d, views)), np.zeros((n, d))
    for node, (parents, scores) in enumerate(zip(posteriors.candidates, searched.evidence, strict=True)):
        masks = np.arange(scores.shape[1])
        chances = posteriors.parent_sets[:, node, : len(masks)]
        for slot, parent in enumerate(parents):
            gain = scores[:, masks | 1 << slot] - scores[:, masks & ~(1 << slot)]
            is_candidate[parent, node], gains[parent, node] = 1, (chances * gain).sum(axis=1)
        fit_of_node[node] = scores[:views] @ chances[MAIN]
        best = int(chances[MAIN].argmax())
        residuals[:, node] = fits.fit(
            node, tuple(p for s, p in enumerate(parents) if best >> s & 1)
        ).residuals

    residuals[:] = standardise(residuals)
    by_view = [
        logit(np.clip(np.moveaxis(posteriors.edges, 0, -1), 1e-3, 1 - 1e-3)) / 4,
        (2 * np.moveaxis(posteriors.precedence, 0, -1) - 1) * is_candidate,
        np.arcsinh(gains / 2) / 2,
    ]
    pairs = [
        *(part[..., :views] for part in by_view),
        is_candidate,
        residual_dependence(residuals, normal_scores(quantiles(fits.data))),
        np.abs(squash(residuals.T @ residuals / n))[..., None],
    ]
    # What each freer assumption gains: noise shape (linear), curves, noise shape, uneven spread, ranks.
    credits = fit_of_node[:, [1, 2, 3, 4, 5, 6]] - fit_of_node[:, [0, 0, 2, 3, 2, 5]]
    nodes = [np.arcsinh(credits / 4) / 2, shape(residuals)]
    settled = [posteriors.exact, 4 * posteriors.disagreement[MAIN]]
    regressions = assemble(pairs, nodes, np.array([*np.arcsinh(credits.mean(axis=0) / n * 30), *settled]))
    if gains.shape[-1] == views:
        return regressions, np.zeros((d, d, 4), dtype=np.float32)
    return regressions, assemble([part[..., views:] for part in by_view], [], np.ones(1))
