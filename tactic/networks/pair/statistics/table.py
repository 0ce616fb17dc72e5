"""All statistics of a prepared table. The plain ones come first, and `backbone=pair` reads only those."""

import numpy as np

from tactic.arrays import Floats
from tactic.fitting.past import Past
from tactic.graphs.knowledge import Knowledge
from tactic.networks.pair.statistics import catalogue, circumstances, series, structure
from tactic.networks.pair.statistics.known import knowledge_statistics
from tactic.networks.pair.statistics.plain import assemble, pair_statistics
from tactic.tables.contrasts import with_contrasts
from tactic.tables.prepared import Completion, Prepared
from tactic.tables.ranks import legendre, normal_scores, quantiles
from tactic.tables.table import skew_signs


def table_statistics(table: Prepared, past: Past | None = None) -> Floats:
    """Compute the statistics of `catalogue.NAMES` as (d, d, k) float32, with those of knowledge at 0.

    `past` is given for a series. The other statistics are averaged over the table's completions.
    """
    d = table.missing.shape[1]
    parts = [
        np.mean([_of_completion(table, completion) for completion in table.completions], axis=0),
        assemble([circumstances.limits(table)], [], np.zeros(0)),
        _zeros(d, catalogue.PAST) if past is None else series.whole_past(past),
        _zeros(d, catalogue.KNOWN),
    ]
    return np.concatenate(parts, axis=-1)


def with_knowledge(statistics: Floats, table: Prepared, knowledge: Knowledge) -> Floats:
    """Return the `table_statistics` of `table`, with those of `knowledge` filled in."""
    if knowledge.is_empty:
        return statistics
    known = knowledge_statistics(table.completions[0], knowledge)
    return np.concatenate([statistics[..., : -len(catalogue.KNOWN)], known], axis=-1)


def _zeros(d: int, group: catalogue.Group) -> Floats:
    return np.zeros((d, d, len(group)), dtype=np.float32)


def _of_completion(table: Prepared, completion: Completion) -> Floats:
    z = completion.values * skew_signs(completion.values)[None]
    d, places = z.shape[1], quantiles(z)
    gaussian, polynomials = normal_scores(places), with_contrasts(legendre(places, 2), completion.contrasts)
    factor_pairs, factor_nodes, factor_overall = structure.factors(gaussian)
    missing, groups, acted_on, timeline = table.missing, table.groups, table.acted_on, table.timeline
    pairs = [
        factor_pairs,
        structure.forward_selection(gaussian),
        structure.tails(places),
        structure.block_dependence(z, table.unordered, groups),
        circumstances.gaps(polynomials, missing) if missing.any() else _zeros(d, catalogue.GAPS),
        _zeros(d, catalogue.TIME) if timeline is None else series.last_row(z, gaussian, timeline),
        _zeros(d, catalogue.BATCHES) if groups is None else circumstances.batches(table.filled[0], groups),
        _zeros(d, catalogue.EXPERIMENTS)
        if acted_on is None
        else circumstances.experiments(z, polynomials, acted_on),
    ]
    further = assemble(pairs, [factor_nodes, structure.levels(z, table.unordered)], factor_overall)
    return np.concatenate([pair_statistics(z, completion.contrasts), further], axis=-1)
