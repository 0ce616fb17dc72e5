import numpy as np
import pytest

from tactic.fitting.gam import Gam
from tactic.fitting.linear import Linear
from tactic.fitting.sampling import sample_datasets

FORWARD = np.eye(3, k=1, dtype=bool)


def chain(n=2000):
    rng = np.random.default_rng(0)
    first = 10 + 4 * rng.normal(size=n)
    second = 2 * first + 3 * rng.exponential(size=n)
    return np.column_stack([first, second, -second + 5 * rng.normal(size=n)])


def sample(fits, graphs, noise, rows=20_000):
    return sample_datasets(fits, np.array(graphs), rows, noise, np.random.default_rng(1))


@pytest.mark.parametrize("noise", ["fitted", "residuals"])
def test_each_data_set_follows_its_own_graph(noise):
    data = chain()
    forward, backward, empty, again = sample(
        Linear()(data), [FORWARD, FORWARD.T, FORWARD & False, FORWARD], noise
    )
    for generated in (forward, backward, again):
        assert np.cov(generated.T) == pytest.approx(np.cov(data.T), rel=0.06)
        assert generated.mean(axis=0) == pytest.approx(data.mean(axis=0), abs=0.3)
    assert np.corrcoef(empty.T) == pytest.approx(np.eye(3), abs=0.03)
    assert abs(np.corrcoef(forward[:, 2], again[:, 2])[0, 1]) < 0.03


@pytest.mark.parametrize("noise", ["standard", "unit", "fitted", "residuals"])
def test_the_size_and_shape_of_each_noise(noise):
    data = chain()
    fits = Linear()(data)
    generated = sample(fits, [FORWARD], noise)[0]
    errors = generated[:, 1] - fits.fit(1, (0,)).predict(generated[:, :1])
    assert errors.std() == pytest.approx({"standard": data[:, 1].std(), "unit": 1}.get(noise, 3), rel=0.06)
    assert (np.mean((errors / errors.std()) ** 3) > 1) == (noise == "residuals")


def test_parents_are_clamped_to_their_observed_range():
    cause = np.linspace(0, 1, 100)
    generated = sample(Linear()(np.column_stack([cause, 2 * cause])), [FORWARD[:2, :2]], "fitted")[0]
    assert generated[:, 0].max() > 1.2
    assert generated[:, 1] == pytest.approx(2 * generated[:, 0].clip(0, 1), abs=1e-3)


@pytest.mark.parametrize("noise", ["standard", "fitted", "residuals"])
def test_two_valued_columns_stay_two_valued(noise):
    rng = np.random.default_rng(0)
    cause = rng.random(4000) < 0.3
    effect = rng.random(4000) < np.where(cause, 0.9, 0.2)
    fits = Gam()(np.column_stack([cause, np.where(effect, 7.5, -2)]))
    first, second = sample(fits, [FORWARD[:2, :2]], noise)[0].T
    assert (set(first), set(second)) == ({0, 1}, {-2, 7.5})
    shares = [first.mean(), (second[first == 1] > 0).mean(), (second[first == 0] > 0).mean()]
    assert shares == pytest.approx([0.3, 0.9, 0.2], abs=0.03)


def test_resampled_residuals_repeat_values_only_if_the_column_does():
    rng = np.random.default_rng(0)
    data = np.column_stack([rng.exponential(size=200), rng.poisson(3, size=200)])
    generated = sample(Linear()(data), [np.zeros((2, 2), dtype=bool)], "residuals")[0]
    assert len(set(generated[:, 0])) == len(generated)
    assert set(generated[:, 1].round(9)) == set(data[:, 1])
    assert generated.mean(axis=0) == pytest.approx(data.mean(axis=0), abs=0.04)
    assert generated.std(axis=0) == pytest.approx(data.std(axis=0), rel=0.04)


def test_chunks_do_not_change_the_data(monkeypatch):
    fits, graphs = Gam()(chain()), [FORWARD, FORWARD.T] * 5
    whole = sample(fits, graphs, "fitted", rows=30)
    monkeypatch.setattr("tactic.fitting.sampling.CHUNK_ROWS", 70)
    assert (sample(fits, graphs, "fitted", rows=30) == whole).all()


def test_a_cycle_is_refused():
    with pytest.raises(ValueError, match="cycle"):
        sample(Linear()(chain()), [FORWARD | FORWARD.T], "fitted")
