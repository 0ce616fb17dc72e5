"""All statistics of a prepared table. The plain ones come first, which is all that older networks read."""

import numpy as np

from tactic.arrays import Floats
from tactic.networks.pair.statistics import circumstances, structure
from tactic.networks.pair.statistics.plain import N_STATISTICS, assemble, pair_statistics
from tactic.tables.contrasts import with_contrasts
from tactic.tables.prepared import Completion, Prepared
from tactic.tables.ranks import legendre, normal_scores, quantiles
from tactic.tables.table import skew_signs

N_TABLE_STATISTICS = N_STATISTICS + 81


def table_statistics(table: Prepared) -> Floats:
    """(d, d, N_TABLE_STATISTICS) float32, averaged over the table's completions."""
    return np.mean([_of_completion(table, completion) for completion in table.completions], axis=0)


def _of_completion(table: Prepared, completion: Completion) -> Floats:
    z = completion.values * skew_signs(completion.values)[None]
    d, places = z.shape[1], quantiles(z)
    gaussian, polynomials = normal_scores(places), with_contrasts(legendre(places, 2), completion.contrasts)
    pairs, nodes, overall = structure.factors(gaussian)

    def nothing(count: int) -> Floats:
        return np.zeros((d, d, count))

    groups, acted_on = table.groups, table.acted_on
    further = [
        pairs,
        structure.forward_selection(gaussian),
        structure.tails(places),
        structure.block_dependence(z, table.unordered, groups),
        circumstances.gaps(polynomials, table.missing)
        if table.missing.any()
        else nothing(circumstances.N_GAPS),
        circumstances.time(z, gaussian) if table.serial else nothing(circumstances.N_TIME),
        nothing(circumstances.N_BATCHES)
        if groups is None
        else circumstances.batches(table.filled[0], groups),
        nothing(circumstances.N_EXPERIMENTS)
        if acted_on is None
        else circumstances.experiments(z, polynomials, acted_on),
    ]
    further_nodes = [nodes, structure.levels(z, table.unordered)]
    return np.concatenate(
        [pair_statistics(z, completion.contrasts), assemble(further, further_nodes, overall)], axis=-1
    )
