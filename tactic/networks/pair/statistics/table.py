"""All statistics of a prepared table. The plain ones come first, and `backbone=pair` reads only those."""

import numpy as np

from tactic.arrays import Floats
from tactic.networks.pair.statistics import catalogue, circumstances, structure
from tactic.networks.pair.statistics.plain import assemble, pair_statistics
from tactic.tables.contrasts import with_contrasts
from tactic.tables.prepared import Completion, Prepared
from tactic.tables.ranks import legendre, normal_scores, quantiles
from tactic.tables.table import skew_signs

N_TABLE_STATISTICS = len(catalogue.NAMES)


def table_statistics(table: Prepared) -> Floats:
    """Compute all statistics as (d, d, N_TABLE_STATISTICS) float32, averaged over the table's completions."""
    return np.mean([_of_completion(table, completion) for completion in table.completions], axis=0)


def _of_completion(table: Prepared, completion: Completion) -> Floats:
    z = completion.values * skew_signs(completion.values)[None]
    d, places = z.shape[1], quantiles(z)
    gaussian, polynomials = normal_scores(places), with_contrasts(legendre(places, 2), completion.contrasts)
    factor_pairs, factor_nodes, factor_overall = structure.factors(gaussian)

    def zeros(group: catalogue.Group) -> Floats:
        return np.zeros((d, d, len(group)))

    missing, groups, acted_on = table.missing, table.groups, table.acted_on
    pairs = [
        factor_pairs,
        structure.forward_selection(gaussian),
        structure.tails(places),
        structure.block_dependence(z, table.unordered, groups),
        circumstances.gaps(polynomials, missing) if missing.any() else zeros(catalogue.GAPS),
        circumstances.time(z, gaussian) if table.serial else zeros(catalogue.TIME),
        zeros(catalogue.BATCHES) if groups is None else circumstances.batches(table.filled[0], groups),
        zeros(catalogue.EXPERIMENTS)
        if acted_on is None
        else circumstances.experiments(z, polynomials, acted_on),
    ]
    further = assemble(pairs, [factor_nodes, structure.levels(z, table.unordered)], factor_overall)
    return np.concatenate([pair_statistics(z, completion.contrasts), further], axis=-1)
