import ast
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.signal import periodogram

from tactic.datasets.simulated.independent import Independent
from tactic.datasets.simulated.series import suite
from tactic.datasets.simulated.series.suite import FAMILIES, Series
from tactic.errors import InputError
from tactic.evaluation.classification import auroc
from tactic.graphs.dag import is_dag
from tactic.tables.table import standardise


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(("d", "n"), [(2, 10), (10, 200)])
def test_a_family_gives_varying_columns_and_a_lag_for_each_edge(family, d, n):
    instance, again = (Series(family, d, n)(np.random.default_rng(0)) for _ in range(2))
    table = instance.table
    assert table.values.shape == (n, d) and np.isfinite(table.values).all() and table.values.std(axis=0).all()
    assert np.array_equal(table.values, again.table.values) and table.time is None and table.serial is None
    assert (instance.lags.any(axis=2) == instance.truth).all() and not instance.truth.diagonal().any()
    assert is_dag(instance.lags[..., 0]) and (table.subjects is not None) == (family == "panel")


@pytest.mark.parametrize("family", FAMILIES)
def test_a_regression_on_the_true_causes_past_points_to_the_true_lags(family):
    instance = Series(family, d=5, n=3000)(np.random.default_rng(1))
    frame, window = pd.DataFrame(instance.table.values), instance.lags.shape[-1] + 2
    runs = frame.groupby(np.zeros(3000) if instance.table.subjects is None else instance.table.subjects)
    past = np.stack([runs.shift(lag) for lag in range(window)], axis=-1)
    past = past[~np.isnan(past).any(axis=(1, 2))]
    sizes, labels = [], np.pad(instance.lags, ((0, 0), (0, 0), (0, 2)))
    for effect in np.flatnonzero(instance.truth.any(axis=0)):
        causes = past[:, instance.truth[:, effect]].reshape(len(past), -1)
        design = standardise(np.hstack([causes, past[:, effect, 1:]]))
        weights = np.linalg.lstsq(design, standardise(past[:, effect, :1]))[0]
        sizes += np.abs(weights[: causes.shape[1], 0]).tolist()
    assert auroc(np.array(sizes), labels.transpose(1, 0, 2)[instance.truth.T].ravel()) > 0.85


def test_an_unknown_family_is_refused_with_the_choices():
    with pytest.raises(InputError, match="one of autoregressive"):
        Series("arima")


def test_the_suite_imports_nothing_of_pretraining():
    files = Path(suite.__file__).parent.glob("*.py")
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_text()))]
    words = {word for node in nodes if isinstance(node, ast.ImportFrom) for word in node.module.split(".")}
    assert "stress" in words and not words & {"broad", "untidy", "domains", "pretraining"}


def without_season(values):
    frequencies, power = periodogram(values, axis=0)
    angles = 2 * np.pi * frequencies[power.sum(axis=1).argmax()] * np.arange(len(values))
    waves = np.column_stack([wave(k * angles) for wave in (np.sin, np.cos) for k in (1, 2)])
    return values - waves @ np.linalg.lstsq(waves, values)[0]


@pytest.mark.parametrize(
    ("family", "cleaned"),
    [
        ("random_walks", lambda values: np.diff(values, axis=0)),
        ("shared_season", without_season),
        ("shared_trend", lambda values: np.diff(values, axis=0)),
        (
            "subject_offsets",
            lambda values: values - values.reshape(-1, 10, 10).mean(axis=1).repeat(10, axis=0),
        ),
    ],
)
def test_edge_free_columns_look_related_until_their_pattern_is_removed(family, cleaned):
    instance = Independent(family, n=2184 if family == "shared_season" else 1000)(np.random.default_rng(0))
    values, subjects = instance.table.values, instance.table.subjects
    before, after = (np.abs(np.corrcoef(one.T) - np.eye(10)).max() for one in (values, cleaned(values)))
    assert after < 0.14 < before and not instance.truth.any()
    assert np.bincount(subjects).tolist() == [10] * 100 if family == "subject_offsets" else subjects is None
