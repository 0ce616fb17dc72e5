"""The weak links of a long table, which all its rows show and the sample that the networks read does not."""

import numpy as np
from scipy.special import expit, logit

from tactic.arrays import Bools, Floats, Ints
from tactic.graphs.dag import dag_of_links, reachability
from tactic.methods.plus.canonical import groups_of
from tactic.methods.plus.large.beside_strong_causes import beside_strong_causes
from tactic.methods.plus.large.column_functions import CHUNK_ROWS, Describer, describer
from tactic.methods.plus.large.correlation_evidence import correlation_evidence
from tactic.tables.contrasts import level_codes
from tactic.tables.table import Table

WEAK = 0.03
"""The typical partial correlation of an edge that a few thousand rows miss."""
UNLINKED = 0.3
"""Only pairs whose link is less probable than this can be raised. The others form the working graph."""
LEAST_LINK = 0.002
"""Before the further rows are read, no link is taken to be less probable than this."""
MOST_TRUST = 0.9
"""A weak link gains at most this share of the probability that it lacks."""
LEAST_LEAK, LEAK_QUANTILE, LEAST_INDIRECT = 0.02, 0.85, 0.15
"""The leak is this quantile over the unlinked pairs with at least this much indirect dependence."""
GIVEN_PARENTS = 1
"""The place among the tests of the one that is given the parents of i."""


def usable_rows(table: Table) -> Bools:
    """Mark the rows that are complete and in which no column was intervened on."""
    return np.count_nonzero(table.missing | table.acted_on, axis=1) == 0


def with_weak_links(table: Table, probabilities: Floats) -> Floats:
    """Raise the links between columns that stay dependent given the parents or the neighbours of either.

    With this many rows, a regression's own faults look like dependence. So each partial correlation is held
    against what leaks through the given columns in the table's other pairs, as well as against chance.
    """
    off_diagonal, link = ~np.eye(table.d, dtype=bool), probabilities + probabilities.T
    graph = dag_of_links(probabilities, UNLINKED, off_diagonal, np.zeros_like(off_diagonal))
    unlinked, chance_variance = (
        (link < UNLINKED) & off_diagonal,
        1 / max(table.n - len(np.unique(groups_of(table))), 1),
    )
    describers = [describer(*column) for column in zip(table.values.T, table.unordered, strict=True)]
    partial, indirect = _tests(table, describers, graph)
    leak = _leak(partial, indirect, unlinked, chance_variance)
    before = logit(np.clip(link, LEAST_LINK, UNLINKED))

    def gain_from(log_bayes_factors: Floats) -> Floats:
        rise = expit(log_bayes_factors + before) - expit(before)
        return unlinked * MOST_TRUST * (1 - link) * np.maximum(rise, 0)

    # A link must pass every test, so the least favourable one counts.
    gain = gain_from(_log_bayes_factors(partial, chance_variance + (leak * indirect) ** 2).min(axis=0))
    # Where the graph already has a path between the two, three quarters of the gain go its way.
    reach = reachability(graph)
    direction = (probabilities + 1e-12) / (link + 2e-12)
    shared_out = gain * np.where(reach | reach.T, (direction + 3 * reach) / 4, direction)

    # Strong causes hide a weak one from every test that is not given them. That one test then counts alone,
    # as far as they are known to be causes: given an effect of both, any two columns look dependent.
    beside, variance = beside_strong_causes(table, describers, graph)
    are_causes = np.where(graph, direction, 1).prod(axis=0)[None]
    evidence = _log_bayes_factors(beside, variance + (leak * indirect[GIVEN_PARENTS].T) ** 2)
    further = np.maximum(~reach.T * are_causes * gain_from(evidence) - gain, 0)
    return probabilities + shared_out + further * (further > further.T)


def _log_bayes_factors(partial: Floats, null_variance: Floats) -> Floats:
    """Weigh a weak edge against none, by partial correlations that would have this variance without one."""
    return correlation_evidence(partial[..., None] ** 2, 1 / null_variance, WEAK**2)


def _tests(table: Table, describers: list[Describer], graph: Bools) -> tuple[Floats, Floats]:
    """Return `_partial_correlations` as (6, d, d): given nothing, the parents or the neighbours of i or j."""
    gram, owner = _gram(table, describers)
    conditions = [np.zeros_like(graph), graph.T, graph | graph.T]
    tests = [
        [_partial_correlations(gram, owner, node, given, table.n) for node, given in enumerate(condition)]
        for condition in conditions
    ]
    partial, indirect = np.moveaxis(np.array(tests), 2, 0)
    return np.concatenate([partial, partial.mT]), np.concatenate([indirect, indirect.mT])


def _leak(partial: Floats, indirect: Floats, unlinked: Bools, chance_variance: float) -> float:
    """Estimate what share of an indirect dependence this table's regressions fail to remove."""
    weakest = np.abs(partial).argmin(axis=0)[None]
    left_over, through_others = (np.take_along_axis(test, weakest, axis=0)[0] for test in (partial, indirect))
    judged = unlinked & (through_others > LEAST_INDIRECT)
    if not judged.any():
        return LEAST_LEAK
    beyond_chance = np.sqrt(np.maximum(left_over[judged] ** 2 - 2 * chance_variance, 0))
    return max(float(np.quantile(beyond_chance / through_others[judged], LEAK_QUANTILE)), LEAST_LEAK)


def _gram(table: Table, describers: list[Describer]) -> tuple[Floats, Ints]:
    """Return the covariances of some functions of each column, and the column that each function is of.

    They are taken within the table's environments and subjects.
    """
    groups = level_codes(groups_of(table))
    owner = np.repeat(np.arange(table.d), [len(describe(slice(1))) for describe in describers])
    gram, sums = np.zeros((len(owner),) * 2), np.zeros((len(owner), groups.max() + 1))
    for start in range(0, table.n, CHUNK_ROWS):
        rows = slice(start, start + CHUNK_ROWS)
        functions = np.concatenate([describe(rows) for describe in describers])
        gram += functions @ functions.T
        sums += (
            [np.bincount(groups[rows], one, sums.shape[1]) for one in functions]
            if groups.any()
            else functions.sum(axis=1, keepdims=True)
        )
    return (gram - sums / np.bincount(groups)[None] @ sums.T) / table.n, owner


def _partial_correlations(
    gram: Floats, owner: Ints, node: int, given: Bools, n: int
) -> tuple[Floats, Floats]:
    """Correlate `node` with each column `given` some others, and say how far those explain both.

    What they might explain by chance in `n` rows does not count.
    """
    first, used = np.flatnonzero(np.diff(owner, prepend=-1)), np.flatnonzero(given[owner])
    covariances = gram[np.ix_(used, first)]
    slopes = np.linalg.solve(gram[np.ix_(used, used)] + 1e-7 * np.eye(len(used)), covariances)
    unexplained = np.maximum(gram[first, first] - (covariances * slopes).sum(axis=0), 1e-9)
    partial = (gram[first[node], first] - covariances[:, node] @ slopes) / np.sqrt(
        unexplained * unexplained[node]
    )
    explained = np.maximum(gram[first, first] / unexplained - 1 - 3 * len(used) / n, 0)
    return np.where(given, 0, partial), np.minimum(np.sqrt(explained * explained[node]), 3)
