import numpy as np
import pandas as pd
import pytest

from tactic.graphs.delays import Delays
from tactic.methods.discovery import Discovery
from tactic.outputs.findings import Findings
from tactic.outputs.report.page import report_html
from tactic.tables.table import Environments, Table, Time


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def explained(*columns, lags=None, **about):
    """The findings of a graph in which every column causes the last, after its one of `lags`."""
    graph = np.zeros((len(columns), len(columns)), dtype=bool)
    graph[:-1, -1] = True
    names = tuple(f"x{i}" for i in range(len(columns)))
    table = Table(np.column_stack(columns).astype(float), names, **about)
    delays = lags and Delays(graph * np.array([*lags, 0])[:, None], 0.0 * graph, np.zeros((*graph.shape, 9)))
    return Findings.of(table, Discovery(graph * 1.0, graph, delays=delays))


def effects(*columns, **about):
    return [edge.effect for edge in explained(*columns, **about).edges]


def test_linear_effects_match_least_squares_with_the_other_causes_held_fixed(rng):
    first = rng.normal(50, 10, 4000)
    second = (first + rng.normal(0, 10, 4000) > 50).astype(float)
    target = 0.3 * first - 2 * second + rng.normal(size=4000)
    causes = np.column_stack([first, second])
    slopes = np.linalg.lstsq(np.column_stack([causes, np.ones(4000)]), target)[0][:2]
    found = effects(first, second, target)
    assert np.corrcoef(second, target)[0, 1] > 0
    assert [effect.sign for effect in found] == ["positive", "negative"]
    np.testing.assert_allclose([effect.slope for effect in found], slopes, rtol=0.02)
    strengths = abs(slopes) * causes.std(axis=0) / target.std()
    np.testing.assert_allclose([effect.strength for effect in found], strengths, rtol=0.02)


def test_the_curve_follows_a_bent_effect(rng):
    cause = rng.uniform(-3, 3, 2000)
    [effect] = effects(cause, np.sin(cause) + rng.normal(0, 0.3, 2000))
    np.testing.assert_allclose(effect.curves[:, 0], np.sin(effect.grid), atol=0.1)


def test_more_causes_than_rows_and_a_constant_cause_give_finite_effects(rng):
    values = rng.normal(size=(15, 10))
    values[0] = 3
    found = effects(*values)
    assert np.isfinite([[effect.slope, effect.strength] for effect in found]).all()
    assert found[0].sign == "none"


def test_a_category_gets_a_mean_for_each_level_however_they_are_numbered(rng):
    level = rng.integers(3, size=300)
    target = 2.0 * (level == 1) + rng.normal(size=300)
    about = {"kinds": ("unordered", "continuous"), "levels": {"x0": ("a", "b", "c")}}
    [edge], [renumbered] = explained(level, target, **about).edges, effects((level + 1) % 3, target, **about)
    means = pd.Series(target).groupby(level).mean()
    np.testing.assert_allclose(edge.effect.curves[:, 0], means, atol=1e-5)
    assert edge.levels == "mean: {:.4g} at a, {:.4g} at b, {:.4g} at c".format(*means)
    assert (edge.effect.sign, edge.effect.slope) == (renumbered.sign, None) == ("categorical", None)
    assert renumbered.strength == pytest.approx(edge.effect.strength)


def test_many_levels_are_told_by_their_extremes(rng):
    level = np.arange(100) % 20
    [edge] = explained(level, (level - 7) % 20 + 1, kinds=("unordered", "continuous")).edges
    assert edge.levels == "mean: from 1 at 7 to 20 at 6"


def test_levels_with_few_rows_each_do_not_pass_for_an_effect(rng):
    level, kinds = np.arange(30) % 20, ("unordered", "continuous")
    signs = [effects(level, rng.normal(size=30), kinds=kinds)[0].sign for _ in range(40)]
    assert signs.count("none") >= 28


def test_a_category_as_the_effect_gets_its_shares(rng):
    cause = rng.integers(3, size=600)
    target = np.where(rng.random(600) < 0.5, cause, rng.integers(3, size=600))
    [effect] = effects(cause, target, kinds=("unordered", "unordered"))
    np.testing.assert_allclose(effect.curves, pd.crosstab(cause, target, normalize="index"), atol=1e-5)
    assert (effect.sign, effect.slope) == ("categorical", None)


@pytest.mark.parametrize(
    ("means", "sign"), [([0, 1, 5, 6], "positive"), ([6, 5, 1, 0], "negative"), ([0, 3, 3, 0], "mixed")]
)
def test_a_grade_has_the_sign_of_its_order_and_no_slope(means, sign, rng):
    grade = rng.integers(4, size=200)
    [effect] = effects(grade, np.take(means, grade) + rng.normal(size=200), kinds=("ordered", "continuous"))
    assert (effect.sign, effect.slope) == (sign, None)


def test_gaps_do_not_bias_a_slope(rng):
    first, second, noise = rng.normal(size=(3, 3000))
    second += first
    values = np.array([first, second, 2 * first - second + 0.3 * noise])
    values[rng.random(values.shape) < 0.25] = np.nan
    np.testing.assert_allclose([effect.slope for effect in effects(*values)], [2, -1], atol=0.05)


def test_columns_never_seen_together_have_no_effect_and_still_a_report(rng):
    values = rng.normal(size=(3, 40))
    values[0, :20] = values[2, 20:] = np.nan
    values[2] += 3 * values[1]
    findings = explained(*values)
    assert [edge.effect.sign for edge in findings.edges] == ["none", "positive"]
    assert report_html(findings).count("<figure") == 1


def test_a_shift_between_environments_is_no_effect(rng):
    batch = np.arange(200) % 2
    about = {"environments": Environments(batch, ("a", "b"))}
    found = [effects(*(8 * batch + rng.normal(size=(2, 200))), **about)[0] for _ in range(30)]
    assert sum(effect.sign == "none" for effect in found) >= 22
    assert np.median([effect.strength for effect in found]) < 0.15
    cause = 8 * batch + rng.normal(size=200)
    [effect] = effects(cause, 20 * batch - cause + rng.normal(0, 0.3, 200), **about)
    assert (effect.sign, effect.slope) == ("negative", pytest.approx(-1, abs=0.1))


def test_rows_in_which_the_effect_was_acted_on_are_left_out(rng):
    arm, (cause, noise) = np.arange(400) % 2, rng.normal(size=(2, 400))
    environments = Environments(arm, ("control", "set"), np.array([[False, False], [False, True]]))
    [effect] = effects(cause, np.where(arm, 0, 2 * cause) + 0.2 * noise, environments=environments)
    assert effect.slope == pytest.approx(2, abs=0.1)
    np.testing.assert_array_equal(effect.causes, cause[arm == 0])


def test_each_cause_acts_at_its_lag_given_the_effect_s_own_past(rng):
    first, second, target = rng.normal(size=(3, 3000))
    for now in range(8, 3000):
        first[now] += 0.8 * first[now - 1]
        second[now] += first[now - 7]
        target[now] += 0.6 * target[now - 1] - 0.5 * first[now - 8] + second[now - 1]
    slopes = [effect.slope for effect in effects(first, second, target, lags=[8, 1])]
    np.testing.assert_allclose(slopes, [-0.5, 1], atol=0.06)


def test_a_lag_counts_time_and_never_crosses_to_the_next_subject(rng):
    cause, noise = rng.normal(size=(2, 100, 12))
    target = np.pad(2 * cause[:, :-3], ((0, 0), (3, 0))) + 0.1 * noise + 3 * rng.normal(size=(100, 1))
    subjects, steps = np.indices(cause.shape)
    kept = (steps != 9) & (steps != 10)
    about = {"time": Time(1.0 * steps[kept]), "subjects": subjects[kept]}
    [effect] = effects(cause[kept], target[kept], lags=[3], **about)
    assert effect.slope == pytest.approx(2, abs=0.03)
    assert sorted(effect.causes) == sorted(cause[:, :6].ravel())


def test_missing_dates_do_not_weaken_a_slope(rng):
    cause, noise = rng.normal(size=(2, 2000))
    kept = rng.random(2000) < 0.7
    target = 2 * np.roll(cause, 2) + 0.3 * noise
    [effect] = effects(cause[kept], target[kept], lags=[2], time=Time(1.0 * np.flatnonzero(kept)))
    assert effect.slope == pytest.approx(2, abs=0.06)


def test_a_shared_trend_and_season_do_not_turn_a_sign(rng):
    steps = np.arange(800.0)
    shared = steps / 80 + 4 * np.sin(2 * np.pi * steps / 12)
    cause, noise = rng.normal(size=(2, 800))
    [effect] = effects(shared + cause, 2 * shared - cause + 0.5 * noise, lags=[0], time=Time(steps))
    assert (effect.sign, effect.slope) == ("negative", pytest.approx(-1, abs=0.1))


def test_a_cause_that_moves_with_time_is_not_lost_to_the_trend(rng):
    subjects, visits = np.divmod(np.arange(600), 10)
    age = rng.uniform(40, 50, 60)[subjects] + visits
    [effect] = effects(
        age, 2 * age + rng.normal(size=600), subjects=subjects, time=Time(1.0 * visits), serial=True
    )
    assert (effect.slope, effect.between) == (pytest.approx(2, abs=0.1), None)


@pytest.mark.parametrize("units", ["subjects", "environments"])
def test_a_cause_that_varies_only_between_units_is_measured_between_them(units, rng):
    unit = np.repeat(np.arange(30), 20)
    about = {units: unit if units == "subjects" else Environments(unit, tuple(map(str, range(30))))}
    setting, offset = rng.normal(size=(2, 30))[:, unit]
    dose, noise = rng.normal(size=(2, 600))
    target = 3 * setting - dose + offset + noise
    between, within = effects(setting, dose, target, **about)
    means = pd.DataFrame({"setting": setting, "dose": dose, "one": 1, "target": target}).groupby(unit).mean()
    slope = np.linalg.lstsq(means.iloc[:, :3], means.target)[0][0]
    assert (between.sign, between.between, len(between.causes)) == ("positive", units, 30)
    assert between.slope == pytest.approx(slope, abs=0.05)
    assert (within.slope, within.between) == (pytest.approx(-1, abs=0.15), None)


def test_the_number_of_subjects_is_the_sample_size_between_them(rng):
    subjects = np.repeat(np.arange(20), 30)
    signs = []
    for _ in range(20):
        trait, offset = rng.normal(size=(2, 20))[:, subjects]
        signs.append(effects(trait, offset + rng.normal(size=600), subjects=subjects)[0].sign)
    assert signs.count("none") >= 14


def test_subjects_and_the_environments_that_they_pass_through_are_both_held_fixed(rng):
    subjects, arm = np.divmod(np.arange(600), 3)
    shift = rng.normal(size=200)[subjects] + 2 * arm
    cause, noise = rng.normal(size=(2, 600))
    about = {"subjects": subjects, "environments": Environments(arm, ("a", "b", "c"))}
    [effect] = effects(shift + cause, 3 * shift - cause + 0.3 * noise, **about)
    assert effect.slope == pytest.approx(-1, abs=0.06)
