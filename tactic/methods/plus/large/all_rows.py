"""The weak links of a long table, which all its rows show and the sample that the networks read does not."""

import numpy as np
from scipy.special import expit, logit

from tactic.arrays import Bools, Floats, Ints
from tactic.graphs.dag import dag_of_links, reachability
from tactic.tables.contrasts import centred_within, functions_of
from tactic.tables.table import Table, standardise

WEAK = 0.03
"""The typical partial correlation of an edge that a few thousand rows miss."""
LEAST_LEAK, MOST_TRUST = 0.02, 0.9
DEGREE, CHUNK_ROWS = 5, 20_000


def usable_rows(table: Table) -> Bools:
    """Those without a gap, in which nothing was acted on."""
    return (table.missing | table.acted_on).sum(axis=1) == 0


def with_weak_links(table: Table, probabilities: Floats) -> Floats:
    """Raise the links between columns that stay dependent given the parents or the neighbours of either.

    With this many rows, a regression's own faults look like dependence. So each partial correlation is held
    against what leaks through the given columns in the table's other pairs, as well as against chance.
    """
    gram, owner = _gram(table)
    d, link = table.d, probabilities + probabilities.T
    graph = dag_of_links(probabilities, 0.3, ~np.eye(d, dtype=bool), np.zeros((d, d), dtype=bool))
    sets = np.stack([0 * graph, graph.T, graph | graph.T]) > 0
    tests = [
        [_partial_correlations(gram, owner, node, given) for node, given in enumerate(kind)] for kind in sets
    ]
    partial, indirect = np.moveaxis(np.array(tests), 2, 0)

    unlinked, chance = (link < 0.3) & ~np.eye(d, dtype=bool), 1 / table.n
    partial, indirect = (np.concatenate([part, part.mT]) for part in (partial, indirect))
    weakest = np.abs(partial).argmin(axis=0)[None]
    residue, through = (np.take_along_axis(part, weakest, axis=0)[0] for part in (partial, indirect))
    judged = unlinked & (through > 0.15)
    excess = np.sqrt(np.maximum(residue[judged] ** 2 - 2 * chance, 0)) / through[judged]
    leak = max(float(np.quantile(excess, 0.85)) if judged.any() else 0, LEAST_LEAK)

    null = chance + np.square(leak * indirect)
    factors = (partial**2 * (1 / null - 1 / (null + WEAK**2)) - np.log1p(WEAK**2 / null)) / 2
    before = logit(np.clip(link, 0.002, 0.3))
    found = expit(factors.min(axis=0) + before) - expit(before)
    gain = unlinked * MOST_TRUST * (1 - link) * np.maximum(found, 0)
    reach = reachability(graph)
    share = (probabilities + 1e-12) / (link + 2e-12)
    return probabilities + gain * np.where(reach | reach.T, (share + 3 * reach) / 4, share)


def _gram(table: Table) -> tuple[Floats, Ints]:
    """The mean products of some functions of each column, and the column of each function."""
    blocks = []
    for column, coded in zip(table.values.T, table.unordered, strict=True):
        own = [] if coded else [standardise(column[:, None]).clip(-6, 6)]
        blocks.append(np.column_stack([*own, functions_of(column, coded, DEGREE)]).astype(np.float32))
    owner = np.repeat(np.arange(table.d), [block.shape[1] for block in blocks])
    groups = np.zeros(table.n, dtype=int) if table.environments is None else table.environments.of_row
    gram = np.zeros((len(owner),) * 2)
    for start in range(0, table.n, CHUNK_ROWS):
        rows = slice(start, start + CHUNK_ROWS)
        part = centred_within(np.concatenate([block[rows] for block in blocks], axis=1), groups[rows])
        gram += part.T @ part / table.n
    return gram, owner


def _partial_correlations(gram: Floats, owner: Ints, node: int, given: Bools) -> tuple[Floats, Floats]:
    """(d,) each: of `node` with every column given some, and how much of both those explain."""
    first, used = np.flatnonzero(np.diff(owner, prepend=-1)), np.flatnonzero(given[owner])
    links = gram[np.ix_(used, first)]
    slopes = np.linalg.solve(gram[np.ix_(used, used)] + 1e-7 * np.eye(len(used)), links)
    left = np.maximum(gram[first, first] - (links * slopes).sum(axis=0), 1e-9)
    partial = (gram[first[node], first] - links[:, node] @ slopes) / np.sqrt(left * left[node])
    explained = np.maximum(gram[first, first] / left - 1, 0)
    return np.where(given, 0, partial), np.minimum(np.sqrt(explained * explained[node]), 3)
