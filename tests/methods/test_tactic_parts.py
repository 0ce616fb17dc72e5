"""Each stage of TACTIC can be replaced by a user's own part, and its presets and answer are as documented."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import gmean

from tactic.datasets.streams import instance_rng
from tactic.errors import InputError
from tactic.graphs.knowledge import Knowledge
from tactic.harness.config import build_data, build_method, compose
from tactic.methods.tactic import with_frequency
from tactic.search.refinement import Refinement
from tactic.tables.table import Table
from tactic.training.weighting import draw_examples

pytestmark = pytest.mark.usefixtures("unoptimised")
EXAMPLE = Path(__file__).parents[2] / "examples/plugin"
QUICK = [
    "method=tactic",
    "scale=smoke",
    "init=scratch",
    "seed_method=random",
    "refine.steps=60",
    "refine.graphs=20",
]
TABLE = Table.unnamed(np.random.default_rng(0).normal(size=(60, 4)).cumsum(axis=1))


@pytest.fixture(scope="module")
def tactic():
    return build_method(compose(QUICK))


def run(method, **parts):
    return replace(method, **parts)(TABLE, Knowledge.none(4), np.random.default_rng(0))


def search(knowledge=None, **parts):
    """Search three nodes from the empty graph, under a score that every edge lowers by 1."""
    knowledge, settings = knowledge or Knowledge.none(3), {"steps": 4, "graphs": 4} | parts
    empty = np.zeros((3, 3), dtype=bool)
    return Refinement(**settings)(empty, lambda node, parents: 0.0, knowledge, np.random.default_rng(0))


def proposing(*moves):
    def proposal(knowledge, rng):
        waiting = list(moves)
        return lambda state: waiting.pop(0) if waiting else ()

    return proposal


def test_a_proposal_an_acceptance_rule_and_a_selection_of_ones_own():
    asked = []

    def all_but_the_second(old, new, temperature, progress):
        asked.append((old, new, temperature, progress))
        return float(len(asked) != 2)

    refined = search(
        proposal=proposing([(1, [0])], [(0, [2])], [(2, [1, 0])]),
        acceptance=all_but_the_second,
        selection=lambda chains, scores, count: [min(scores, key=scores.get)] * count,
        temperature=3.0,
    )
    assert asked == [(0, -1, 3, 0), (-1, -2, 3, 0.25), (-1, -3, 3, 0.5)]
    assert refined.edges.tolist() == [[1, 1, 3, 3]]
    assert (refined.graphs == np.triu(np.ones((3, 3)), 1)).all()
    assert refined.graph_scores.tolist() == [-3] * 4


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"proposal": proposing([(0, [1]), (1, [0])])}, "closes a cycle"),
        ({"proposal": proposing([(0, [7])])}, "not pairs of a node and its new parents"),
        ({"proposal": lambda knowledge, rng: None}, "not a function"),
        ({"acceptance": lambda *scores: np.nan}, "not finite"),
        ({"selection": lambda chains, scores, count: list(scores)[:1]}, "a list of 4 of the visited graphs"),
        ({"selection": lambda chains, scores, count: [np.zeros((3, 3))] * count}, "visited graphs"),
        ({"acceptance": "greedy"}, "refine.acceptance must be one of metropolis, ratio"),
        ({"selection": 3}, "refine.selection must be one of"),
    ],
)
def test_a_faulty_part_of_the_search_is_named(parts, message):
    with pytest.raises(InputError, match=message):
        search(**parts)


def test_a_proposal_of_ones_own_is_held_to_the_knowledge():
    knowledge = Knowledge.none(3)
    knowledge.forbidden[0, 1] = True
    with pytest.raises(InputError, match="against the knowledge"):
        search(knowledge, proposal=proposing([(1, [0])]))


def test_the_examples_acceptance_rule_cools_down(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    annealed = build_method(compose([*QUICK, f"plugins={EXAMPLE}", "refine=annealed"])).refine.acceptance
    assert [annealed(0, -1, 1, progress) for progress in (0, 1)] == pytest.approx(np.exp([-0.1, -1]))
    [edges] = search(acceptance=annealed, steps=3000, temperature=0.2).edges
    assert edges[:500].mean() > 3 * edges[-500:].mean()


def test_a_generator_of_ones_own_makes_the_training_data(tactic):
    found = run(tactic, generate=lambda fits, graphs, rng: rng.normal(500, size=(len(graphs), 60, 4)))
    assert found.generated.mean() == pytest.approx(500, abs=1)
    with pytest.raises(InputError, match=r"data sets of shape \(60, 4\), not \(20, rows, 4\)"):
        run(tactic, generate=lambda fits, graphs, rng: fits.data)


def test_an_example_without_weight_has_no_say(tactic):
    def first_only(observed, datasets, graphs, scores):
        assert (observed.shape, datasets.shape, scores.shape) == ((60, 4), (20, 60, 4), (20,))
        return np.arange(20) == 0

    def spoiling_the_others(fits, graphs, rng):
        datasets = tactic.generate(fits, graphs, rng)
        datasets[1:] = datasets[1:] ** 3
        return datasets

    weighted = run(tactic, weighting=first_only)
    assert (weighted.stages["frequency"] == weighted.searched[0]).all()
    assert (weighted.scores == run(tactic, weighting=first_only, generate=spoiling_the_others).scores).all()
    assert (run(tactic).scores != run(tactic, generate=spoiling_the_others).scores).any()
    with pytest.raises(InputError, match="negative, or all 0"):
        run(tactic, weighting=lambda observed, datasets, graphs, scores: np.zeros(20))


def test_examples_are_drawn_in_proportion_to_their_weights():
    rng = np.random.default_rng(0)
    assert sorted(draw_examples(np.full(7, 0.1), 7, rng)) == list(range(7))
    weights = np.array([0, 1, 0, 2, 7, 0.0])
    counts = np.bincount(draw_examples(weights, 6000, rng), minlength=6)
    assert counts / 6000 == pytest.approx(weights / 10, abs=0.01) and not counts[weights == 0].any()


def test_the_answer_has_the_geometric_mean_of_the_networks_odds_and_the_frequencys(tactic):
    found, edges = run(tactic), ~np.eye(4, dtype=bool)
    network, frequency = found.stages["network"][edges], 0.02 + 0.96 * found.searched.mean(axis=0)[edges]
    odds = gmean([network / (1 - network), frequency / (1 - frequency)])
    assert found.scores[edges] == pytest.approx(odds / (1 + odds))
    assert (run(tactic, frequency_weight=0).scores == found.stages["network"]).all()


def test_a_network_for_equivalence_classes_takes_the_frequency_of_each_link():
    probabilities = np.full((2, 2, 3), 0.3)
    mixed = with_frequency(probabilities, np.array([[0, 0.2], [0.3, 0]]), weight=1)
    assert mixed[..., 0] == pytest.approx(np.array([[0.02, 0.5], [0.5, 0.02]]))
    assert (mixed[..., 1:] == 0.3).all()


def test_the_tables_units_do_not_matter_beyond_the_seed(tactic):
    rescaled = tactic(Table.unnamed(1000 * TABLE.values), Knowledge.none(4), np.random.default_rng(0))
    assert rescaled.scores == pytest.approx(run(tactic).scores, abs=1e-3)


def test_rescaled_data_is_the_same_instance_in_other_units():
    plain, rescaled = (
        build_data(compose([f"data={name}", "mechanism=linear"]))(instance_rng("validation", 0))
        for name in ("synthetic", "rescaled")
    )
    assert (rescaled.table.values == 1000 * plain.table.values).all()
    assert (rescaled.truth == plain.truth).all()


@pytest.mark.parametrize(
    ("preset", "overrides"),
    [
        ("as_written", "refine.chains=1 generate.noise=unit method.frequency_weight=0"),
        ("random_seed", "seed_method=random"),
        ("no_sparsity", "refine.sparsity=0"),
    ],
)
def test_a_preset_changes_only_what_it_says(preset, overrides):
    expected = build_method(compose(["method=tactic", *overrides.split()]))
    assert build_method(compose([f"+experiment={preset}"])) == expected
