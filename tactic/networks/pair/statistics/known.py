"""Statistics of what the user knows, and of the regressions that this knowledge makes the right ones."""

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.graphs.knowledge import Knowledge
from tactic.networks.pair.statistics import catalogue
from tactic.networks.pair.statistics.plain import (
    assemble,
    in_order,
    log_evidence,
    significance,
    smooth_basis,
    squash,
)
from tactic.tables.contrasts import with_contrasts
from tactic.tables.prepared import Completion
from tactic.tables.ranks import legendre, quantiles
from tactic.tables.table import skew_signs

FUNCTIONS = 3
"""A cause acts through its line and two curves."""


def knowledge_statistics(completion: Completion, knowledge: Knowledge) -> Floats:
    """Compute `catalogue.KNOWN`, as (d, d, statistics)."""
    z = completion.values * skew_signs(completion.values)[None]
    basis = with_contrasts(smooth_basis(z, legendre(quantiles(z), 3)), completion.contrasts)[..., :FUNCTIONS]
    design, allowed, d = basis.reshape(len(z), -1), knowledge.allowed, z.shape[1]
    gram = design.T @ design / len(z)
    exogenous = np.zeros(d, dtype=bool) if knowledge.exogenous is None else knowledge.exogenous
    measures = {
        "ruled_out": 2.0 * ~allowed,
        "required": 2.0 * knowledge.required,
        "exogenous": 2.0 * exogenous[None],
        "open_share": 2 * allowed.sum(axis=0)[None] / (d - 1),
    }
    choices = (allowed, allowed & ~allowed.T, allowed & exogenous[:, None])
    regressions = [_on_chosen(gram, len(z), causes) for causes in choices]
    return assemble([in_order(catalogue.RULES, measures), *regressions], [], np.zeros(0))


def _on_chosen(gram: Floats, n: int, causes: Bools) -> Floats:
    """Say what each of the (d, d) `causes` of a column adds to an additive model of it on all of them."""
    statistics = np.zeros((*causes.shape, len(catalogue.REGRESSION)))
    for effect in np.flatnonzero(causes.any(axis=0)):
        chosen, target = np.flatnonzero(causes[:, effect]), FUNCTIONS * effect
        used = (FUNCTIONS * chosen[:, None] + np.arange(FUNCTIONS)[None]).ravel()
        ridge = np.tile(
            [1e-6 + 0.1 * (len(chosen) / n) ** 3, *[0.003 + (len(used) / n) ** 2] * 2], len(chosen)
        )
        inverse = np.linalg.inv(gram[np.ix_(used, used)] + np.diag(ridge))
        slopes = inverse @ gram[used, target]
        noise = max(gram[target, target] - slopes @ gram[used, target], 1e-6)
        slopes, each = slopes.reshape(-1, FUNCTIONS, 1), np.arange(len(chosen))
        blocks = inverse.reshape(len(chosen), FUNCTIONS, len(chosen), FUNCTIONS)[each, :, each]
        straight = slopes[:, 0, 0] / np.sqrt(blocks[:, 0, 0])
        partial, freedom = straight / np.sqrt(straight**2 + noise), max(n - len(used), n / 4)
        measures = {
            "partial_correlation": squash(partial),
            "significance": significance(partial, freedom),
            "gain": log_evidence(
                freedom * np.abs((slopes * np.linalg.solve(blocks, slopes)).sum(axis=(1, 2))) / noise
            ),
        }
        statistics[chosen, effect] = in_order(catalogue.REGRESSION, measures)
    return statistics
