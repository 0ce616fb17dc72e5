"""The simulated suite with known effects, cases with an effects.csv, and their metrics."""

import json

import numpy as np
import pandas as pd
import pytest

from tactic.datasets.real.cases import Case
from tactic.datasets.simulated.known_effects import KnownEffects
from tactic.effects.total.scores import effect_metrics
from tactic.errors import InputError
from tactic.graphs.dag import reachability


def test_the_suite_s_linear_effects_are_those_of_a_regression_on_the_true_parents():
    instance = KnownEffects("linear_gaussian", n=50_000, questions=6)(np.random.default_rng(0))
    table, paths = instance.table, []
    for known in instance.effects:
        x, y = table.names.index(known.cause), table.names.index(known.outcome)
        paths.append(reachability(instance.truth)[x, y])
        terms = table.values[:, [x, *np.flatnonzero(instance.truth[:, x])]]
        slope = np.linalg.lstsq(terms, table.values[:, y])[0][0]
        assert known.value == pytest.approx(slope * np.diff(known.change)[0], abs=0.04)
        assert (known.value != 0) == paths[-1]
    assert sum(paths) == 3


def test_true_probabilities_score_better_than_reversed_ones():
    instance = KnownEffects("curved", d=4, n=300, questions=2)(np.random.default_rng(0))
    right, wrong = (
        effect_metrics(instance, 1.0 * graph, np.random.default_rng(0), graph)
        for graph in (instance.truth, instance.truth.T)
    )
    assert right["effect_error"] < 0.15 < wrong["effect_error"]
    assert right["graph_effect_error"] < 0.15 < wrong["graph_effect_error"]
    assert (right["effect_coverage"], wrong["effect_coverage_nonzero"]) == (1, 0)


@pytest.fixture
def case(tmp_path):
    rng, folder = np.random.default_rng(0), tmp_path / "trial"
    folder.mkdir()
    z = rng.normal(size=300)
    treated = z + 2 * rng.normal(size=300) > 0
    frame = pd.DataFrame({"z": z, "arm": np.where(treated, "drug", "sham"), "y": z + treated * (2 + z)})
    frame.to_csv(folder / "data.csv", index=False)
    (folder / "effects.csv").write_text(
        f"cause,effect,from,to,value\narm,y,sham,drug,{2 + z[treated].mean()}\n"
    )
    (folder / "knowledge.yaml").write_text("tiers: [[z], [arm], [y]]")
    (folder / "about.json").write_text(json.dumps({"estimand": "ATT"}))
    return Case(tmp_path, "trial")


def test_a_case_needs_no_true_graph_and_its_knowledge_follows_the_shuffled_columns(case):
    instance = case(np.random.default_rng(3))
    assert instance.table.names != ("z", "arm", "y")
    assert not instance.known.any()
    metrics = effect_metrics(instance, np.zeros((3, 3)), np.random.default_rng(0))
    assert metrics["effect_error"] < 0.02
    assert metrics["effect_coverage"] == 1


def test_knowledge_is_no_input_of_a_case_without_effects(case):
    (case.folder / "effects.csv").unlink()
    (case.folder / "truth.csv").write_text("z,y\n")
    assert [path.name for path in case.input_files()] == ["data.csv", "truth.csv", "about.json"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cause,effect,value\narm,y,1", "needs the columns cause, effect, from, to, value"),
        ("cause,effect,from,to,value\narm,y,sham,drug,big", "must be a number"),
        ("cause,effect,from,to,value\narm,w,sham,drug,1", "no column 'w'"),
    ],
)
def test_a_bad_file_of_effects_is_refused(case, text, message):
    (case.folder / "effects.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        case(np.random.default_rng(0))
