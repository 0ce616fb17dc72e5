from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from tactic.datasets.instance import Instance
from tactic.datasets.simulated.stress import Stress
from tactic.errors import InputError
from tactic.graphs.knowledge import Knowledge
from tactic.harness.application import planned_jobs
from tactic.harness.running.execution import execute
from tactic.methods.baselines.least_squares import significance
from tactic.methods.baselines.tier_regression import TierRegression
from tactic.methods.true_tiers import TrueTiers
from tactic.tables.table import Table

STUDY = TrueTiers(TierRegression())


def draw(seed):
    return Stress("neural", d=7, n=80, edges_per_node=1)(np.random.default_rng(seed))


def regress(table, knowledge):
    return TierRegression()(table, knowledge, np.random.default_rng(0))


@pytest.mark.parametrize("seed", range(5))
def test_the_tiers_are_networkxs_generations_and_forbid_only_what_leads_back(seed):
    instance = draw(seed)
    told = STUDY.knowledge_of(instance)
    for tier, nodes in enumerate(nx.topological_generations(nx.DiGraph(instance.truth)), 1):
        assert (told.tiers[nodes] == tier).all() and not told.forbidden[np.ix_(nodes, nodes)].any()
        assert (told.forbidden[:, nodes[0]] == (told.tiers > tier)).all()
    assert not told.required.any() and told.exogenous is None


def test_a_root_with_a_hidden_cause_is_not_declared_exogenous():
    truth, confounded = np.zeros((2, 4, 4), dtype=bool)
    truth[:3, 3] = confounded[0, 1] = confounded[1, 0] = True
    instance = Instance(Table.unnamed(np.eye(4)), truth, confounded=confounded)
    told = replace(STUDY, exogenous=True).knowledge_of(instance)
    assert told.exogenous.tolist() == [False, False, True, False]
    assert not told.allowed[:, 2].any() and told.allowed[2, 0] and told.allowed[0, 1]


def test_a_graph_without_tiers_and_a_table_without_a_graph_are_refused():
    instance = draw(0)
    with pytest.raises(InputError, match="without cycles"):
        STUDY.knowledge_of(replace(instance, truth=instance.truth | instance.truth.T))
    with pytest.raises(InputError, match="only in part"):
        STUDY.knowledge_of(replace(instance, known=instance.truth))
    with pytest.raises(InputError, match="a study for `tactic run`"):
        STUDY(instance.table, Knowledge.none(7), np.random.default_rng(0))


def test_the_regression_has_the_p_values_of_statsmodels():
    from statsmodels.api import OLS, add_constant

    instance = draw(0)
    values, told = instance.table.values, STUDY.knowledge_of(instance)
    found = regress(instance.table, told)
    for column, tier in enumerate(told.tiers):
        earlier = told.tiers < tier
        assert not found.scores[~earlier, column].any()
        if earlier.any():
            p_values = OLS(values[:, column], add_constant(values[:, earlier])).fit().pvalues[1:]
            np.testing.assert_allclose(found.scores[earlier, column], significance(p_values, 0.01))
            assert (found.graph[earlier, column] == (p_values < 0.01)).all()


def test_the_regression_obeys_edges_and_needs_every_tier():
    values = np.random.default_rng(0).normal(size=(100, 3))
    values[:, 2] += values[:, 0]
    table, (required, forbidden) = Table.unnamed(values), np.zeros((2, 3, 3), dtype=bool)
    required[1, 2] = forbidden[0, 2] = True
    told = Knowledge(required, forbidden, np.array([1.0, 1, 2]))
    assert (regress(table, told).graph == required).all()
    for tiers, message in [
        (None, "puts the columns in tiers"),
        (np.array([1, np.nan, 2]), "a tier for 'x1'"),
    ]:
        with pytest.raises(InputError, match=message):
            regress(table, replace(told, tiers=tiers))


def test_only_the_study_tells_a_jobs_method_the_tiers(tmp_path):
    common = ["data=stress", "data.d=6", f"store={tmp_path}"]
    [plain], [told] = (
        planned_jobs([*common, *method.split()])
        for method in ("method=pc", "method=true_tiers method@method.inner=pc")
    )
    forbidden = STUDY.knowledge_of(told.instance()).forbidden
    assert plain.key != told.key and told.choices["method"] == "true_tiers"
    assert [execute(job).discovery.graph[forbidden].any() for job in (plain, told)] == [True, False]
