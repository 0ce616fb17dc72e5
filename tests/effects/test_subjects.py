"""Effects and checks in rows that come in subjects or batches, against textbook estimators."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from tactic.effects.checks.review import Review
from tactic.effects.checks.unexplained import unexplained_dependences
from tactic.effects.total.doubts import hidden_cause_chance
from tactic.effects.total.estimation import estimate_effect
from tactic.effects.total.grouped import check_outcome_varies
from tactic.effects.total.question import Question
from tactic.errors import InputError
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery
from tactic.tables.table import Environments, Table, Time

EDGE = np.array([[False, True], [False, False]])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def panel(x, y):
    """Make a table of (subjects, visits) values."""
    x, y = np.broadcast_arrays(x, y)
    values = np.column_stack([x.ravel(), y.ravel()]).astype(float)
    return Table(values, ("x", "y"), subjects=np.repeat(np.arange(len(x)), x.shape[1]))


def in_batches(table):
    labels = tuple(map(str, range(table.subjects[-1] + 1)))
    return replace(table, subjects=None, environments=Environments(table.subjects, labels))


def effect_of(table, probabilities=1.0 * EDGE):
    question = Question.check(table, Knowledge.none(2), "x", "y", (0, 1))
    return (
        estimate_effect(table, probabilities, Knowledge.none(2), question, np.random.default_rng(0))
        .contrasts[0]
        .effect
    )


def test_subjects_who_respond_differently_get_the_paired_interval(rng):
    x = np.tile([0, 1], (25, 10))
    y = rng.normal(0, 5, (25, 1)) + rng.normal(1, 1, (25, 1)) * x + rng.normal(0, 0.3, x.shape)
    paired = stats.ttest_rel(y[:, 1::2].mean(axis=1), y[:, ::2].mean(axis=1)).confidence_interval()
    assert effect_of(panel(x, y)) == pytest.approx((np.mean(paired), *paired), abs=0.01)


def test_neither_the_subjects_levels_nor_what_each_visit_does_to_all_confound(rng):
    shared = rng.normal(0, 2, (60, 1)) + rng.normal(0, 2, 10)
    x = shared + rng.normal(size=shared.shape)
    table = panel(x, 0.5 * x - 2 * shared + rng.normal(0, 0.3, x.shape))
    effect = effect_of(replace(table, time=Time(np.tile(np.arange(10.0), 60), 1, "step")))
    assert effect.estimate == pytest.approx(0.5, abs=0.08)


def test_a_cause_that_varies_only_between_batches_gets_the_regression_of_their_means(rng):
    x = rng.normal(size=(12, 1))
    y = 2 * x + rng.normal(size=(12, 1)) + rng.normal(size=(12, 40))
    line = stats.linregress(x[:, 0], y.mean(axis=1))
    expected = line.slope + line.stderr * stats.t.ppf([0.5, 0.025, 0.975], 10)
    assert effect_of(in_batches(panel(x, y)), 0.5 * (EDGE | EDGE.T)) == pytest.approx(expected, abs=0.01)
    with pytest.raises(InputError, match="3 environments are too few"):
        effect_of(in_batches(panel(x[:3], y[:3])))


@pytest.mark.parametrize("subjects", [20, 120])
def test_a_treatment_of_whole_subjects_has_their_number_as_its_sample(subjects, rng):
    x = np.arange(subjects)[:, None] % 2
    y = x + rng.normal(size=(subjects, 1)) + rng.normal(0, 0.3, (subjects, 8))
    means = stats.ttest_ind(y[1::2].mean(axis=1), y[::2].mean(axis=1)).confidence_interval()
    assert effect_of(panel(x, y)) == pytest.approx((np.mean(means), *means), abs=0.02)


def test_an_outcome_that_is_constant_within_subjects_is_refused_beside_a_cause_that_is_not(rng):
    with pytest.raises(InputError, match="'y' never changes within a subject"):
        check_outcome_varies(panel(rng.normal(size=(20, 5)), rng.normal(size=(20, 1))))


def test_subjects_offsets_are_no_dependence_but_a_link_within_them_is(rng):
    level, x, y = rng.normal(0, 2, (50, 1)), *rng.normal(size=(2, 50, 4))
    empty = np.zeros((2, 2), dtype=bool)
    apart, linked = (replace(panel(level + x, level + y + slope * x), serial=False) for slope in (0, 0.7))
    assert unexplained_dependences(apart, empty) == []
    assert len(unexplained_dependences(linked, empty)) == 1


def test_a_column_that_varies_only_between_batches_is_checked_between_them(rng):
    x, level = rng.normal(size=(2, 15, 1))
    y = 2 * x + level + rng.normal(size=(15, 30))
    [edge] = Review.of(in_batches(panel(x, y)), EDGE, np.zeros((2, 2))).edges
    assert edge.link.p_value == pytest.approx(stats.pearsonr(x[:, 0], y.mean(axis=1)).pvalue)
    assert Review.of(in_batches(panel(x, y)), EDGE & False, np.zeros((2, 2))).rejected


def test_a_hidden_cause_may_be_the_pair_s_own_or_a_factor_and_an_exogenous_cause_has_none():
    found = Discovery(
        1.0 * EDGE, EDGE, confounded=np.full((2, 2), 0.2), factors=np.array([[0.9, 1], [0.9, 0]])
    )
    assert hidden_cause_chance(found, Knowledge.none(2), 0, 1) == pytest.approx(1 - 0.8 * 0.1)
    assert (
        hidden_cause_chance(found, replace(Knowledge.none(2), exogenous=np.array([True, False])), 0, 1) == 0
    )
