import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tactic.datasets.simulated.independent import Independent
from tactic.datasets.simulated.stress import DEVELOPMENT, FAMILIES, SEALED, Stress
from tactic.graphs.dag import is_dag, reachability


@pytest.mark.parametrize("source", list(map(Stress, FAMILIES)), ids=repr)
def test_instances_are_usable_and_seeded(source):
    instances = [source(np.random.default_rng(seed)) for seed in (0, *range(15))]
    for instance in instances:
        assert is_dag(instance.truth)
        assert instance.table.d == len(instance.truth) == source.d
        assert (np.nanstd(instance.table.values, axis=0) > 0).all()
    first, again, other = (instance.table.values.tobytes() for instance in instances[:3])
    assert first == again != other


@pytest.mark.parametrize("source", [Stress(name, 8, 400, 1) for name in FAMILIES], ids=repr)
def test_the_truth_says_which_columns_depend_on_each_other(source):
    """Two causes of one effect are independent, and two effects of one cause are not: directions count."""
    rng, linked, apart = np.random.default_rng(0), [], []
    for instance in (source(rng) for _ in range(30)):
        truth = instance.truth.astype(int)
        ancestors = reachability(instance.truth) + np.eye(source.d)
        sizes = pd.DataFrame(instance.table.values).corr("spearman").abs().to_numpy()
        linked.extend(sizes[instance.truth])
        apart.extend(sizes[(truth @ truth.T > 0) & (ancestors.T @ ancestors == 0)])
    assert np.median(apart) < 0.06 and np.median(linked) > 0.09


def test_the_stress_suite_stays_as_it_was_fixed():
    """One figure of each family's first instance, which any change of a draw or a formula moves."""
    figures = [
        [(Stress(family.__name__)(np.random.default_rng(0)).table.values[:20] ** 2).sum() for family in half]
        for half in (DEVELOPMENT, SEALED)
    ]
    expected = [[204.884, 231.15, 190.063, 199.751], [197.571, 226.521, 191.542, 237.046]]
    np.testing.assert_allclose(figures, expected, atol=1e-3)


@pytest.mark.parametrize(
    ("family", "reference"),
    [("gaussian", stats.norm()), ("skewed", stats.lognorm(1)), ("heavy_tailed", stats.t(2))],
)
def test_independent_columns_follow_their_distribution(family, reference):
    values = Independent(family, 4, 1000)(np.random.default_rng(0)).table.values
    assert stats.kstest(values.ravel(), reference.cdf).pvalue > 0.01
    assert np.abs(stats.spearmanr(values).statistic - np.eye(4)).max() < 0.15
