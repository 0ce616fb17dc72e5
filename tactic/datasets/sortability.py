"""How much of the causal order a table gives away by its variances, or by its R2 (Reisach et al.)."""

import numpy as np

from tactic.arrays import Bools, Floats
from tactic.datasets.instance import Instance
from tactic.tables.table import standardise


def sortabilities(instance: Instance) -> dict[str, float]:
    """Return both measures. There are none without edges, or with missing cells or unordered columns."""
    values, truth = instance.table.values, instance.truth
    if not truth.any() or instance.table.missing.any() or instance.table.unordered.any():
        return {}
    return {
        "var_sortability": sortability(values.var(axis=0), truth),
        "r2_sortability": sortability(explained_variance(values), truth),
    }


def sortability(criterion: Floats, dag: Bools) -> float:
    """Return the share of cause and effect pairs along which `criterion` rises. A tie counts half.

    A pair counts once for each length of path that joins it.
    """
    tied = np.isclose(criterion[:, None], criterion[None, :], rtol=1e-9, atol=0)
    rises = np.where(tied, 0.5, criterion[:, None] < criterion[None, :])
    paths, counts = dag, np.zeros(dag.shape)
    for _ in range(len(dag) - 1):
        counts += paths
        paths = paths.astype(float) @ dag > 0
    return float((counts * rises).sum() / counts.sum())


def explained_variance(values: Floats) -> Floats:
    """Return the R2 of each column's linear regression on all the others."""
    _, sizes, directions = np.linalg.svd(standardise(values) / np.sqrt(len(values)), full_matrices=False)
    return 1 - 1 / ((directions / np.maximum(sizes, 1e-12)[:, None]) ** 2).sum(axis=0)
