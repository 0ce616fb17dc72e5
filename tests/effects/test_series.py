"""Responses to a lasting change, against the closed forms of small linear systems."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import lfilter

from tactic.effects.total.question import Question
from tactic.effects.total.series.graphs import SeriesGraphs
from tactic.effects.total.series.response import estimate_response
from tactic.errors import InputError
from tactic.graphs.delays import Delays
from tactic.graphs.knowledge import Knowledge
from tactic.outputs.effect.sentences import Sentences
from tactic.reading.knowledge.rules import Rules
from tactic.tables.table import Table, Time


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def carried(pushes, memory=0.0, lag=0):
    """Delay the `pushes` by `lag` steps, and let each fade by the factor `memory` a step."""
    return lfilter([0] * lag + [1], [1, -memory], pushes)


def table_of(**columns):
    return Table(np.column_stack([np.ravel(column) for column in columns.values()]), tuple(columns))


def ask(table, edges, knowledge=None, change=(0, 1), max_lag=5):
    """Answer what x does to y, given `edges` such as {"x y": (probability, lag)}."""
    scores, lags = np.zeros((table.d, table.d)), np.zeros((table.d, table.d), dtype=int)
    for edge, (probability, lag) in edges.items():
        at = tuple(map(table.names.index, edge.split()))
        scores[at], lags[at] = probability, lag
    delays = Delays(lags, np.zeros(scores.shape), np.zeros((table.d, table.d, max_lag + 1)))
    known = Rules(knowledge, table.names).knowledge() if knowledge else Knowledge.none(table.d)
    question = Question.check(table, known, "x", "y", change)
    return estimate_response(table, scores, delays, known, question, np.random.default_rng(0))


def follows(answer, truth, tolerance):
    """Say whether the response is the step function of a filter, at every step and in the end."""
    steps, end = answer.response.effects[0], answer.contrasts[0].effect
    expected = truth(np.ones(300))
    at_steps = steps[:, 0] == pytest.approx(expected[: len(steps)], abs=tolerance)
    return at_steps and abs(end.estimate - expected[-1]) < tolerance and end.width < 5 * tolerance


def test_the_response_follows_a_mediator_and_the_outcome_s_own_past_beside_an_undrawn_confounder(rng):
    z, x, m, y = rng.normal(size=(4, 3000))
    x = carried(x + carried(z, lag=1), 0.5)
    m = carried(x + m, 0.3)
    y = carried(carried(0.5 * m, lag=1) - carried(x, lag=3) + carried(z, lag=4) + 0.5 * y, 0.6)
    answer = ask(table_of(x=x, y=y, m=m, z=z), {"x m": (1, 0), "m y": (1, 1), "x y": (1, 3)})
    assert follows(answer, lambda x: carried(0.5 * carried(x, 0.3, 1) - carried(x, lag=3), 0.6), 0.1)
    assert (answer.adjusted, answer.consequences) == ((3,), (2,))


def test_the_cause_is_held_although_the_outcome_feeds_back(rng):
    x, y = rng.normal(size=(2, 2000))
    for step in range(2, len(x)):
        y[step] += 0.5 * y[step - 1] + 0.6 * x[step - 2]
        x[step] -= 0.7 * y[step]
    answer = ask(table_of(x=x, y=y), {"x y": (1, 2), "y x": (1, 0)})
    assert follows(answer, lambda x: carried(0.6 * x, 0.5, 2), 0.35)


def test_a_trend_a_season_missing_dates_and_gaps_bias_nothing(rng):
    days = np.arange(3000.0)
    shared = 4 * (days / 3000) ** 2 + 2 * np.sin(2 * np.pi * days / 7)
    x = rng.normal(size=3000) + shared
    y = carried(carried(x, lag=2) + shared + rng.normal(0, 0.5, 3000), 0.5)
    x[rng.random(3000) < 0.1] = np.nan
    table = replace(table_of(x=x, y=y), time=Time(days, 1, "day")).select_rows(rng.random(3000) < 0.8)
    answer = ask(table, {"x y": (1, 2)})
    assert follows(answer, lambda x: carried(x, 0.5, 2), 0.15)
    assert (
        "The response begins after 2 days, and reaches 90% of its end value after 5 days."
        in Sentences(answer).grounds
    )


def test_short_subjects_with_their_own_levels_keep_the_whole_memory(rng):
    level = rng.normal(size=(300, 1))
    x = 2 * level + rng.normal(size=(300, 50))
    y = carried(carried(x, lag=1) + 3 * level + 1.5 * rng.normal(size=x.shape), 0.6)
    table = replace(table_of(x=x[:, -12:], y=y[:, -12:]), subjects=np.repeat(np.arange(300), 12))
    assert follows(ask(table, {"x y": (1, 1)}, max_lag=2), lambda x: carried(x, 0.6, 1), 0.3)


def test_an_outcome_that_adds_up_has_no_end_value_but_one_that_follows_a_random_walk_has(rng):
    x, noise = rng.normal(size=(2, 600))
    answer = ask(table_of(x=x, y=carried(x + noise, 1.0, 1)), {"x y": (1, 1)})
    effect = answer.contrasts[0].effect
    assert not answer.response.settles
    assert effect.low < answer.response.last_step < effect.high < 1.4 * answer.response.last_step
    assert "'y' cannot be told from a random walk" in Sentences(answer).warnings[0]
    walk = x.cumsum()
    answer = ask(table_of(x=walk, y=carried(walk + noise, 0.5, 1)), {"x y": (1, 1)})
    assert answer.response.settles
    assert follows(answer, lambda x: carried(x, 0.5, 1), 0.15)


def test_levels_and_curves_of_the_cause_are_followed(rng):
    x, noise = rng.integers(3, size=900), rng.normal(0, 0.5, 900)
    table = table_of(x=1.0 * x, y=carried(np.array([0, 2, -1])[x] + noise, 0.5, 1))
    answer = ask(replace(table, kinds=("unordered", "continuous")), {"x y": (1, 1)}, change=(1, 2))
    assert follows(answer, lambda x: carried(-3 * x, 0.5, 1), 0.6)
    x = rng.uniform(-2, 2, 900)
    answer = ask(table_of(x=x, y=carried(x**2 + noise, 0.5, 1)), {"x y": (1, 1)}, change=(0, 1.5))
    assert follows(answer, lambda x: carried(2.25 * x, 0.5, 1), 0.4)


def test_a_mediator_with_categories_passes_the_change_on(rng):
    x = 1.0 * rng.integers(2, size=1500)
    kind = np.where(rng.random(1500) < 0.5 * carried(x, lag=1), 2, rng.integers(2, size=1500))
    table = table_of(x=x, y=carried(2.0 * (kind == 2), lag=1) + rng.normal(0, 0.3, 1500), kind=kind)
    table = replace(table, kinds=("ordered", "continuous", "unordered"))
    assert follows(ask(table, {"x kind": (1, 1), "kind y": (1, 1)}), lambda x: carried(x, lag=2), 0.2)


def test_an_unsure_direction_within_the_step_widens_the_interval_until_knowledge_settles_it(rng):
    x, noise = rng.normal(size=(2, 800))
    table, edges = table_of(x=x, y=x + noise, m=rng.normal(size=800)), {"x y": (0.5, 0), "y x": (0.5, 0)}
    unsure = ask(table, edges)
    assert unsure.contrasts[0].effect.low < 0.05 < 0.95 < unsure.contrasts[0].effect.high
    assert {unsure.doubts[0].source, unsure.doubts[0].target} == {0, 1}
    assert follows(ask(table, edges, {"tiers": [["x"], ["y"]]}), lambda x: x, 0.15)
    assert abs(ask(table, edges, {"forbidden": [["x", "y"]]}).contrasts[0].effect.estimate) < 0.01


def test_the_order_within_a_step_obeys_every_drawn_edge_of_lag_0(rng):
    scores, lags = rng.random((5, 5)) / 2 * (1 - np.eye(5)), rng.integers(2, size=(5, 5))
    graphs = SeriesGraphs.draw(
        scores, Delays(lags, 0 * scores, np.zeros((5, 5, 2))), Knowledge.none(5), 200, rng
    )
    assert (graphs.places[:, :, None] < graphs.places[:, None, :])[graphs.instant].all()
    assert graphs.edges.mean(axis=0)[lags > 0] == pytest.approx(scores[lags > 0], abs=0.12)


def test_a_cause_that_is_only_a_trend_is_refused(rng):
    steps = np.arange(200.0)
    with pytest.raises(InputError, match="'x' is fixed by the time"):
        ask(table_of(x=steps, y=steps + rng.normal(size=200)), {"x y": (1, 0)})
