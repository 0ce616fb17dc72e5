"""Our Linear and RFF generators against data sets that the real avici package drew."""

from pathlib import Path

import numpy as np
import pytest
from scipy.stats import ks_2samp

from tactic.datasets.simulated.mechanisms.linear import Linear
from tactic.datasets.simulated.mechanisms.rff import RandomFourier
from tactic.datasets.simulated.noise import Gaussian
from tactic.datasets.simulated.synthetic import simulate

AVICI = dict(np.load(Path(__file__).parents[1] / "reference" / "avici_generators.npz"))


def features(means, covariances):
    """Of each data set: the means, the covariances and each node's unexplained variance."""
    rows, columns = np.triu_indices(means.shape[1])
    unexplained = np.linalg.cholesky(covariances.astype(float)).diagonal(axis1=1, axis2=2)
    return np.hstack([means, covariances[:, rows, columns], unexplained])


def smallest_p_value(name, mechanism):
    rng = np.random.default_rng(0)
    tables = [simulate(AVICI["graph"], mechanism, Gaussian(), int(AVICI["rows"]), rng) for _ in range(400)]
    ours = features(np.mean(tables, axis=1), np.array([np.cov(table.T) for table in tables]))
    theirs = features(AVICI[f"{name}_means"], AVICI[f"{name}_covariances"])
    return ks_2samp(ours, theirs, method="asymp").pvalue.min()


@pytest.mark.parametrize(("name", "mechanism"), [("linear", Linear()), ("rff", RandomFourier())])
def test_the_same_distribution(name, mechanism):
    assert smallest_p_value(name, mechanism) > 1e-3


@pytest.mark.parametrize(
    ("name", "mechanism"), [("linear", Linear((0.5, 2.0))), ("rff", RandomFourier(length_scale=(4.0, 7.0)))]
)
def test_other_ranges_are_told_apart(name, mechanism):
    assert smallest_p_value(name, mechanism) < 1e-3
