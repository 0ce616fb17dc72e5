"""Total effects in small models whose true effects are worked out by hand."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from tactic.effects.total.doubts import robustness_value
from tactic.effects.total.estimation import estimate_effect
from tactic.effects.total.mixture import mixture_interval
from tactic.effects.total.question import Question
from tactic.errors import InputError
from tactic.graphs.knowledge import Knowledge
from tactic.outputs.effect.sentences import Sentences
from tactic.reading.knowledge.rules import Rules
from tactic.tables.table import Environments, Table

TIERS = {"tiers": [["z*"], ["x"], ["y"]]}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def table_of(**columns):
    return Table(np.column_stack(list(columns.values())).astype(float), tuple(columns))


def ask(table, edges=None, knowledge=None, **question):
    """Answer what x does to y, given the probabilities of `edges` such as {"x y": 0.9}."""
    probabilities = np.zeros((table.d, table.d))
    for edge, probability in (edges or {}).items():
        probabilities[tuple(map(table.names.index, edge.split()))] = probability
    known = Rules(knowledge, table.names).knowledge() if knowledge else Knowledge.none(table.d)
    asked = Question.check(table, known, "x", "y", **question)
    return estimate_effect(table, probabilities, known, asked, np.random.default_rng(0))


def near(interval, truth, tolerance):
    return interval.estimate == pytest.approx(truth, abs=tolerance) and interval.width < 4 * tolerance


def names(answer, columns):
    return {answer.names[column] for column in columns}


@pytest.mark.parametrize("chance", [1.0, 0.99, 0.6, 0.02])
def test_the_interval_has_the_quantiles_of_the_mixture(chance, rng):
    values, errors = np.array([-0.2, 1.0, 1.5]), np.array([0.1, 0.3, 0.2])
    picks = rng.integers(3, size=400_000)
    draws = rng.normal(values[picks], errors[picks]) * (rng.random(len(picks)) < chance)
    expected = (draws.mean(), *np.quantile(draws, [0.025, 0.975]))
    assert mixture_interval(values, errors, chance) == pytest.approx(expected, abs=0.01)


def test_a_confounder_of_the_stated_strength_removes_a_regression_s_effect():
    # Cinelli and Hazlett (2020) give 13.9% for an estimate of 0.0973 with error 0.0232 and 783 degrees.
    assert robustness_value(0.0973, 0.0232, 783) == pytest.approx(0.139, abs=0.001)


def test_with_nothing_to_adjust_for_a_binary_cause_gives_welch_s_interval(rng):
    x = rng.random(400) < 0.3
    y = x + rng.normal(size=400) * (1 + x)
    found = ask(table_of(x=x, y=y), {"x y": 1}).contrasts[0].effect
    welch = stats.ttest_ind(y[x], y[~x], equal_var=False).confidence_interval()
    assert found == pytest.approx((y[x].mean() - y[~x].mean(), *welch), abs=0.01)


def test_a_known_order_gives_the_effect_and_the_adjustment_without_any_edge(rng):
    z = rng.normal(size=1500)
    x = rng.random(1500) < expit(z + 0.5 * z**2 - 1)
    m = x + rng.normal(0, 0.3, 1500)
    table = table_of(y=m + x * z + z**2 + rng.normal(0, 0.3, 1500), m=m, x=x, z=z)
    knowledge = {"tiers": [["z"], ["x"], ["m", "y"]]}
    answer = ask(table, knowledge=knowledge)
    assert (names(answer, answer.adjusted), names(answer, answer.consequences)) == ({"z"}, {"m"})
    assert near(answer.contrasts[0].effect, 1 + z.mean(), 0.12)
    assert answer.contrasts[0].unadjusted.low > 1.5
    assert near(ask(table, knowledge=knowledge, among="treated").contrasts[0].effect, 1 + z[x].mean(), 0.2)


def test_the_curve_of_a_number_follows_the_true_one_and_extrapolation_is_named(rng):
    z = rng.normal(size=1500)
    x = np.sin(2 * z) + rng.normal(size=1500)
    table = table_of(x=x, z=z, y=np.tanh(x) + 2 * np.sin(2 * z) + 0.5 * x * z + rng.normal(0, 0.4, 1500))
    curve = ask(table, knowledge=TIERS, change=(0, 1)).curve
    assert curve.effect[:, 0] == pytest.approx(np.tanh(curve.values), abs=0.2)
    assert np.abs(curve.unadjusted - np.tanh(curve.values)).max() > 0.7
    assert (
        "9 is beyond the observed range" in Sentences(ask(table, knowledge=TIERS, change=(0, 9))).warnings[-1]
    )


def test_each_category_is_compared_with_the_commonest_on_a_binary_outcome(rng):
    z = rng.normal(size=2000)
    x = np.argmax(rng.gumbel(size=(2000, 3)) + np.outer(z, [-0.7, 0, 0.7]) + [0, 1, 0], axis=1)
    y = rng.random(2000) < 0.35 + 0.25 * np.tanh(z) + 0.3 * (x == 0)
    table = replace(table_of(x=x, y=y, z=z), kinds=("unordered", "continuous", "continuous"))
    answer = ask(replace(table, levels={"x": ("bus", "car", "foot")}), knowledge=TIERS)
    assert [answer.question.start.label, *(one.end.label for one in answer.contrasts)] == [
        "car",
        "bus",
        "foot",
    ]
    assert near(answer.contrasts[0].effect, 0.3, 0.08)
    assert near(answer.contrasts[1].effect, 0, 0.08)


def test_an_unsure_direction_widens_the_interval_and_is_named_with_the_line_that_settles_it(rng):
    z, x, y = rng.normal(size=(3, 800))
    table = table_of(z=z, x=z + x, y=2 * z + 0.5 * (z + x) + y)
    edges = {"x y": 1, "z y": 1, "z x": 0.6, "x z": 0.4}
    answer = ask(table, edges, change=(0, 1))
    assert answer.contrasts[0].effect.low < 0.5 < 1.5 < answer.contrasts[0].effect.high
    [doubt] = answer.doubts
    assert (doubt.chance, doubt.effect, doubt.reversed_effect) == pytest.approx((0.6, 0.5, 1.5), abs=0.2)
    assert any("`required: [[z, x]]`" in line for line in Sentences(answer).grounds)
    settled = ask(table, edges, {"required": [["z", "x"]]}, change=(0, 1))
    assert near(settled.contrasts[0].effect, 0.5, 0.2)
    assert not settled.doubts


def test_where_the_outcome_surely_comes_first_the_zero_is_not_silent(rng):
    x, y = rng.normal(size=(2, 300))
    answer = ask(table_of(x=x, y=x + y), {"y x": 1}, change=(0, 1))
    assert (answer.chance_first, answer.contrasts[0].effect) == (0, (0, 0, 0))
    assert near(answer.contrasts[0].if_first, 1, 0.3)
    assert "`tiers: [[x], [y]]`" in Sentences(answer).warnings[0]


def test_without_overlap_the_effect_among_the_treated_is_given_and_said_to_be(rng):
    z = rng.uniform(0, 1, 1500)
    x = (z < 0.25) & (rng.random(1500) < 0.5)
    answer = ask(table_of(x=x, z=z, y=x * (1 + 4 * z) + z + rng.normal(0, 0.2, 1500)), knowledge=TIERS)
    assert answer.contrasts[0].population == "treated"
    assert near(answer.contrasts[0].effect, 1.5, 0.1)
    assert "among all rows cannot be estimated" in Sentences(answer).warnings[0]


def test_gaps_and_batches_leave_no_confounding(rng):
    batch, z = rng.integers(3, size=1200), rng.normal(size=1200)
    x = z + batch + rng.normal(size=1200)
    table = table_of(x=x, z=z, y=0.5 * x + z + 2 * (batch == 2) + rng.normal(0, 0.5, 1200))
    table.values[rng.random(table.values.shape) < [0.05, 0.3, 0.05]] = np.nan
    table = replace(table, environments=Environments(batch, ("a", "b", "c")))
    assert near(ask(table, knowledge=TIERS, change=(0.5, 1.5)).contrasts[0].effect, 0.5, 0.15)


@pytest.mark.parametrize("binary", [False, True])
def test_an_experiment_on_the_cause_overrules_a_hidden_confounder(binary, rng):
    condition, hidden = np.repeat([0, 1, 2], [800, 300, 300]), rng.normal(size=1400)
    x = np.where(condition == 1, 0, 2 * hidden) + rng.normal(size=1400)
    x = x > 0 if binary else x
    y = np.where(condition == 2, 5, x + hidden) + rng.normal(0, 0.3, 1400)
    targets = np.array([[0, 0], [1, 0], [0, 1]], dtype=bool)
    table = replace(table_of(x=x, y=y), environments=Environments(condition, ("none", "x", "y"), targets))
    answer = ask(table, {"x y": 0.5, "y x": 0.5}, change=(0, 1))
    assert len(answer.cause_values) == 1100
    assert answer.contrasts[0].from_experiment
    assert near(answer.contrasts[0].effect, 1, 0.3)


def test_a_copy_of_the_outcome_and_the_cause_s_fellow_dummies_are_not_adjusted_for(rng):
    arm = rng.integers(3, size=300)
    y = 2 * (arm == 0) + rng.normal(0, 0.5, 300)
    answer = ask(table_of(x=arm == 0, b=arm == 1, c=arm == 2, y=y, copy=3 * y), {"x y": 1})
    assert not answer.adjusted
    assert near(answer.contrasts[0].effect, 2, 0.2)


def test_among_many_columns_a_confounder_without_edges_is_found(rng):
    noise = {f"z{place}": column for place, column in enumerate(rng.normal(size=(300, 200)))}
    x = noise["z250"] + rng.normal(size=200)
    table = table_of(**noise, x=x, y=x + 2 * noise["z250"] + rng.normal(0, 0.5, 200))
    answer = ask(table, {"x y": 1}, change=(-0.5, 0.5))
    assert "z250" in names(answer, answer.adjusted)
    assert near(answer.contrasts[0].effect, 1, 0.25)


def test_a_cause_that_is_computed_from_earlier_columns_is_refused(rng):
    z1, z2, y = rng.normal(size=(3, 200))
    with pytest.raises(InputError, match="'x' is fixed by what comes before it"):
        ask(table_of(z1=z1, z2=z2, x=z1 + z2, y=y + z1), {"z1 x": 1, "z2 x": 1}, TIERS)


def test_a_level_that_only_extreme_rows_have_is_continued_parallel_to_the_other(rng):
    z, noise, y = rng.normal(size=(3, 12_000))
    x = z + noise > 2.8
    found = ask(table_of(x=x, z=z, y=x + 2 * z + 0.3 * y), knowledge=TIERS).contrasts[0].effect
    assert near(found, 1, 0.12)
