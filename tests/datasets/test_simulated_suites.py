import numpy as np
import pytest

from tactic.datasets.simulated.broad.simulator import Broad
from tactic.datasets.simulated.stress import DEVELOPMENT, FAMILIES, SEALED, Stress
from tactic.graphs.dag import is_dag


@pytest.mark.parametrize("source", [Broad(2), Broad(5), Broad(16, 40), *map(Stress, FAMILIES)], ids=repr)
def test_instances_are_usable_and_seeded(source):
    for seed in range(25):
        instance, again = (source(np.random.default_rng(seed)) for _ in range(2))
        assert is_dag(instance.truth)
        assert instance.table.d == len(instance.truth) == source.d
        assert (instance.table.values.std(axis=0) > 0).all()
        np.testing.assert_array_equal(instance.table.values, again.table.values)


def test_the_broad_distribution_has_empty_graphs_two_valued_columns_and_many_lengths():
    rng = np.random.default_rng(0)
    instances = [Broad(6)(rng) for _ in range(200)]
    assert any(not instance.truth.any() for instance in instances)
    assert any(instance.table.binary.any() for instance in instances)
    rows = [instance.table.n for instance in instances]
    assert min(rows) < 50 < 2000 < max(rows)


def test_the_split_of_the_stress_suite_stays_as_it_was_fixed():
    assert [family.__name__ for family in DEVELOPMENT] == [
        "post_nonlinear",
        "neural",
        "threshold",
        "limiting",
    ]
    assert [family.__name__ for family in SEALED] == ["multiplicative", "entangled", "periodic", "switching"]
