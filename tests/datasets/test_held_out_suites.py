from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from tactic.datasets.simulated.batches import Batches
from tactic.datasets.simulated.confounded import Confounded
from tactic.datasets.simulated.gaps import Gaps
from tactic.datasets.simulated.independent import Independent
from tactic.datasets.simulated.interventions import Interventions
from tactic.datasets.simulated.mixed import Mixed
from tactic.datasets.simulated.stress import Stress
from tactic.errors import InputError
from tactic.graphs.dag import is_dag, reachability

STRESS = Stress("neural", 9, 1000)


def draw(source, seed=0):
    return source(np.random.default_rng(seed))


@pytest.mark.parametrize(
    "source",
    [Mixed(2, 20), Mixed(), Confounded(d=2), Interventions("neural", d=2), Gaps(Mixed()), Batches(Mixed())],
    ids=repr,
)
def test_instances_are_usable_and_seeded(source):
    instances = [draw(source, seed) for seed in (0, *range(15))]
    for instance in instances:
        table = instance.table
        assert is_dag(instance.truth) and (np.nanstd(table.values, axis=0) > 0).all()
        for name, labels in table.levels.items():
            assert set(table.values[:, table.names.index(name)].astype(str)) - {"nan"} <= {
                f"{level}.0" for level in range(len(labels))
            }
    first, again, other = (instance.table.values.tobytes() for instance in instances[:3])
    assert first == again != other


def test_every_kind_of_column_depends_on_its_parents_of_every_kind():
    linked, apart = {}, []
    for instance in (draw(Mixed(6, 400, 0.7), seed) for seed in range(25)):
        table = instance.table
        levels = np.where([kind == "continuous" for kind in table.kinds], table.values > 0, table.values)
        ancestors = reachability(instance.truth) + np.eye(6)
        for pair in np.argwhere(instance.truth | (ancestors.T @ ancestors == 0)):
            p = stats.chi2_contingency(stats.contingency.crosstab(*levels.T[pair]).count).pvalue
            kinds = tuple(table.kinds[node] for node in pair)
            (linked.setdefault(kinds, []) if instance.truth[tuple(pair)] else apart).append(p)
    assert len(linked) == 9 and max(map(np.median, linked.values())) < 0.001
    assert 0.35 < np.median(apart) < 0.65


@pytest.mark.parametrize("pattern", ["random", "dependent"])
def test_gaps_blank_a_share_of_the_table_that_the_source_gives_alone(pattern):
    whole, gapped = draw(STRESS), draw(Gaps(STRESS, 0.25, pattern))
    missing = gapped.table.missing
    assert (gapped.truth == whole.truth).all() and (gapped.table.values == whole.table.values)[~missing].all()
    assert missing.mean() == pytest.approx(0.25, abs=0.02)
    for gaps in missing.T[missing.any(axis=0)]:
        strongest = np.abs(np.corrcoef(gaps, whole.table.values.T)[0, 1:]).max()
        assert (strongest > 0.2) == (pattern == "dependent")


def test_batches_shift_each_column_and_change_nothing_else():
    source = Independent("gaussian", 4, 90)
    named, hidden = draw(Batches(source, 3)).table, draw(Batches(source, 3, environments=False)).table
    shifts = named.values - draw(source).table.values
    assert len(np.unique(shifts.round(9))) == 12
    assert all(np.ptp(shifts[named.environments.of_row == batch], axis=0).max() < 1e-9 for batch in range(3))
    assert hidden.environments is None and (hidden.values == named.values).all()


@pytest.mark.parametrize("kind", ["hard", "soft", "off_target"])
def test_an_intervention_moves_its_target_and_what_follows(kind):
    instance = draw(Interventions(kind=kind, d=5, n=2000, rows_each=2000, edges_per_node=1))
    table, follows = instance.table, reachability(instance.truth) | np.eye(5, dtype=bool)
    control = table.values[~table.acted_on.any(axis=1)]
    groups = [table.values[rows] for rows in table.acted_on.T]
    moved = np.array([stats.ttest_ind(group, control, equal_var=False).pvalue < 1e-4 for group in groups])
    assert moved.diagonal().all() and moved[instance.truth].mean() > 0.7
    assert moved[~follows].any() == (kind == "off_target")
    kept = [abs(np.corrcoef(groups[child].T)[parent, child]) for parent, child in np.argwhere(instance.truth)]
    assert (max(kept) > 0.1) == (kind == "soft")


def test_the_design_of_an_experiment_can_be_withheld():
    told, labelled, pooled = (
        draw(Interventions(told=what)).table for what in ("targets", "environments", "nothing")
    )
    assert told.n == 1100 and (told.acted_on.sum(axis=0) == 60).all()
    assert labelled.environments.targets is None and pooled.environments is None
    assert (pooled.values == told.values).all()


def test_without_edges_only_confounded_pairs_are_correlated():
    instance = draw(Confounded("linear", 8, 4000, edges_per_node=0))
    sizes = np.abs(np.corrcoef(instance.table.values.T))
    assert instance.confounded.any() and not instance.truth.any()
    for pair in combinations(range(8), 2):
        assert (sizes[pair] > 0.08) == instance.confounded[pair] == instance.confounded[pair[::-1]]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Gaps(STRESS, 1.0), "data.share"),
        (lambda: draw(Gaps(STRESS, 0.8, "dependent")), "too much"),
        (lambda: Batches(STRESS, 1), "data.count"),
        (lambda: draw(Batches(Interventions())), "environments of its own"),
        (lambda: Interventions("cubic"), "one of linear, post_nonlinear"),
        (lambda: Confounded(hidden=-1), "data.hidden"),
    ],
)
def test_a_bad_setting_is_named(make, message):
    with pytest.raises(InputError, match=message):
        make()
