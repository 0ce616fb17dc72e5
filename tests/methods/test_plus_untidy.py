"""TACTIC+ on tables as scientists have them."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import lfilter

from tactic.errors import InputError
from tactic.fitting.bayes import BayesFits
from tactic.graphs.knowledge import Knowledge
from tactic.harness.config import build_method, compose
from tactic.methods.plus.calibration import FILE, Calibration, save_calibrations
from tactic.methods.plus.factors import find_factors
from tactic.methods.plus.large.all_rows import with_weak_links
from tactic.methods.plus.weak_causes import weak_cause_statistics
from tactic.networks.pair.statistics.search_catalogue import WEAK_CAUSES
from tactic.tables.table import Environments, Table, standardise


@pytest.fixture(scope="module")
def run():
    default = build_method(compose(["method=tactic_plus"]))

    def run(values, knowledge=None, settings=None, **fields):
        table, method = replace(Table.unnamed(values), **fields), replace(default, **settings or {})
        return method(table, knowledge or Knowledge.none(table.d), np.random.default_rng(0))

    return run


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def links(found):
    return found.scores + found.scores.T


def test_a_middle_level_links_its_cause_to_both_effects_under_any_labels(run, rng):
    codes = rng.integers(3, size=500)
    effects = 1.5 * (codes == 1)[:, None] + rng.normal(size=(500, 2))
    kinds = ("unordered", "continuous", "continuous")
    first, *others = (
        run(np.column_stack([np.array(labels)[codes], effects]), kinds=kinds)
        for labels in ([0, 1, 2], [1, 0, 2], [2, 0, 1])
    )
    assert links(first)[0, 1:].min() > 0.8
    assert links(first)[1, 2] < 0.3
    assert set(first.generated[:, 0]) == {0, 1, 2}
    for other in others:
        np.testing.assert_allclose(other.scores, first.scores, atol=0.05)


def test_gaps_neither_make_edges_nor_hide_a_chain(run, rng):
    noise, gaps = rng.uniform(size=(400, 5)), rng.random((400, 5)) < 0.25
    assert not run(np.where(gaps, np.nan, noise)).graph.any()
    graph = run(np.where(gaps, np.nan, noise @ np.linalg.inv(np.eye(5) - 0.8 * np.eye(5, k=1)))).graph
    assert (np.triu(graph | graph.T) == np.eye(5, k=1)).all()


def test_named_batches_make_no_edges(run, rng):
    batch = rng.integers(2, size=400)
    values = rng.normal(size=(400, 5)) + 3 * batch[:, None]
    pooled, named = run(values), run(values, environments=Environments(batch, ("a", "b")))
    assert not named.graph.any()
    assert pooled.factors.shape == (1, 5) and pooled.factors.min() > 0.5
    assert not len(named.factors) and named.confounded.max() < 0.5


@pytest.mark.parametrize("order", [[0, 1, 2], [2, 1, 0], [1, 0, 2]])
def test_experiments_orient_a_linear_gaussian_chain(run, rng, order):
    arm, values = np.arange(400) % 4, rng.normal(size=(400, 3))
    for node in range(3):
        signal = values[:, node - 1] if node else 0
        values[:, node] += np.where(arm == node + 1, 2, signal)
    environments = Environments(arm, tuple("0abc"), np.eye(4, 3, k=-1, dtype=bool)[:, order])
    chain = np.eye(3, k=1, dtype=bool)[np.ix_(order, order)]
    found = run(values[:, order], environments=environments)
    assert (found.graph == chain).all()
    assert found.scores[chain].min() > 0.7


def test_knowledge_about_direction_keeps_the_link_and_says_that_the_data_disagree(run, rng):
    cause, noise = rng.uniform(size=(2, 2000))
    values = np.column_stack([cause, cause + 0.5 * noise])
    backwards = Knowledge(np.zeros((2, 2), dtype=bool), np.eye(2, k=1, dtype=bool))
    found = run(values, backwards)
    assert found.graph.tolist() == [[False, False], [True, False]]
    assert found.scores[1, 0] > 0.85
    assert "favoured the other" in found.warnings[0]
    assert not run(values, Knowledge(backwards.required, backwards.forbidden.T)).warnings


def test_a_table_pasted_twice_gives_the_answer_of_one_copy(run, rng):
    values = rng.normal(size=(60, 6))
    once, twice = run(values), run(np.tile(values, (2, 1)))
    np.testing.assert_allclose(twice.scores, once.scores, atol=0.01)
    assert "60 of the 120 rows repeat" in twice.warnings[0]
    kept = run(np.tile(values, (2, 1)), settings={"repeats": "keep"})
    assert kept.scores.sum() > 1.5 * once.scores.sum()


def test_independent_random_walks_give_no_sure_link_unless_their_order_is_overruled(run, rng):
    values = lfilter([1], [1, -0.99], rng.normal(size=(400, 6)), axis=0)
    found, overruled = run(values), run(values, settings={"serial": False})
    assert links(found).max() < 0.8
    assert links(found).sum() < links(overruled).sum()
    assert "method.serial=false" in found.warnings[0]


def test_a_sorted_table_gives_the_answer_of_a_shuffled_one(run, rng):
    values = rng.exponential(size=(300, 4)).cumsum(axis=1)
    np.testing.assert_allclose(run(values[values[:, 2].argsort()]).scores, run(values).scores, atol=0.01)


def test_a_hidden_factor_is_one_finding_with_its_columns_and_a_link_beyond_it_stays(run, rng):
    values = rng.normal(size=(1000, 1)) * (np.arange(9) < 6)[None] + rng.normal(size=(1000, 9))
    values[:, 1] += values[:, 0]
    found = run(values)
    [members] = found.factors > 0.5
    # The factor could reach either end of the link through the other.
    assert members[:2].any() and members[2:].tolist() == [True] * 4 + [False] * 3
    assert np.argwhere(np.triu(found.graph | found.graph.T)).tolist() == [[0, 1]]
    assert found.confounded.max() < 0.5


def test_factors_are_found_as_groups_and_a_lone_pair_is_none():
    group = np.array([0] * 5 + [1] * 4 + [2, 2, 3])
    shared = np.where(group[:, None] == group[None], 0.9, 0.1) * (1 - np.eye(12))
    assert (find_factors(shared) > 0.5).tolist() == [(group == 0).tolist(), (group == 1).tolist()]


def test_an_exogenous_column_has_no_hidden_cause(run, rng):
    values, exogenous = rng.normal(size=(500, 1)) + rng.normal(size=(500, 7)), np.arange(7) == 0
    nothing = np.zeros((7, 7), dtype=bool)
    found = run(values, Knowledge(nothing, nothing | exogenous[None], exogenous=exogenous))
    assert not found.confounded[0].any() and not found.factors[:, 0].any()


def test_the_statistics_show_weak_causes_under_uneven_noise_and_under_shared_noise(rng):
    (strong, weak, idle), shared = rng.uniform(size=(3, 3000)), rng.normal(size=3000)
    uneven = np.exp(5 * strong) * (1 + 0.05 * rng.normal(size=3000)) + 0.2 * weak
    sensors = (
        3 * strong + 0.3 * shared + 0.01 * rng.normal(size=3000) + 0.015 * weak,
        strong**2 + 0.1 * shared,
    )
    fits = BayesFits(standardise(np.column_stack([strong, weak, idle, uneven, *sensors])))
    parents = [[], [], [], [0], [0], [0]]
    residuals = np.column_stack([fits.fit(node, tuple(own)).residuals for node, own in enumerate(parents)])
    found = dict(zip(WEAK_CAUSES, weak_cause_statistics(fits, parents, residuals).T, strict=True))
    plain, given_shared = (np.expm1(2 * found[name] + 2) for name in ("significance", "shared_significance"))
    assert plain[3, 1] > 50 and max(plain[3, 2], plain[4, 1]) < 10
    assert given_shared[4, 1] > 50 and given_shared[4, 2] < 10


def test_a_weak_cause_beside_a_nearly_exact_one_is_an_edge(run, rng):
    (strong, weak, idle), errors = rng.uniform(size=(3, 3000)), rng.normal(size=3000)
    found = run(np.column_stack([strong, weak, idle, np.exp(2 * strong) + 0.03 * weak + 0.03 * errors]))
    assert np.argwhere(found.graph).tolist() == [[0, 3], [1, 3]]


def test_a_limit_of_detection_in_a_chain_does_not_join_its_ends(run, rng):
    values = rng.normal(size=(1000, 3)).cumsum(axis=1)
    values[:, 1] = np.maximum(values[:, 1], 0)
    assert np.argwhere(np.triu(links(run(values)) > 0.5)).tolist() == [[0, 1], [1, 2]]


def test_a_significant_dependence_on_a_randomised_column_is_an_effect(run, rng):
    covariates, noise = rng.normal(size=(400, 4)), rng.normal(size=400)
    treatment = standardise(rng.permutation(400)[:, None] % 2.0)[:, 0]
    noise -= treatment * (noise @ treatment) / 400
    # The effect is 3.2 standard errors.
    values = np.column_stack([covariates, treatment, 0.4 * covariates[:, 0] + 0.16 * treatment + noise])
    tiers, exogenous = np.array([1.0, 1, 1, 1, 2, 3]), np.arange(6) == 4
    forbidden = (tiers[:, None] > tiers[None]) | exogenous[None]
    found = run(values, Knowledge(np.zeros_like(forbidden), forbidden, tiers, exogenous))
    assert found.graph[4, 5] and found.scores[4, 5] > links(run(values))[4, 5]


def test_all_rows_show_a_weak_link_that_the_sample_misses_and_no_other(run, rng):
    a, b, c, d = rng.uniform(-1.7, 1.7, (4, 60_000))
    values = np.column_stack([a, a**2 + b, 0.03 * a + c, a**2 + b + d])
    sample, whole = (run(part, settings={"max_rows": 500}).graph for part in (values[:500], values))
    assert np.argwhere(np.triu(sample | sample.T)).tolist() == [[0, 1], [1, 3]]
    assert np.argwhere(np.triu(whole | whole.T)).tolist() == [[0, 1], [0, 2], [1, 3]]


@pytest.mark.parametrize("noise", ["even", "growing"])
def test_all_rows_show_a_weak_cause_beside_a_nearly_exact_one(noise, rng):
    (strong, weak, idle), errors = rng.uniform(size=(3, 60_000)), rng.normal(size=60_000)
    effects = {
        "even": 3 * strong + 0.01 * errors + 0.0012 * weak,
        "growing": np.exp(5 * strong) * (1 + 0.05 * errors) + 0.025 * weak,
    }
    table = Table.unnamed(np.column_stack([strong, weak, idle, effects[noise]]))
    probabilities = 0.001 * (1 - np.eye(4))
    probabilities[0, 3] = 0.98
    assert np.argwhere(with_weak_links(table, probabilities) > 0.5).tolist() == [[0, 3], [1, 3]]


def test_a_calibration_scales_link_and_direction_apart_and_is_stored_with_a_version(tmp_path):
    save_calibrations(tmp_path, {"prior": Calibration(direction=(np.log(0.5), 0, 0))})
    log_odds = np.log([[1, 8], [0.5, 1]])[..., None]
    scores = Calibration.load(tmp_path, "prior").probabilities(log_odds, serial=False)
    np.testing.assert_allclose(scores, np.array([[0, 0.8], [0.2, 0]]) * 8.5 / 9.5)
    (tmp_path / FILE).write_text('{"format_version": 2}')
    with pytest.raises(InputError, match="upgrade"):
        Calibration.load(tmp_path, "prior")
