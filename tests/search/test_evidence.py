import numpy as np
import pytest
from scipy import stats

from tactic.search.counts import IMAGINARY_ROWS, count_evidence
from tactic.search.evidence import TableEvidence


def forward_less_backward(cause, effect, view):
    evidence = TableEvidence(np.column_stack([cause, effect]))
    first, second = (getattr(evidence.of_subsets(node, [1 - node]), view) for node in (0, 1))
    return first[0] + second[1] - first[1] - second[0]


def test_the_linear_gaussian_score_cannot_tell_directions_apart():
    cause, noise = np.random.default_rng(0).normal(size=(2, 300))
    assert forward_less_backward(cause, cause + noise, "linear_gaussian") == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("draw", ["random", "exponential", "laplace"])
def test_non_gaussian_noise_orients_a_linear_pair(draw):
    cause, noise = getattr(np.random.default_rng(0), draw)(size=(2, 1000))
    assert forward_less_backward(cause, cause + noise, "linear") > 10


def test_a_curve_orients_a_gaussian_pair():
    cause, noise = np.random.default_rng(0).normal(size=(2, 300))
    assert forward_less_backward(cause, cause**2 + noise, "gaussian") > 10


def test_a_cause_that_moves_only_the_spread_is_seen_by_the_uneven_view_alone():
    cause, noise = np.random.default_rng(0).normal(size=(2, 500))
    scores = TableEvidence(np.column_stack([cause, noise * np.exp(0.6 * np.tanh(cause))])).of_subsets(1, [0])
    assert np.diff(scores.uneven_noise) > 10 > 0 > np.diff(scores.additive_noise)


@pytest.mark.parametrize("levels", [2, 5])
def test_a_discrete_effect_gains_from_its_cause_and_not_from_a_stranger(levels):
    cause, stranger, noise = np.random.default_rng(0).normal(size=(3, 400))
    effect = np.digitize(cause + noise, np.linspace(-2, 2, levels + 1)[1:-1])
    evidence = TableEvidence(np.column_stack([cause, stranger, effect]))
    none, with_cause, with_stranger, _ = evidence.of_subsets(2, [0, 1]).additive_noise
    assert with_cause > none + 30 > with_stranger + 30


def test_each_subset_scores_as_it_does_alone():
    rng = np.random.default_rng(0)
    data = rng.exponential(size=(150, 5))
    data[:, 0] += data[:, 1] * data[:, 3]
    evidence, candidates = TableEvidence(data), [3, 1, 4, 2]
    together = np.array(evidence.of_subsets(0, candidates))
    for mask in range(16):
        parents = tuple(sorted(p for slot, p in enumerate(candidates) if mask >> slot & 1))
        np.testing.assert_allclose(together[:, mask], np.array(evidence.of(0, parents))[:, 0], atol=0.05)


def test_groups_with_shifted_means_are_no_evidence_once_they_are_named():
    rng, groups = np.random.default_rng(0), np.arange(300) % 2
    data = rng.normal(size=(300, 2)) + 3 * groups[:, None]
    pooled, named = (
        np.diff(TableEvidence(data, groups=given).of_subsets(1, [0]).additive_noise)
        for given in (None, groups)
    )
    assert pooled > 20 > 0 > named


def test_the_evidence_of_counts_is_a_dirichlet_multinomial_in_each_cell():
    rng, levels = np.random.default_rng(0), [2, 3]
    causes, effect = np.stack([rng.integers(count, size=60) for count in levels]), rng.integers(4, size=60)
    for mask, found in enumerate(count_evidence(effect, causes, np.zeros(60, dtype=int))):
        used = [slot for slot in range(2) if mask >> slot & 1]
        weights, expected = np.full(4, IMAGINARY_ROWS / 4 / np.prod([levels[slot] for slot in used])), 0
        for cell in np.ndindex(*(levels[slot] for slot in used)):
            counts = np.bincount(effect[(causes[used] == np.array(cell)[:, None]).all(axis=0)], minlength=4)
            orderings = stats.multinomial.logpmf(counts, counts.sum(), [0.25] * 4) + counts.sum() * np.log(4)
            expected += stats.dirichlet_multinomial.logpmf(counts, weights, counts.sum()) - orderings
        assert found == pytest.approx(expected)
