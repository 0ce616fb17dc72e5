"""The names of the pair statistics stand at the places where those statistics are computed."""

import numpy as np
import pytest
from scipy import stats

from tactic.fitting.past import past_of
from tactic.graphs.knowledge import Knowledge
from tactic.methods.plus.views import REGRESSION_VIEWS
from tactic.networks.pair.statistics.catalogue import NAMES
from tactic.networks.pair.statistics.search_catalogue import VIEWS
from tactic.networks.pair.statistics.table import table_statistics, with_knowledge
from tactic.tables.prepared import Prepared
from tactic.tables.timeline import Timeline

N, D = 500, 3
VALUES = np.random.default_rng(0).exponential(size=(N, D)) @ np.triu(np.ones((D, D)))
COMPLETE, ORDERED, GROUPS = np.zeros((N, D), dtype=bool), np.zeros(D, dtype=bool), np.arange(N) % 2


def of_first_pair(table):
    return dict(zip(NAMES, table_statistics(table, past_of(table))[0, 1], strict=True))


def test_named_statistics_equal_their_definitions():
    found, (cause, effect, _) = of_first_pair(Prepared.plain(VALUES)), VALUES.T
    correlation = stats.pearsonr(cause, effect).statistic
    expected = {
        "pair.rank_moment_1_1": 0.7 * np.arcsinh(8 * stats.spearmanr(cause, effect).statistic),
        "linear.correlation": 1.5 * np.arctanh(correlation),
        "line.explained": -np.log(1 - correlation**2),
        "shape.skewness": np.arcsinh(stats.skew(effect)),
        "size.rows": np.log(N / 200),
        "size.columns": np.log(D / 10),
        "levels.count": np.log(N) / 2 - 1.5,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("group", "table"),
    [
        ("gaps", Prepared(VALUES[None], np.random.default_rng(1).random((N, D)) < 0.1, ORDERED)),
        ("time", Prepared(VALUES[None], COMPLETE, ORDERED, timeline=Timeline.regular(N))),
        ("past", Prepared(VALUES[None], COMPLETE, ORDERED, timeline=Timeline.regular(N))),
        ("limit", Prepared.plain(np.maximum(VALUES, 1.5))),
        ("batches", Prepared(VALUES[None], COMPLETE, ORDERED, GROUPS)),
        ("experiments", Prepared(VALUES[None], COMPLETE, ORDERED, GROUPS, np.eye(2, D, dtype=bool)[GROUPS])),
    ],
)
def test_the_statistics_of_a_circumstance_are_zero_just_without_it(group, table):
    names = [name for name in NAMES if name.startswith(f"{group}.")]
    plain, found = of_first_pair(Prepared.plain(VALUES)), of_first_pair(table)
    assert names and not any(plain[name] for name in names)
    assert found[names[1]] and found[names[-1]]


def test_the_statistics_of_knowledge_leave_out_what_comes_after_the_effect():
    table, tiers = Prepared.plain(VALUES), Knowledge(np.zeros((D, D), dtype=bool), np.tri(D, dtype=bool))
    cells = with_knowledge(table_statistics(table), table, tiers)
    found, reverse = (dict(zip(NAMES, cell, strict=True)) for cell in (cells[0, 1], cells[1, 0]))
    assert (found["known.ruled_out"], reverse["known.ruled_out"]) == (0, 2)
    alone = 0.7 * np.arcsinh(8 * stats.pearsonr(*VALUES.T[:2]).statistic)
    assert found["earlier.partial_correlation"] == pytest.approx(alone, abs=0.02)
    assert reverse["earlier.partial_correlation"] == 0


def test_the_catalogue_names_the_views_that_the_search_has():
    assert VIEWS == REGRESSION_VIEWS


def test_the_ends_of_a_chain_are_independent_where_its_middle_is_above_its_limit():
    values = np.random.default_rng(0).normal(size=(2000, 3)).cumsum(axis=1)[:, [0, 2, 1]]
    values[:, 2] = np.maximum(values[:, 2], 0)
    found = of_first_pair(Prepared.plain(values))
    on_all_rows, off_limit = (
        np.expm1(2 * found[f"{name}significance"] + 2) for name in ("linear.partial_", "limit.")
    )
    assert on_all_rows > 50 and off_limit < 7
