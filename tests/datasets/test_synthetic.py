import numpy as np
import pytest
from scipy import stats

from tactic.datasets.simulated.mechanisms.chebyshev import Chebyshev
from tactic.datasets.simulated.mechanisms.linear import Linear
from tactic.datasets.simulated.mechanisms.rff import RandomFourier
from tactic.datasets.simulated.noise import Gaussian, Laplace, Uniform
from tactic.datasets.simulated.synthetic import Synthetic
from tactic.datasets.sortability import explained_variance, sortabilities, sortability
from tactic.datasets.streams import SPLITS, instance_rng, method_rng
from tactic.graphs.random import ErdosRenyi, ScaleFree
from tactic.harness.config import build_data, compose
from tactic.tables.table import standardise

FAMILIES = {
    "mechanism=rff graph=er noise=gaussian": (Synthetic(ErdosRenyi(), RandomFourier(), Gaussian()), 13.4691),
    "mechanism=linear graph=sf noise=uniform": (Synthetic(ScaleFree(), Linear(), Uniform()), 30.3513),
    "mechanism=chebyshev graph=er noise=laplace": (Synthetic(ErdosRenyi(), Chebyshev(), Laplace()), 3.07814),
}


@pytest.mark.parametrize("overrides", FAMILIES)
def test_the_generators_are_frozen(overrides):
    """Stored results and the shipped weights rest on these draws: a change needs a new `revision`."""
    source, spread = FAMILIES[overrides]
    assert build_data(compose(overrides.split())) == source
    assert source(instance_rng("validation", 0)).table.values.std() == pytest.approx(spread, rel=1e-4)


def test_linear_data_has_the_true_parents_with_weights_in_range():
    instance = Synthetic(ErdosRenyi(1), Linear(), Gaussian(), d=6, n=20_000)(np.random.default_rng(0))
    centred = instance.table.values - instance.table.values.mean(axis=0)
    assert instance.truth.any()
    for node in range(6):
        parents = centred[:, instance.truth[:, node]]
        weights = np.linalg.lstsq(parents, centred[:, node])[0]
        assert ((abs(weights) > 0.9) & (abs(weights) < 3.1)).all()
        assert 0.19 < (centred[:, node] - parents @ weights).std() < 2.1


def test_a_chebyshev_function_is_a_quartic_of_fixed_strength():
    rng = np.random.default_rng(0)
    parent = rng.normal(5, 3, (300, 1))
    signals = np.column_stack([Chebyshev()(parent, rng) for _ in range(20)])
    assert signals.std(axis=0) == pytest.approx(1.2)
    misfit = {degree: np.polyfit(parent[:, 0], signals, degree, full=True)[1].max() for degree in (3, 4)}
    assert misfit[4] < 1e-12 < 1 < misfit[3]


@pytest.mark.parametrize(
    ("noise", "law"),
    [(Gaussian(), stats.norm()), (Uniform(), stats.uniform(-1, 2)), (Laplace(), stats.laplace())],
)
def test_noise_follows_its_law(noise, law):
    assert stats.kstest(noise(5000, np.random.default_rng(0)), law.cdf).pvalue > 0.01


def test_the_variants_remove_one_artefact_each():
    def draw(variant):
        source = Synthetic(ErdosRenyi(2), Linear(), Gaussian(), d=20, n=500, variant=variant)
        return [source(instance_rng("validation", seed)) for seed in range(8)]

    def mean(instances, name):
        return np.mean([sortabilities(instance)[name] for instance in instances])

    raw, outer, inner = map(draw, ("raw", "standardised", "internally_standardised"))
    np.testing.assert_allclose(outer[0].table.values, standardise(raw[0].table.values))
    np.testing.assert_allclose(inner[0].table.values.std(axis=0), 1)
    assert mean(raw, "var_sortability") > 0.9
    assert mean(outer, "var_sortability") == mean(inner, "var_sortability") == 0.5
    assert mean(outer, "r2_sortability") > 0.8 > 0.65 > mean(inner, "r2_sortability")


def test_sortability_counts_a_pair_once_for_each_length_of_path():
    triangle = np.triu(np.ones((3, 3), dtype=bool), 1)
    assert sortability(np.array([2.0, 1.0, 3.0]), triangle) == 3 / 4


def test_explained_variance_is_the_r2_of_a_regression():
    values = standardise(np.random.default_rng(0).normal(size=(50, 4)).cumsum(axis=1))
    squares = np.linalg.lstsq(values[:, 1:], values[:, 0])[1][0]
    assert explained_variance(values)[0] == pytest.approx(1 - squares / 50)


def test_no_two_streams_overlap():
    streams = [
        make(split, seed) for make in (instance_rng, method_rng) for split in SPLITS for seed in range(50)
    ]
    draws = np.concatenate([stream.integers(2**63, size=20) for stream in streams])
    assert len(np.unique(draws)) == len(draws)
