import numpy as np
import pandas as pd
import pytest

from tactic.datasets.simulated.domains.series import rivers
from tactic.datasets.simulated.domains.simulator import FAMILIES, Domains
from tactic.graphs.dag import is_dag, reachability


@pytest.mark.parametrize("source", [Domains(2, 20), Domains(7), Domains(40, 30)], ids=repr)
def test_instances_are_usable_and_seeded(source):
    instances = [source(np.random.default_rng(seed)) for seed in (0, *range(25))]
    for instance in instances:
        assert is_dag(instance.truth)
        assert instance.table.d == len(instance.truth) == len(instance.confounded) == source.d
        assert (np.nanstd(instance.table.values, axis=0) > 0).all()
        codes = instance.table.values[:, instance.table.unordered]
        assert set(codes[~np.isnan(codes)]) <= set(range(5))
    first, again, other = (instance.table.values.tobytes() for instance in instances[:3])
    assert first == again != other


@pytest.mark.parametrize("family", [family for family in FAMILIES if family is not rivers])
def test_columns_depend_on_each_other_only_through_the_graph_or_a_declared_hidden_cause(family):
    """Changes from row to row are compared, since unrelated series correlate by chance."""
    rng, linked, apart = np.random.default_rng(0), [], []
    for system in (family(8, 1000, rng) for _ in range(40)):
        origins = reachability(system.graph) + np.eye(8)
        if system.shared is not None:
            origins = np.concatenate([origins, system.shared @ origins])
        sizes = pd.DataFrame(system.values).diff().corr().abs().to_numpy()
        linked.extend(sizes[system.graph])
        apart.extend(sizes[origins.T @ origins == 0])
    assert np.nanquantile(apart, 0.95) < 0.1 < np.nanmedian(linked)


def test_a_river_grows_downstream():
    rng = np.random.default_rng(0)
    for system in (rivers(8, 400, rng) for _ in range(20)):
        means, (upstream, downstream) = np.median(system.values, axis=0), system.graph.nonzero()
        assert (means[downstream] > means[upstream]).mean() > 0.8
